"""`Normalizer`, `apply`, the search engines' lists and the regression gate."""

import csv
import gzip
import json
import pickle

import datasets
import openpyxl
import pandas as pd
import pytest
from conftest import python, words_in
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import ComplementNB
from sklearn.pipeline import make_pipeline
from test_files import delimited, save_book

from normeval_hf import InputError, Normalizer, Report, compare, normalize

TEXTS = [
    f"{word} thing{number}" for number in range(30) for word in ("universe", "university", "cats")
]
LABELS = ["space", "school", "pets"] * 30


@pytest.fixture
def fitted():
    return Normalizer("lower", "porter+repair", language="en").fit(TEXTS, LABELS)


def test_it_is_a_scikit_learn_transformer(fitted):
    expected = ["University universe cat"]
    assert fitted.transform(["University universe Cats"]) == expected
    assert pickle.loads(pickle.dumps(fitted)).transform(["University universe Cats"]) == expected
    with pytest.raises(NotFittedError, match="Call fit"):
        clone(fitted).transform(["cats"])
    with pytest.raises(InputError, match="learns from labels"):
        clone(fitted).fit(TEXTS)
    model = make_pipeline(Normalizer("none"), TfidfVectorizer(analyzer=words_in), ComplementNB())
    search = GridSearchCV(model, {"normalizer__steps": ["porter", "porter+repair"]}, n_jobs=2)
    assert search.fit(TEXTS, LABELS).best_params_ == {"normalizer__steps": "porter+repair"}


@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_works_in_dataset_map(fitted):
    rows = datasets.Dataset.from_dict({"text": TEXTS})
    done = rows.map(
        lambda batch: {"text": fitted.transform(batch["text"])}, batched=True, num_proc=2
    )
    assert done["text"][:] == fitted.transform(TEXTS)


def test_a_saved_normalizer_holds_its_lists(tmp_path):
    (tmp_path / "t.tsv").write_text("mice\tmouse\n")
    (tmp_path / "k.txt").write_text("news\n")
    spec = f"stopwords+table:{tmp_path}/t.tsv+porter+keep:{tmp_path}/k.txt+repair"
    Normalizer(spec, language="en").fit(TEXTS, LABELS).save(tmp_path / "n.json")
    for name in ("t.tsv", "k.txt"):
        (tmp_path / name).unlink()
    text = (tmp_path / "n.json").read_text()
    assert json.loads(text)["format"] == 1
    assert str(tmp_path) not in text
    rows = ["the mice news university"]
    expected = ["mous news university"]
    assert Normalizer.load(tmp_path / "n.json").transform(rows) == expected
    assert normalize(rows, f"{tmp_path}/n.json") == expected


FORMAT_1 = {
    "format": 1,
    "language": "en",
    "tokenizer": "words",
    "steps": [
        {"step": "truncate:3", "version": "first-3"},
        {"step": "keep", "version": "keep-0", "words": ["news"]},
        {"step": "repair", "version": "repair", "words": ["dogs"]},
    ],
}


def test_a_saved_repair_keeps_its_words(tmp_path):
    (tmp_path / "n.json").write_text(json.dumps(FORMAT_1))
    loaded = Normalizer.load(tmp_path / "n.json")
    assert loaded.transform(["news dogs cats"]) == ["news dogs cat"]
    assert loaded.fit(TEXTS).kept == ["dogs"]
    loaded.save(tmp_path / "again.json")
    assert Normalizer.load(tmp_path / "again.json").kept == ["dogs"]
    loaded.save_keywords(tmp_path / "k.txt")
    assert (tmp_path / "k.txt").read_text().split() == ["dogs", "news"]

    unlabelled = compare(TEXTS, {"it": loaded}, metrics="cr")
    assert unlabelled.normalizer("it").kept == ["dogs"]
    labelled = compare(TEXTS, {"it": loaded}, labels=LABELS, metrics="cr")
    assert labelled.normalizer("it").kept == ["dogs"]
    assert loaded.fit(TEXTS, LABELS).kept == ["dogs"]


def test_loading_runs_no_code_unless_allowed(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("open('ran', 'w')\ndef stem(word): return word[:2]")
    (tmp_path / "a.txt").write_text("cats\n")
    command("compare", "a.txt", "-n", "Mine=python:mine.py:stem", "--metrics", "cr", "-o", "r.json")
    (tmp_path / "ran").unlink()
    assert command("show", "r.json", "--normalizer", "Mine", "-o", "n.json")[0] == 0
    for load in (
        lambda: Normalizer.load("n.json"),
        lambda: Report.load("r.json").normalizer("Mine"),
        lambda: normalize(["cats"], "n.json"),
    ):
        with pytest.raises(InputError, match="would run python:mine"):
            load()
    assert command("apply", "n.json", "a.txt", "-o", "b.txt")[0] == 2
    assert not (tmp_path / "ran").exists()
    assert Normalizer.load("n.json", allow_code=True).transform(["cats"]) == ["ca"]
    assert command("apply", "n.json", "a.txt", "-o", "b.txt", "--allow-code")[0] == 0
    with pytest.raises(InputError, match="cannot be imported by name"):
        Normalizer(lambda word: word).save("x.json")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": 2}', "later format"),
        ('{"format": 1}', "missing required field"),
        ("[]", "not a saved"),
    ],
)
def test_other_json_is_refused(tmp_path, content, cause):
    (tmp_path / "n.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        Normalizer.load(tmp_path / "n.json")


ROWS = [("007", "The cats, running", "a; b"), ("NA", "", '"x"'), ("", "two\r\nlines", " spaces ")]
STEMS = ["the cat, run", "", "two\r\nline"]


@pytest.mark.parametrize(
    ("separator", "encoding", "end"),
    [(",", "utf-8", "\n"), (";", "utf-8-sig", "\r\n"), ("\t", "utf-16", "\r\n")],
)
def test_apply_keeps_everything_else_of_a_delimited_file(
    tmp_path, command, separator, encoding, end
):
    def content(rows):
        return delimited([("March",), (), ("id", "Text", "note"), *rows, ()], separator, end)

    (tmp_path / "a.csv").write_bytes(content(ROWS * 60).encode(encoding))
    assert command("apply", "porter", tmp_path / "a.csv", "-o", tmp_path / "b.csv")[0] == 0
    expected = [(row[0], stem, row[2]) for row, stem in zip(ROWS, STEMS, strict=True)]
    assert (tmp_path / "b.csv").read_bytes() == content(expected * 60).encode(encoding)


@pytest.mark.parametrize("suffix", [".parquet", ".jsonl", ".json", ".xlsx", ".csv.gz"])
def test_apply_in_the_other_formats(tmp_path, command, suffix):
    frame = pd.DataFrame({"n": [1, 2, 3], "text": ["Cats run", None, "dogs"], "label": list("xyz")})
    json_how = {"orient": "records", "lines": suffix == ".jsonl"}
    kind = {".xlsx": "excel", ".csv.gz": "csv", ".jsonl": "json"}.get(suffix, suffix[1:])
    how = json_how if kind == "json" else {}
    getattr(frame, f"to_{kind}")(tmp_path / f"a{suffix}", index=False, **how)
    assert (
        command("apply", "porter", tmp_path / f"a{suffix}", "-o", tmp_path / f"b{suffix}")[0] == 0
    )
    done = getattr(pd, f"read_{kind}")(tmp_path / f"b{suffix}", **how)
    pd.testing.assert_frame_equal(done, frame.assign(text=["cat run", None, "dog"]))


def test_apply_on_lines_and_with_a_reports_normalizer(tmp_path, command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    compare(TEXTS, "porter+repair", labels=LABELS, metrics="cr").save("r.json")
    (tmp_path / "a.txt").write_bytes(b"universe cats\r\n\r\nuniversal\r\n")
    command("show", "r.json", "--normalizer", "porter+repair", "-o", "n.json")
    status, out, error = command("apply", "n.json", "a.txt", "-o", "b.txt.gz")
    assert (status, out) == (0, "")
    assert error.endswith("Wrote b.txt.gz: 2 of 2 cells with text changed.\n")
    assert (
        gzip.decompress((tmp_path / "b.txt.gz").read_bytes()) == b"universe cat\r\n\r\nunivers\r\n"
    )


def test_apply_bares_no_formula_and_keeps_other_sheets(tmp_path, command):
    rows = [("text",), ("the =cmd()",), ("the -5 degrees",)]
    (tmp_path / "a.csv").write_text(delimited(rows))
    save_book(tmp_path / "a.xlsx", Sums=[("=1+1",)], Data=rows)
    for suffix in ("csv", "xlsx"):
        command(
            "apply",
            "stopwords",
            tmp_path / f"a.{suffix}",
            "--language",
            "en",
            "-o",
            tmp_path / f"b.{suffix}",
        )
    with (tmp_path / "b.csv").open() as file:
        assert list(csv.reader(file))[1:] == [["'=cmd()"], ["-5 degrees"]]
    book = openpyxl.load_workbook(tmp_path / "b.xlsx")
    assert [
        (book[name][cell].value, book[name][cell].data_type)
        for name, cell in (("Data", "A2"), ("Sums", "A1"))
    ] == [("=cmd()", "s"), ("=1+1", "f")]


@pytest.mark.parametrize(
    ("spec", "output", "cause"),
    [
        ("porter", "a.csv", "is an input"),
        ("porter", "b.tsv", "end its name in '.csv'"),
        ("porter+repair", "b.csv", "not fitted"),
        ("table:b.csv", "b.csv", "is an input"),
        ("python:mine.py:late", "b.csv", "row 2501"),
    ],
)
def test_apply_writes_whole_or_not_at_all(tmp_path, command, monkeypatch, spec, output, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("def late(text): return None if text == 'end' else text")
    contents = {"a.csv": "text,label\n" + "cats,x\n" * 2500 + "end,x\n", "b.csv": "cats,cat\n"}
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    status, _, error = command("apply", spec, "a.csv", "-o", output)
    assert (status, cause in error) == (2, True)
    assert {
        path.name: path.read_text() for path in tmp_path.glob("*") if path.suffix != ".py"
    } == contents


def test_lists_for_search_engines(tmp_path, fitted):
    fitted.save_keywords(tmp_path / "k.txt")
    assert (tmp_path / "k.txt").read_text() == "universe\nuniversity\n"
    report = compare(["Cats cat s 1,000 বাসায়"], "porter", metrics="cr")
    report.save_table("porter", tmp_path / "r.txt")
    assert (tmp_path / "r.txt").read_text("utf-8").splitlines() == [
        "cat, cats => cat",
        "বাসা\u09af\u09bc, বাসা\u09df => বাসা\u09af\u09bc",
    ]


def test_a_rule_lists_every_mix_of_composed_and_decomposed_letters(tmp_path):
    compare(["ছো\u09df"], "none", metrics="cr").save_table("none", tmp_path / "r.txt")
    listed = (tmp_path / "r.txt").read_text("utf-8").partition(" => ")[0].split(", ")
    signs = ("\u09cb", "\u09c7\u09be")
    letters = ("\u09df", "\u09af\u09bc")
    assert set(listed) == {f"ছ{sign}{letter}" for sign in signs for letter in letters}


def test_the_regression_gate(data, command):
    def gate(new, *more):
        corpus = ["xquad", "--data-dir", data / "xquad", "--metrics", "retrieval"]
        tools = ["-n", f"new={new}", "-n", "old=snowball", "--baseline", "old"]
        return command("compare", *corpus, *tools, "--fail-on", "harmful", *more)

    status, out, error = gate("python:builtins.str.upper+truncate:1")
    assert status == 3
    assert "new is harmful" in error
    assert "with old" in out
    assert gate("porter")[0] == 0
    status, _, error = command(
        "compare",
        "sample",
        "--language",
        "en",
        "-n",
        "porter",
        "--metrics",
        "cr",
        "--fail-on",
        "harmful",
    )
    assert (status, "needs a verdict" in error) == (2, True)


@pytest.mark.parametrize("pickler", ["cloudpickle", "dill"])
def test_a_script_function_that_names_the_package_reaches_workers(pickler):
    """For an editable install, dill pickles the globals of every module that is loaded."""
    script = f"""
import importlib, pkgutil, normeval_hf, {pickler} as pickler
for module in pkgutil.walk_packages(normeval_hf.__path__, "normeval_hf."):
    if module.name.split(".")[1] not in ("__main__", "spaces_app"):
        importlib.import_module(module.name)
def stem(texts): return normeval_hf.normalize(texts, "porter")
normeval_hf.compare("sample", "porter+repair", language="en", metrics="anld,mpd", repeats=1)
how = {{"recurse": True}} if pickler.__name__ == "dill" else {{}}
print(pickler.loads(pickler.dumps(stem, **how))(["cats"]))
"""
    assert python("-c", script).stdout.endswith("['cat']\n")
