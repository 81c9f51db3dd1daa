import json
import os
import re
import signal
import subprocess
import sys
import time
from itertools import count

import pandas as pd
import pytest
from conftest import python

import normeval_hf
from normeval_hf.core import catalog
from normeval_hf.normalizers.building import TOOLS
from normeval_hf.normalizers.choose import defaults

SAMPLE = ["sample", "--language", "en"]
QUICK = [*SAMPLE, "--metrics", "cr,anld"]


def test_the_main_job_prints_a_report_and_nothing_else(tmp_path, sample):
    texts, stems, labels = sample
    reviews = pd.DataFrame({"Review": texts, "Stemmed": stems, "Stars": labels})
    reviews[:30].to_excel(tmp_path / "reviews.xlsx")
    arguments = "compare reviews.xlsx --language en -n snowball -n column:Stemmed --folds 3"
    arguments += " --format json -o r.html"
    done = python("-m", "normeval_hf", *arguments.split(), cwd=tmp_path)
    results = json.loads(done.stdout)["results"]
    assert results["snowball"] == results["column:Stemmed"]
    assert results["snowball"].keys() >= {"cr", "irs", "ses", "anld", "mpd"}
    assert [line for line in done.stderr.splitlines() if not line.endswith(" left")] == []
    assert "<svg" in (tmp_path / "r.html").read_text("utf-8")


def test_a_long_step_is_announced_on_standard_error(command, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("cats nap\n" * 2500)
    monkeypatch.setattr("normeval_hf.core.progress.monotonic", count(step=20).__next__)
    status, out, err = command(
        "compare", tmp_path / "a.txt", "-n", "python:builtins.str.upper", "--metrics", "cr,anld"
    )
    assert status == 0
    assert re.fullmatch(r"python:builtins.str.upper: normalizing, about \d+ \w+ left\n", err)
    assert "left" not in out


def test_word_metrics_import_nothing_heavy(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\ncats nap,a\na cat,b\n")
    script = """
import sys, normeval_hf.cli
assert not {"numpy", "pyarrow", "rich"} & sys.modules.keys()
normeval_hf.cli.main("compare a.csv -n porter --metrics cr,anld".split())
heavy = {"torch", "transformers", "evaluate", "datasets", "sklearn", "gradio"}
assert not heavy & sys.modules.keys()
"""
    assert "porter" in python("-c", script, cwd=tmp_path).stdout


def test_without_a_normalizer_all_installed_ones_run(tmp_path, report_of):
    (tmp_path / "a.txt").write_text("Katzen schlafen")
    report = report_of(tmp_path / "a.txt", "--language", "de", "--metrics", "cr")
    assert list(report["results"]) == defaults("de") == ["snowball", "simplemma", "truncate:4"]


def test_list(command):
    status, out, _ = command("list")
    assert status == 0
    assert all(
        f"\n{name} " in out for name in (*catalog.metric_names(), *catalog.corpus_names(), *TOOLS)
    )


def test_show_reopens_converts_and_diffs(command, tmp_path):
    saved = tmp_path / "r.json"
    _, printed, _ = command("compare", *QUICK, "-n", "porter", "-n", "snowball", "-o", saved)
    assert command("show", saved, "-o", tmp_path / "r.tex") == (0, printed, "")
    assert r"\toprule" in (tmp_path / "r.tex").read_text()
    report = normeval_hf.Report.load(saved)
    diff = report.diff("porter", "snowball")
    assert diff.changed > 0
    assert command("show", saved, "--diff", "porter", "snowball") == (0, f"{diff}\n", "")
    assert "\nyoungsters\tyoungster\t" in command("show", saved, "--table", "porter")[1]
    _, with_lists, _ = command("show", saved, "--lists")
    for listing in report.details().findings["porter"].lists.values():
        assert listing.title in with_lists or not listing.entries
    assert len(with_lists) > len(printed)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-n nothing", "Unknown normalizer"),
        ("-n column:Nope", "The columns are: 'text', 'label', 'sentiment'"),
        ("-n file:nowhere.txt", "no file nowhere.txt"),
        ("--metrics cr,blue", "Unknown metric 'blue'"),
        ("--metrics paice", "needs lemmas"),
        ("--folds many", "invalid int value"),
        ("--tokenizer letters", "Unknown tokenizer"),
        ("--sheet One", "sheet does not apply"),
        ("--no-such-flag", "unrecognized"),
        ("-o report.docx -n python:never.loaded", "Cannot tell the format"),
        ("-o no/folder/r.html", "does not exist"),
    ],
)
def test_bad_arguments_give_one_line_and_status_2(command, arguments, cause):
    status, out, err = command("compare", *SAMPLE, *arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_report_never_overwrites_its_input(command, tmp_path):
    (tmp_path / "a.csv").write_text("text\ncats\n")
    assert command("compare", tmp_path / "a.csv", "-n", "porter", "-o", tmp_path / "a.csv")[0] == 2
    assert (tmp_path / "a.csv").read_text() == "text\ncats\n"


def test_a_failing_or_printing_function_spoils_no_other_result(command):
    status, out, _ = command(
        "compare", *QUICK, "-n", "python:builtins.print", "-n", "porter", "--format", "json"
    )
    assert status == 1
    report = json.loads(out)
    assert list(report["results"]) == ["porter"]
    assert list(report["failures"]) == ["python:builtins.print"]
    assert "returned None" in report["failures"]["python:builtins.print"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_prints_what_was_finished(tmp_path, number):
    (tmp_path / "a.txt").write_text("cats nap\n")
    # In short naps, because Python handles a signal that comes just before a sleep only after it.
    (tmp_path / "slow.py").write_text(
        "import time\ndef wait(text):\n print('waiting', flush=True)\n while True: time.sleep(0.1)"
    )
    arguments = "-m normeval_hf compare a.txt -n porter -n python:slow.wait --metrics cr -o r.json"
    with subprocess.Popen(
        [sys.executable, *arguments.split()],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        assert process.stderr.readline() == "waiting\n"
        os.killpg(process.pid, number)
        out, err = process.communicate(timeout=30)
    assert (process.returncode, err) == (130, "normeval-hf: Interrupted.\n")
    assert "porter" in out
    assert list(json.loads((tmp_path / "r.json").read_text())["results"]) == ["porter"]


@pytest.mark.parametrize(
    ("number", "send"), [(signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill)]
)
def test_a_signal_while_workers_start_leaves_none_behind(number, send):
    script = """
import sys, normeval_hf.cli, normeval_hf.core.parallel as parallel, contextlib
parallel._WORTH_PROCESSES = 0
starting = parallel._deaf_children
@contextlib.contextmanager
def announced():
    with starting():
        yield
    print("started", file=sys.stderr, flush=True)
parallel._deaf_children = announced
sys.exit(normeval_hf.cli.main(
    "compare sample --language en -n porter --metrics mpd --repeats 99 --workers 2".split()
    + ["--no-cache"]
))"""
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        assert "started\n" in iter(process.stderr.readline, "")
        time.sleep(0.3)
        send(process.pid, number)
        # Standard error ends only when every worker, which shares it, has gone.
        assert process.communicate(timeout=60)[1] == "normeval-hf: Interrupted.\n"
    assert process.returncode == 130


def test_progress_is_one_bar_for_the_whole_run(sample, trigrams):
    steps = []
    normeval_hf.compare(
        sample[0],
        ["porter", "truncate:3"],
        labels=sample[2],
        encoder=trigrams,
        repeats=1,
        progress=steps.append,
    )
    done = [step.done / step.total for step in steps]
    assert done == sorted(done)
    assert (done[0], done[-1]) == pytest.approx((0, 1), abs=0.01)
    second_starts = next(step for step in steps if "truncate" in step.title)
    assert 0.4 < second_starts.done / second_starts.total < 0.8
