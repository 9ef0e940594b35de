"""Compares `llms-txt parse` with the parsers on PyPI, over a folder of published files.

usage: parsers.py FOLDER COMMAND

It needs `pip install llms-txt llms-txt-rs`. COMMAND is the path of `llms-txt`. For each parser it
prints how many files it reads without an error, the entries that it finds, and its speed on the
files that every parser reads.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import llms_txt
import llms_txt_rs

Parser = Callable[[str], dict]
PARSERS: dict[str, Parser] = {
    "llms-txt (Python)": llms_txt.parse_llms_file,
    "llms-txt-rs": llms_txt_rs.parse_llms_txt,
}


def entries(parse: Parser, text: str) -> int | None:
    """The number of entries, or None if the parser fails or finds no title."""
    try:
        read = parse(text)
    except Exception:
        return None
    return sum(map(len, read["sections"].values())) if read["title"] else None


def our_entries(command: str, path: Path) -> int | None:
    ran = subprocess.run([command, "parse", path], capture_output=True, check=False)
    if ran.returncode != 0:
        return None
    return sum(len(section["entries"]) for section in json.loads(ran.stdout)["sections"])


def seconds(parse: Parser, texts: list[str]) -> float:
    start = time.perf_counter()
    for text in texts:
        parse(text)
    return time.perf_counter() - start


def summary(name: str, counts: list[int | None]) -> str:
    read = [count for count in counts if count is not None]
    return f"{name:18} {len(read):4} of {len(counts)} files {sum(read):7} entries"


def main(folder: str, command: str) -> None:
    paths = sorted(Path(folder).glob("*.txt"))
    texts = [path.read_text(encoding="utf-8") for path in paths]
    counts = {name: [entries(parse, text) for text in texts] for name, parse in PARSERS.items()}
    common = [text for text, *read in zip(texts, *counts.values()) if None not in read]
    megabytes = sum(len(text.encode()) for text in common) / 1e6
    print(summary("this crate", [our_entries(command, path) for path in paths]))
    for name, parse in PARSERS.items():
        best = min(seconds(parse, common) for _ in range(5))
        print(f"{summary(name, counts[name])} {megabytes / best:6.1f} MB/s on {len(common)} files")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
