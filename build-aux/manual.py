#!/usr/bin/env python3
"""manual.py CMARK SOURCE FOLDER DEPFILE: writes the README and docs/ of SOURCE as web pages."""

import html
import pathlib
import re
import shutil
import subprocess
import sys

PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<link rel="stylesheet" href="manual.css">
<nav><a href="index.html">Graphveil manual</a></nav>
<main>
{body}</main>
</html>
"""


def add_anchor(heading: re.Match[str]) -> str:
    words = html.unescape(re.sub(r"<.*?>", "", heading[2])).lower()
    anchor = re.sub(r"[^\w -]", "", words).replace(" ", "-")
    return f'<h{heading[1]} id="{anchor}">{heading[2]}</h{heading[1]}>'


def convert(cmark: str, page: pathlib.Path, places: dict[pathlib.Path, str]) -> str:
    """`places` gives the name in the manual of each file of the source that is in it."""

    def relink(link: re.Match[str]) -> str:
        if ":" in link[2]:
            return link[0]
        place = places.get((page.parent / link[2]).resolve())
        return f'{link[1]}="{place}' if place else link[0]

    body = subprocess.run(
        [cmark, "--extension", "table", page], check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout
    body = re.sub(r"<h(\d)>(.*?)</h\d>", add_anchor, body)
    body = re.sub(r'\b(href|src)="([^"#]+)', relink, body)
    title = re.search(r"<h1.*?>(.*?)</h1>", body)
    return PAGE.format(title=re.sub(r"<.*?>", "", title[1]) if title else page.stem, body=body)


def main(cmark: str, source_name: str, folder_name: str, depfile: str) -> None:
    source, folder = pathlib.Path(source_name).resolve(), pathlib.Path(folder_name)
    docs = source / "docs"
    places = {path: f"{path.stem}.html" for path in docs.glob("*.md")}
    places |= {path: f"images/{path.name}" for path in docs.glob("images/*")}
    places |= {
        source / "README.md": "index.html",
        source / "CHANGELOG.md": "changelog.html",
        source / "COPYING": "licence.txt",
        source / "data/samples/README.md": "samples.html",
        docs / "manual.css": "manual.css",
    }

    shutil.rmtree(folder, ignore_errors=True)
    (folder / "images").mkdir(parents=True)
    for path, place in places.items():
        if path.suffix == ".md":
            (folder / place).write_text(convert(cmark, path, places), encoding="utf-8")
        else:
            shutil.copyfile(path, folder / place)

    # A folder's date changes when it gains a file.
    inputs = (str(path).replace(" ", r"\ ") for path in [docs, docs / "images", *places])
    pathlib.Path(depfile).write_text(f"{folder}: {' '.join(inputs)}\n", encoding="utf-8")


main(*sys.argv[1:])
