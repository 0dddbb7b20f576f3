"""A model released with Graphveil. Needs only Python 3.8 or later.

    python3 THIS_FILE patients.csv [--allow-mismatch]

prints each row's risk on a line: that of the model's positive class, or else of its last. If the
model's "calibration" is None, they are scores that rank patients, and not risks.

Imported, it offers risks() and probabilities(). Both take a CSV's path, or a list of dictionaries
from column name to value. Cells are read as "graphveil-cli predict" reads them. The model and its
privacy card are in MODEL, at the end.
"""

from __future__ import annotations

import itertools
import math
import os
import re
import sys
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

PADDING = "\1\t\n\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200C))
)
SPACE = "[ \xa0\u202f\u2009]"
MISSING = re.compile(
    r"(?!Na\Z)(?ai:|na|n/a|n\.a\.|\?|nan|\.|null|\\n|<na>|#(n/a|name\?|(null|div/0|value|num|ref)!))"
)
DASH = re.compile("-{1,3}|[\u2013\u2014]|(?ai:-?inf(inity)?)|\\.[a-z]")
SUMMARY = re.compile(
    "((grand |sub)?total[se]?|totaal|sum(me)?|mean|average|median|std(ev)?|gesamt|mittelwert"
    "|moyenne|(min|max)(imum)?)[: ]*"
)


class TableError(ValueError):
    """The table cannot be scored as it is."""


class Number(NamedTuple):
    point: float = math.nan  # if the decimal mark is a point
    comma: float = math.nan
    unit: str = ""
    is_bound: bool = False  # such as <0.5

    @property
    def either(self) -> float:
        return self.comma if math.isnan(self.point) else self.point


class Cell(NamedTuple):
    value: float | None = None  # a number, or a category's place
    is_misfit: bool = False
    unit: str = ""
    mark: str = ""  # the decimal mark, if it matters
    grounds: str = ""  # for that mark: "proof", "range" or "guess"


# ---- Cells ----


def fold(text: str) -> str:
    return re.sub("[\t\n\f\r ]+", " ", unicodedata.normalize("NFKD", text).casefold()).lstrip(" ")


def name_key(text: str) -> str:
    return re.sub("[ _]", "", fold(text))


def shorten(key: str) -> str:
    return {"true": "1", "false": "0"}.get(key) or re.sub(r"\A([^.,]+)[.,]0*\Z", r"\1", key)


def is_same(one: str, other: str) -> bool:
    return one.encode().lower() == other.encode().lower()


def to_float(text: str) -> float:
    is_plain = re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text, re.ASCII)
    return float(text) if is_plain and math.isfinite(float(text)) else math.nan


def read_number(text: str) -> Number:
    if "\uff0b" <= text[:1] <= "\uff19":  # wide digits
        narrow = read_number(fold(text))
        return Number() if narrow.unit else narrow
    number = Number()
    for mark, group in (".", ","), (",", "."):
        parts = re.match(
            f"([<>]=?|[\u2264\u2265])?{SPACE}?(?:([-\u2212\u2013])|\\+)?(?:[$\u20ac\xa3]{SPACE}?)?"
            rf"([1-9]\d?\d?(?:(?:[{group}'\u2019]|{SPACE})\d\d\d(?!\d))+|\d*)"
            rf"(?:[{mark}](\d*))?([eE][+-]?\d+)?(.*)",
            text,
            re.ASCII | re.DOTALL,
        )
        assert parts
        bound, minus, whole, decimals, exponent, unit = parts.groups("")
        value = to_float(f"{minus and '-'}{re.sub('[^0-9]', '', whole)}.{decimals}{exponent}")
        word = re.sub(f"^{SPACE}", "", unit)
        is_unit = not unit or (
            (word[:1].isalpha() or word.startswith(("%", "\xb0", "\u20ac")))
            and len(word.encode()) <= 12
            and not re.search("[013-9 ,;]", word)
        )
        if is_unit and not math.isnan(value) and len(text.encode()) <= 80:
            number = number._replace(point=value) if mark == "." else number._replace(comma=value)
            number = number._replace(unit=unit, is_bound=bool(bound))
    return number


def matches_code(code: str, text: str, number: Number) -> bool:
    low, dots, high = code.partition("..")
    if dots and (low or high):  # a span, such as 97..99
        above = not low or number.either >= to_float(low)
        if above and (not high or number.either <= to_float(high)):
            return True
    own = read_number(code)
    return is_same(code, text) or (number.either == own.point and number[2:] == own[2:])


def judge_number(column: Mapping[str, Any], text: str, number: Number, separator: str) -> Cell:
    unit = column["unit"] or ""
    if math.isnan(number.either) and unit and is_same(text[-len(unit) :], unit):
        before = read_number(text[: -len(unit)].rstrip("\t\n\f\r "))
        number = number if before.unit else before._replace(unit=unit)
    if math.isnan(number.either):
        truth = {"true": 1, "false": 0}.get(text.lower())
        return Cell(truth, truth is None)
    if number.unit and unit != "*" and name_key(number.unit) != name_key(unit):
        return Cell(None, True, number.unit)
    if number.point == number.comma:
        return Cell(number.point, False, number.unit)
    is_comma, grounds = math.isnan(number.point), "proof"
    if not math.isnan(number.point + number.comma):
        point_fits, comma_fits = (
            column["min"] is not None and column["min"] <= x <= column["max"] for x in number[:2]
        )
        if point_fits != comma_fits:
            is_comma, grounds = comma_fits and ("," in text or separator == ";"), "range"
        else:
            is_comma, grounds = "," in text and separator != ",", "guess"
    return Cell(
        number.comma if is_comma else number.point, False, number.unit, ".,"[is_comma], grounds
    )


def judge(column: Mapping[str, Any], places: Mapping[str, int], text: str, separator: str) -> Cell:
    key = fold(text)
    place = places.get(key, places.get(shorten(key)))
    if place is not None:
        return Cell(place)
    is_hashed = column["type"] == "category" and not places
    is_missing = bool(MISSING.fullmatch(text) or (not is_hashed and DASH.fullmatch(text)))
    number = read_number(text)
    for code in column["missing"]:
        is_kept = code.startswith("!") and code != "!"
        if matches_code(code[is_kept:], text, number):
            is_missing = not is_kept
    if is_missing:
        return Cell()
    if is_hashed:
        code = 0
        for byte in shorten(key).encode() + b"\0\0":
            code = (code + byte) * 48271 % 2147483647
        return Cell(code % 1024)
    return Cell(None, True) if places else judge_number(column, text, number, separator)


def judge_column(
    column: Mapping[str, Any], texts: Sequence[str], separator: str
) -> dict[str, Cell]:
    keys = [fold(category) for category in column.get("categories", [])]
    places = {key: place for place, key in enumerate(keys)}
    for place, key in enumerate(keys):
        places.setdefault(shorten(key), place)
    return {text: judge(column, places, text, separator) for text in dict.fromkeys(texts)}


# ---- The table ----


def split_rows(text: str, separator: str) -> Iterator[list[str | None]]:
    """None stands for a cell whose quotation marks do not pair up."""
    pad = " *" if separator == "\t" else "[ \t]*"
    end = f"([{separator}]|\r\n?|\n)"
    row: list[str | None] = []
    for cell in re.finditer(
        f'{pad}(?:"([^"]*(?:""[^"]*)*)"{pad}|([^{separator}\r\n]*)){end}', text
    ):
        quoted, bare, ending = cell.groups("")
        row.append(None if bare[:1] == '"' else (quoted.replace('""', '"') + bare).strip(PADDING))
        if ending != separator:
            yield row
            row = []


def read_csv(path: str | os.PathLike[str]) -> tuple[dict[int, list[str]], str]:
    """The header and the rows below it, by row number, and the separator."""
    with open(path, "rb") as file:
        data = file.read()
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise TableError("The file is not UTF-8 text. Save it as CSV in UTF-8.")
    text += "\n"
    keys = {name_key(c["name"]) for c in MODEL["columns"] if not c["name"].isdigit()}
    headings = []
    for order, separator in enumerate(",;\t|"):
        for at, row in enumerate(itertools.islice(split_rows(text, separator), 300)):
            shown = len(keys.intersection(name_key(cell or "") for cell in row))
            most = 2 * shown > len(keys)
            if shown:
                headings.append((not most, at * most, -shown, -sum(map(bool, row)), order, at))
            if most:
                break
    if not headings:
        find_columns([])
    *_, order, first = min(headings)
    separator, rows = ",;\t|"[order], {}
    for at, row in itertools.islice(enumerate(split_rows(text, separator), 1), first, None):
        if None in row:
            raise TableError(f"A quotation mark in row {at} is not closed at the end of its cell.")
        if any(row):
            rows[at] = [cell or "" for cell in row]
    return rows, separator


def find_columns(header: Sequence[str]) -> list[int]:
    names = [re.sub("\r\n|[\t\r\n]", " ", name) for name in header]
    keys = {name: name_key(name) for name in names}
    places, absent = [], []
    for wanted in (column["name"] for column in MODEL["columns"]):
        key = name_key(wanted)
        found = [wanted] if wanted in keys else [name for name in keys if keys[name] == key]
        if len(found) == 1:
            places.append(names.index(found[0]))
        else:
            absent.append(f'"{wanted}"')
    if absent:
        raise TableError(f"The table lacks columns that the model needs: {', '.join(absent)}.")
    return places


def check_patients(header: list[str], rows: dict[int, list[str]], cells: list[list[Cell]]) -> None:
    """Graphveil skips units, comments and totals, which must not pass for patients here."""
    first, last = min(rows), max(rows)
    listed = [i for i, column in enumerate(MODEL["columns"]) if "categories" in column]
    numbers = [
        i
        for i, column in enumerate(MODEL["columns"])
        if column["type"] == "number" and any(own[i].value is not None for own in cells)
    ]
    for (at, row), own in zip(rows.items(), cells):
        known = sum(own[i].value is not None for i in listed + numbers)
        words = sum(own[i].is_misfit and not own[i].unit for i in numbers)
        filled = [text for text in row if text]
        start, is_sparse = filled[0], 2 * len(filled) <= len(header)
        is_prose = not (MISSING.fullmatch(start) or re.fullmatch(r"[^# ]*\d[^ ]*", start))
        is_total = at == last and (
            (is_sparse and not row[0] and last - first >= len(rows))
            or SUMMARY.fullmatch(fold(start))
            and sum(start in other for other in rows.values()) == 1
        )
        if (
            row == header
            or not "".join(row).strip("-=_")
            or (is_sparse and is_prose and not known and (at == last or words or start[0] == "#"))
            or (at in (first, last) and words > known)
            or is_total
        ):
            raise TableError(f'Row {at} ("{start[:40]}") does not look like a patient. Remove it.')


def find_mismatches(
    judged: list[dict[str, Cell]], texts: list[list[str]], separator: str
) -> Iterator[str]:
    proved = {x.mark for cells in judged for x in cells.values() if x.grounds == "proof"}
    scales = zip(*MODEL["scaler"])
    for column, cells, own in zip(MODEL["columns"], judged, texts):
        name = f'"{column["name"]}"'
        values = Counter(x for x in (cells[text].value for text in own) if x is not None)
        for text, cell in cells.items():
            if cell.unit and cell.is_misfit and not column["inferred"]:
                yield f'{name} has "{text}", but its unit is {column["unit"] or "not declared"}.'
            is_usual = not proved and separator != ";" and "," not in text
            if (cell.grounds == "range" and proved and cell.mark not in proved) or (
                cell.grounds == "guess" and proved != {cell.mark} and not is_usual
            ):
                yield f'In {name}, the mark in "{text}" may be decimal or may separate thousands.'
        units = {name_key(cell.unit) for cell in cells.values() if cell.unit}
        if len(units) > 1 and not column["inferred"]:
            yield f"{name} has numbers in two units."
        is_mistyped = column["inferred"] and any(cell.is_misfit for cell in cells.values())
        if len(own) >= 20 and not values and not is_mistyped:
            yield f"{name} is empty, or holds nothing that the model can read."
        if column["type"] == "number":
            centre, spread, noise = next(scales)
            reach, count = (
                1.5 * spread + 3 * (math.inf if noise is None else noise),
                sum(values.values()),
            )
            far = max(
                sum(n for x, n in values.items() if s * (x - centre) > reach) for s in (-1, 1)
            )
            ends = column["min"], column["max"]
            may_be_flag = ends == (0, 1) or (ends[0] is None and abs(centre - 0.5) < 1)
            is_flag = may_be_flag and set(values) <= {0, 1}
            if count >= 20 and far >= 0.9 * count and not is_flag:
                yield f"{name} lies far from the model's patients, who centre on {centre:.3g}."


def read_patients(source: Any, allow_mismatch: bool) -> list[list[Cell]]:
    is_file = isinstance(source, (str, os.PathLike))
    if is_file:
        rows, separator = read_csv(source)
    else:
        names = list(dict.fromkeys(name for patient in source for name in patient))
        table = [names] + [[patient.get(name) for name in names] for patient in source]
        rows = {
            at: ["" if x is None else str(x).strip(PADDING) for x in row]
            for at, row in enumerate(table)
        }
        separator = ","
    header = rows.pop(min(rows))
    places = find_columns(header)
    if not rows:
        raise TableError("The table has only a header and no rows of patients.")
    width = max(i + 1 for row in (header, *rows.values()) for i, text in enumerate(row) if text)
    for at, row in rows.items():
        if any(row[len(header) :]) or len(row) < min(width, len(header)):
            raise TableError(f"Row {at} has {len(row)} cells, where {len(header)} are expected.")
    texts = [[row[place] for row in rows.values()] for place in places]
    judged = [judge_column(column, own, separator) for column, own in zip(MODEL["columns"], texts)]
    cells = [[own[text] for own, text in zip(judged, row)] for row in zip(*texts)]
    if is_file:
        check_patients(header, rows, cells)
    mismatch = next(find_mismatches(judged, texts, separator), None)
    if mismatch and not allow_mismatch:
        raise TableError(f"{mismatch} Correct the table, or go on all the same (--allow-mismatch).")
    for column, own_cells in zip(MODEL["columns"], judged):
        for text, cell in own_cells.items():
            if cell.is_misfit or (
                cell.value is not None and clamp(column, cell.value) != cell.value
            ):
                fate = "counts as missing" if cell.is_misfit else "is clamped to its range"
                warnings.warn(
                    f'In "{column["name"]}", a cell such as "{text}" {fate}.', stacklevel=2
                )
                break
    return cells


# ---- The model ----


def clamp(column: Mapping[str, Any], x: float) -> float:
    return x if column.get("min") is None else float(min(max(x, column["min"]), column["max"]))


def softmax(logits: Sequence[float]) -> list[float]:
    powers = [math.exp(x - max(logits)) for x in logits]
    return [x / sum(powers) for x in powers]


def dot(one: Sequence[float], other: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(one, other))


def run_additive(scaled: list[float | None], categories: list[tuple[int, Any]]) -> list[float]:
    terms, at = [(-1, 1.0)], 0
    for u in scaled:
        if u is not None:
            terms += [(at, math.atan(u / 2.44)), (at + 1, 10 / 7 - 2 / (1 + u * u / 1.525**2))]
        at += 2
    for count, place in categories:
        if place is not None:
            terms.append((at + place, 1))
        at += count or 1024
    return [0.0] + [sum(row[i] * x for i, x in terms) for row in MODEL["weights"]]


def run_network(scaled: list[float | None], categories: list[tuple[int, Any]]) -> list[float]:
    inputs = [min(max(u or 0.0, -3), 3) for u in scaled]
    for count, place in categories:
        if count:
            inputs += [float(i == place) for i in range(count)]
        else:
            inputs += [0 if place is None else 0.64 * (place >> i & 1) - 0.32 for i in range(10)]
    offsets = [0.0] * len(MODEL["classes"])
    if MODEL["anchors"]:
        length = max(math.sqrt(dot(inputs, inputs)), 1e-12)
        closeness = [10 * dot(inputs, anchor) / length for anchor in MODEL["anchors"]]
        nearest = sorted(range(len(closeness)), key=lambda i: -closeness[i])[:3]
        shares = softmax([closeness[i] for i in nearest])
        mean, vote = (
            [dot(shares, own) for own in zip(*(MODEL[part][i] for i in nearest))]
            for part in ("anchors", "votes")
        )
        inputs += [x * math.sqrt(len(mean)) / 2 for x in mean] + vote
        offsets = [math.log(x) for x in vote]
    weights, at = MODEL["weights"][0], 0
    for width in MODEL["hidden"] + [len(offsets)]:
        end = at + (len(inputs) + 1) * width
        outputs = [dot(inputs + [1], weights[at + i : end : width]) for i in range(width)]
        inputs, at = [math.tanh(x) for x in outputs], end
    return [x + offset for x, offset in zip(outputs, offsets)]


def apply_model(cells: Sequence[Cell]) -> list[float]:
    scaled, categories, scales = [], [], zip(*MODEL["scaler"])
    for column, cell in zip(MODEL["columns"], cells):
        if column["type"] == "number":
            centre, spread, _ = next(scales)
            x = cell.value
            scaled.append(None if x is None else (clamp(column, x) - centre) / spread)
        else:
            categories.append((len(column.get("categories", [])), cell.value))
    logits = (run_additive if MODEL["method"] == "additive" else run_network)(scaled, categories)
    fit = MODEL["calibration"]
    return softmax([fit["slope"] * x + y for x, y in zip(logits, fit["shifts"])] if fit else logits)


def probabilities(source: Any, allow_mismatch: bool = False) -> list[list[float]]:
    """For each patient, the probability of each of MODEL["classes"]."""
    return [apply_model(cells) for cells in read_patients(source, allow_mismatch)]


def risks(source: Any, allow_mismatch: bool = False) -> list[float]:
    """For each patient, the probability of the positive class, or else of the last."""
    label = MODEL["classes"].index(MODEL["positive"] or MODEL["classes"][-1])
    return [row[label] for row in probabilities(source, allow_mismatch)]


def main() -> None:
    paths = [word for word in sys.argv[1:] if word != "--allow-mismatch"]
    if len(paths) != 1 or paths[0] in ("-h", "--help"):
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    try:
        with warnings.catch_warnings(record=True) as notes:
            results = risks(paths[0], "--allow-mismatch" in sys.argv)
    except (TableError, OSError) as error:
        sys.exit(f"Error: {error}")
    for note in notes:
        print(f"Warning: {note.message}", file=sys.stderr)
    if not MODEL["calibration"]:
        print("Warning: This older model gives scores, not risks.", file=sys.stderr)
    print("\n".join(f"{risk:.8f}" for risk in results))


MODEL: dict[str, Any] = {}  # @DATA@

if __name__ == "__main__":
    main()
