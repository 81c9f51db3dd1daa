"""`-o` never replaces a file that the run reads."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from normeval_hf import Normalizer

CORPUS = "text,label\ncats nap,a\na cat,b\n"
QUICK = ["--metrics", "cr"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("data/pets/a.csv", "a.csv", "plan/b.csv", "plan/test.csv", "model/config.json"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(CORPUS)
    for name in ("forms.csv", "plan/forms.csv", "plan/terms.csv"):
        Path(name).write_text("word,form\ncats,cat\n")
    Normalizer("porter").save("old.json")
    Path("link.csv").symlink_to("data/pets/a.csv")


def assert_refused(command, *arguments, output):
    before = Path(output).read_bytes()
    status, out, error = command(*arguments, "-o", output)
    assert (status, out, "is an input" in error) == (2, "", True)
    assert Path(output).read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ("data -n porter", "data/pets/a.csv"),
        ("data -n porter", "link.csv"),
        ("a.csv data -n porter", "data/pets/a.csv"),
        ("a.csv -n porter --baseline table:forms.csv", "forms.csv"),
        ("a.csv -n porter --baseline old.json", "old.json"),
        ("a.csv -n Mine=lower+table:forms.csv:word,form+porter", "forms.csv"),
        ("a.csv -n porter --test-set data", "data/pets/a.csv"),
        ("a.csv -n porter --protected C++,file:forms.csv", "forms.csv"),
        ("a.csv -n porter --encoder model", "model/config.json"),
        ("a.csv -n porter --classifiers nb,hf:model", "model/config.json"),
        ("bist --language en -n porter --data-dir data", "data/pets/a.csv"),
    ],
)
def test_the_commands_inputs(command, arguments, output):
    assert_refused(command, "compare", *arguments.split(), *QUICK, output=output)


@pytest.mark.parametrize(
    ("setting", "output"),
    [
        ("", "plan/b.csv"),
        ('normalizers = ["table:forms.csv"]', "plan/forms.csv"),
        ('normalizers = { mine = "stopwords:forms.csv" }', "plan/forms.csv"),
        ('baseline = "../old.json"', "old.json"),
        ('protected = "C++, terms.csv"', "plan/terms.csv"),
        ('test-set = "test.csv"\nfolds = "a wrong value"', "plan/test.csv"),
    ],
)
def test_a_studys_inputs(command, setting, output):
    Path("plan/s.toml").write_text(f'[corpora.pets]\ncorpus = "b.csv"\n{setting}\n')
    assert_refused(command, "compare", "plan/s.toml", *QUICK, output=output)


def test_a_saved_report_and_standard_input(command):
    assert command("compare", "a.csv", "-n", "porter", *QUICK, "-o", "r.json")[0] == 0
    assert command("compare", "a.csv", "-n", "porter", *QUICK, "-o", "r.json")[0] == 0
    assert_refused(command, "show", "r.json", output="r.json")
    with Path("a.csv").open() as file:
        arguments = "-m normeval_hf compare - -n porter --metrics cr -o a.csv"
        done = subprocess.run([sys.executable, *arguments.split()], stdin=file, capture_output=True)
    assert (done.returncode, Path("a.csv").read_text()) == (2, CORPUS)


def test_a_search_folder_can_hold_its_reports(command):
    for name in ("corpus", "queries"):
        Path(f"data/{name}.jsonl").write_text(json.dumps({"_id": name, "text": "cats"}))
    Path("data/qrels.csv").write_text("queries,corpus,1\n")
    for _ in range(2):
        assert command("compare", "data", "-n", "porter", *QUICK, "-o", "data/r.json")[0] == 0
    assert_refused(command, "compare", "data", "-n", "porter", output="data/qrels.csv")
