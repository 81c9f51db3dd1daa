"""Time normeval-hf beside normeval 0.1.4, and check that the answers agree.

Every timing runs in a process of its own, so that no cache or worker of an earlier call helps.
Imports and model loading are left out on both sides, except in the "whole process" rows.
"""

import argparse
import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import texts
from cases import cases


def time_one(index, contender, data_file):
    work = getattr(list(cases())[int(index)], contender)(pickle.loads(Path(data_file).read_bytes()))
    start = time.perf_counter()
    values = work()
    print(json.dumps([time.perf_counter() - start, values]))


def best_of(*arguments):
    """The better of two runs, or one run if it takes over three seconds."""
    command = [sys.executable, "-W", "ignore", __file__, "--one", *map(str, arguments)]
    results = []
    while len(results) < 2 and not (results and results[0][0] > 3):
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stderr)
        results.append(json.loads(done.stdout.splitlines()[-1]))
    return min(results, key=lambda result: result[0])


def side_by_side(only, folder):
    print("| work | peer | ours | ratio | answers |\n|:--|--:|--:|--:|:--|")
    files, peers, agreed = {}, {}, True
    for index, case in enumerate(cases()):
        if not re.search(only, case.title):
            continue
        data = repr(case.data)
        if data not in files:
            files[data] = folder / f"{index}.pickle"
            files[data].write_bytes(pickle.dumps(case.data()))
        if (data, case.theirs) not in peers:
            peers[data, case.theirs] = best_of(index, "theirs", files[data])
        theirs, expected = peers[data, case.theirs]
        ours, values = best_of(index, "ours", files[data])
        gaps = [abs(values[key] - expected[key]) for key in expected.keys() & values.keys()]
        answers = ""
        if gaps and case.tolerance:
            agreed &= max(gaps) <= case.tolerance
            answers = f"{'within' if max(gaps) <= case.tolerance else 'DIFFER by'} {max(gaps):.0e}"
        row = f"{case.title} | {theirs:.2f} s | {ours:.2f} s | {theirs / ours:.1f}× | {answers}"
        print(f"| {row} |", flush=True)
    return agreed


def command(folder, *arguments):
    """Seconds and peak gigabytes of one run of the command."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "normeval_hf", *arguments], cwd=folder, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return f"{time.perf_counter() - start:.2f} s | {usage.ru_maxrss / 1e6:.2f} GB"


def write_scale_files(folder):
    pool = [" ".join(row.split()[:16]) for row in texts.long_rows("en", 500_000)]
    words = " ".join(pool).split()[:1_000_000]
    sides = {"original": (pool, [" ".join(words)])}
    sides["stems"] = texts.stemmed(pool, "en"), texts.stemmed([" ".join(words)], "en", drop=True)
    for side, (rows, document) in sides.items():
        Path(folder, f"document-{side}.txt").write_text(document[0], "utf-8")
        block = "\n".join(rows) + "\n"
        for millions in (1, 10):
            with Path(folder, f"{millions}-{side}.txt").open("w", encoding="utf-8") as file:
                file.writelines([block] * 2 * millions)


def scale(folder):
    # In a child, because a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, __file__, "--write", folder], check=True)
    print("\n| whole process | time | peak memory |\n|:--|--:|--:|")
    print(f"| --help | {command(folder, '--help')} |")
    how = ["--language", "en", "--metrics", "cr,anld,divergence"]
    for millions in (1, 10):
        size = (folder / f"{millions}-original.txt").stat().st_size / 1e6
        pipeline = "lower+punctuation+stopwords+snowball"
        for normalizer in ("snowball", pipeline, f"file:{millions}-stems.txt"):
            kind = re.sub(":.*", ":", normalizer)
            result = command(folder, "compare", f"{millions}-original.txt", "-n", normalizer, *how)
            print(f"| {millions} million rows ({size:.0f} MB), {kind} | {result} |", flush=True)
        for spec in ("snowball", pipeline):
            files = [f"{millions}-original.txt", "-o", "applied.txt"]
            result = command(folder, "apply", spec, *files, *how[:2])
            print(f"| {millions} million rows, apply {spec} | {result} |", flush=True)
    result = command(
        folder, "compare", "document-original.txt", "-n", "file:document-stems.txt", *how
    )
    print(f"| one document of a million words, stop words dropped | {result} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the rows to run; 'scale' is one")
    parser.add_argument("--one", nargs=3, help=argparse.SUPPRESS)
    parser.add_argument("--write", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.one:
        time_one(*arguments.one)
    elif arguments.write:
        write_scale_files(arguments.write)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["TMPDIR"] = scratch
            if re.search(arguments.only, "scale"):
                scale(Path(scratch))
            raise SystemExit(not side_by_side(arguments.only, Path(scratch)))
