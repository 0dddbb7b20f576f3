#!/usr/bin/env python3
"""How good released risks are: `release` on three quarters of a table, `predict` on the rest.

Each TABLE is a CSV whose column "outcome" is "neg" or "pos". Its ranges are in TABLE's name with
"-generous" before the ending.
"""

import argparse
import csv
import json
import math
import os
import random
import subprocess
import tempfile
from bisect import bisect_left, bisect_right
from pathlib import Path
from statistics import fmean

Row = list[str]


def read(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.reader(file))


def write(path: Path, rows: list[Row]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def declare(ranges: list[Row], given: str) -> list[Row]:
    """The ranges file with only its types, or only its names. The outcome keeps its classes."""
    lines = [[*ranges[0], "type"]]
    for line in ranges[1:]:
        kind = ("category" if line[3] else "number") if given == "types" else ""
        is_whole = given == "ranges" or line[0] == "outcome"
        lines.append([*line, ""] if is_whole else [line[0], "", "", "", kind])
    return lines


def find_auc(risks: list[float], outcomes: list[bool]) -> float:
    well = sorted(risk for risk, is_ill in zip(risks, outcomes, strict=True) if not is_ill)
    ill = [risk for risk, is_ill in zip(risks, outcomes, strict=True) if is_ill]
    return fmean(bisect_left(well, risk) + bisect_right(well, risk) for risk in ill) / 2 / len(well)


def find_slope(risks: list[float], outcomes: list[bool]) -> float:
    """Of a logistic regression of the outcome on the risk's log odds, by Newton's method."""
    logits = [math.log(max(risk, 1e-9) / max(1 - risk, 1e-9)) for risk in risks]
    shift = slope = 0.0
    for _ in range(12):
        fitted = [(1 + math.tanh((shift + slope * x) / 2)) / 2 for x in logits]
        terms = list(zip(logits, fitted, outcomes, strict=True))
        pull = [sum((y - p) * x**k for x, p, y in terms) for k in (0, 1)]
        a, b, c = (sum(p * (1 - p) * x**k for x, p, _ in terms) + 1e-9 for k in (0, 1, 2))
        shift += (c * pull[0] - b * pull[1]) / (a * c - b * b)
        slope += (a * pull[1] - b * pull[0]) / (a * c - b * b)
    return slope


def run_split(table: Path, seed: int, options: argparse.Namespace) -> list[float]:
    header, *rows = read(table)
    random.Random(seed).shuffle(rows)
    tested, trained = rows[: len(rows) // 4], rows[len(rows) // 4 :]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(*arguments: object) -> str:
            command = [options.cli, *map(str, arguments), "--json"]
            environment = {**os.environ, "XDG_DATA_HOME": name}
            done = subprocess.run(command, env=environment, capture_output=True, text=True)
            if done.returncode != 0:
                raise SystemExit(f"{table.name}: {done.stderr}")
            return done.stdout

        ranges = declare(read(table.with_stem(f"{table.stem}-generous")), options.given)
        run(
            *("release", write(folder / "train.csv", [header, *trained]), "--label", "outcome"),
            *("--ranges", write(folder / "ranges.csv", ranges), "--one-row-each"),
            *("--cohort", "trial", "--method", options.method, "--epsilon", options.epsilon),
            *("-o", folder / "model"),
        )
        test = write(folder / "test.csv", [header, *tested])
        answer = json.loads(run("predict", folder / "model", test))
    risks = [row[answer["classes"].index("pos")] for row in answer["probabilities"]]
    outcomes = [row[header.index("outcome")] == "pos" for row in tested]
    error = fmean(risks) - fmean(outcomes)
    brier = fmean((risk - y) ** 2 for risk, y in zip(risks, outcomes, strict=True))
    return [find_auc(risks, outcomes), error, abs(error), find_slope(risks, outcomes), brier]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", help="the path of graphveil-cli")
    parser.add_argument("tables", metavar="TABLE", type=Path, nargs="+")
    parser.add_argument("--method", default="additive")
    parser.add_argument("--epsilon", default="1")
    parser.add_argument("--given", choices=["ranges", "types", "names"], default="ranges")
    parser.add_argument("--splits", type=int, default=10, help="four times this under 1,000 rows")
    options = parser.parse_args()
    print(f"{'':12}" + "".join(f"{h:>9}" for h in ("AUC", "error", "|error|", "slope", "Brier")))
    aucs = []
    for table in options.tables:
        splits = options.splits * (4 if len(read(table)) <= 1000 else 1)
        results = [run_split(table, seed, options) for seed in range(splits)]
        means = [fmean(column) for column in zip(*results, strict=True)]
        aucs.append(means[0])
        print(f"{table.stem:12}" + "".join(f"{mean:9.3f}" for mean in means), flush=True)
    print(f"{'mean':12}{fmean(aucs):9.3f}")


if __name__ == "__main__":
    main()
