"""One query on full text, beside PyPI tantivy indexing the file's sections and searching once.

Usage: LLMS_TXT_DATA=... python query.py PATH_TO_LLMS_TXT [MEGABYTES...]

The file is made of the pages in corpus/full, repeated as need be, each time with other titles.
Our time is that of the whole command. tantivy's leaves out Python's start and cutting the sections.
It is only run up to 16 MB. Peak memory comes from GNU time.
"""

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tantivy

QUERY = "how do I retry a request after the connection times out"


def run(*command: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, capture_output=True, check=True)


def make_text(program: str, size: int) -> str:
    files = sorted(Path(os.environ["LLMS_TXT_DATA"], "corpus/full").iterdir())
    pages = [page for file in files for page in json.loads(run(program, "split", file).stdout)]
    parts: list[str] = []
    for number, page in enumerate(itertools.cycle(pages)):
        if size <= 0:
            break
        head = f"# {page['title']} {number}\nSource: https://example.com/{number}"
        parts.append(f"{head}\n\n{page['text']}\n\nThis is page {number}.\n\n")
        size -= len(parts[-1].encode())
    return "".join(parts[:-1])


def index_and_search(sections: list[str]) -> None:
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("text")
    index = tantivy.Index(schema.build())
    writer = index.writer()
    for section in sections:
        writer.add_document(tantivy.Document(text=section))
    writer.commit()
    index.reload()
    assert index.searcher().search(index.parse_query(QUERY, ["text"]), 20).hits


def best_time(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def main(program: str, *sizes: str) -> None:
    print("     MB  split ms  query ms  memory/file  tantivy ms")
    for megabytes in map(float, sizes or ["0.1", "4", "134"]):
        text = make_text(program, int(megabytes * 1e6))
        rounds = 15 if megabytes <= 16 else 2
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "llms-full.txt")
            size = file.write_bytes(text.encode())
            query = [program, "ctx", file, "--query", QUERY]
            split = best_time(partial(run, program, "split", file, "-o", os.devnull), rounds)
            ours = best_time(partial(run, *query), rounds)
            peak = int(run("time", "-f", "%M", *query).stderr.split()[-1]) * 1024
        row = f"{size / 1e6:7.1f} {split * 1e3:9.1f} {ours * 1e3:9.1f} {peak / size:12.2f}"
        if megabytes <= 16:
            peer = best_time(partial(index_and_search, re.split(r"(?m)^(?=#+ )", text)), rounds)
            row += f" {peer * 1e3:11.1f} {peer / ours:5.1f}x"
        print(row)


if __name__ == "__main__":
    main(*sys.argv[1:])
