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
from typing import NamedTuple

import texts
from cases import cases


class Timing(NamedTuple):
    seconds: float
    answers: dict


def time_case(index, contender, data_file):
    """What a child process does. `contender` is "ours" or "theirs"."""
    case = list(cases())[int(index)]
    data = pickle.loads(Path(data_file).read_bytes())
    work = getattr(case, contender)(data)
    start = time.perf_counter()
    answers = work()
    print(json.dumps(Timing(time.perf_counter() - start, answers)))


def timed_in_child(index, contender, data_file):
    child = [sys.executable, "-W", "ignore", __file__, "--case", str(index), contender, data_file]
    done = subprocess.run(child, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return Timing(*json.loads(done.stdout.splitlines()[-1]))


def best_timing(index, contender, data_file):
    """The better of two runs, or one run if it takes over three seconds."""
    first = timed_in_child(index, contender, data_file)
    if first.seconds > 3:
        return first
    second = timed_in_child(index, contender, data_file)
    return min(first, second, key=lambda timing: timing.seconds)


def agreement(ours, theirs, tolerance):
    """Whether the answers that both give agree, and a remark for the table."""
    shared = ours.keys() & theirs.keys()
    if not shared or tolerance is None:
        return True, ""
    gap = max(abs(ours[key] - theirs[key]) for key in shared)
    if gap <= tolerance:
        return True, f"within {gap:.0e}"
    return False, f"DIFFER by {gap:.0e}"


def side_by_side(only, folder):
    print("| work | peer | ours | ratio | answers |\n|:--|--:|--:|--:|:--|")
    # Cases share their data and the peer's timings, so each is made once.
    files = {}
    peer_timings = {}
    all_agree = True
    for index, case in enumerate(cases()):
        if not re.search(only, case.title):
            continue
        data = repr(case.data)
        if data not in files:
            files[data] = folder / f"{index}.pickle"
            files[data].write_bytes(pickle.dumps(case.data()))
        if (data, case.theirs) not in peer_timings:
            peer_timings[data, case.theirs] = best_timing(index, "theirs", files[data])
        theirs = peer_timings[data, case.theirs]
        ours = best_timing(index, "ours", files[data])
        agree, remark = agreement(ours.answers, theirs.answers, case.tolerance)
        all_agree = all_agree and agree
        times = f"{theirs.seconds:.2f} s | {ours.seconds:.2f} s"
        ratio = theirs.seconds / ours.seconds
        print(f"| {case.title} | {times} | {ratio:.1f}× | {remark} |", flush=True)
    return all_agree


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
    document = " ".join(" ".join(pool).split()[:1_000_000])
    (stemmed_document,) = texts.stemmed([document], "en", drop=True)
    Path(folder, "document-original.txt").write_text(document, "utf-8")
    Path(folder, "document-stems.txt").write_text(stemmed_document, "utf-8")
    for side, rows in (("original", pool), ("stems", texts.stemmed(pool, "en"))):
        block = "\n".join(rows) + "\n"
        for millions in (1, 10):
            with Path(folder, f"{millions}-{side}.txt").open("w", encoding="utf-8") as file:
                file.writelines([block] * 2 * millions)


def scale(folder):
    # In a child, because a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, __file__, "--write", folder], check=True)
    print("\n| whole process | time | peak memory |\n|:--|--:|--:|")
    print(f"| --help | {command(folder, '--help')} |")
    options = ["--language", "en", "--metrics", "cr,anld,divergence"]
    for millions in (1, 10):
        size = (folder / f"{millions}-original.txt").stat().st_size / 1e6
        pipeline = "lower+punctuation+stopwords+snowball"
        for normalizer in ("snowball", pipeline, f"file:{millions}-stems.txt"):
            kind = re.sub(":.*", ":", normalizer)
            result = command(
                folder, "compare", f"{millions}-original.txt", "-n", normalizer, *options
            )
            print(f"| {millions} million rows ({size:.0f} MB), {kind} | {result} |", flush=True)
        for spec in ("snowball", pipeline):
            files = [f"{millions}-original.txt", "-o", "applied.txt"]
            result = command(folder, "apply", spec, *files, "--language", "en")
            print(f"| {millions} million rows, apply {spec} | {result} |", flush=True)
    result = command(
        folder, "compare", "document-original.txt", "-n", "file:document-stems.txt", *options
    )
    print(f"| one document of a million words, stop words dropped | {result} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the rows to run; 'scale' is one")
    parser.add_argument("--case", nargs=3, help=argparse.SUPPRESS)
    parser.add_argument("--write", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.case:
        time_case(*arguments.case)
    elif arguments.write:
        write_scale_files(arguments.write)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["TMPDIR"] = scratch
            if re.search(arguments.only, "scale"):
                scale(Path(scratch))
            raise SystemExit(not side_by_side(arguments.only, Path(scratch)))
