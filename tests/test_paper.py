"""Official splits, baselines, studies, and the LaTeX that comes of them."""

import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import datasets
import numpy as np
import pytest
from conftest import absent, words_in
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from test_files import delimited
from test_report import NASTY

import normeval_hf
from normeval_hf import InputError, Normalizer, Study, compare, study
from normeval_hf.advice.comparisons import ORIGINAL
from normeval_hf.core.records import Bm25
from normeval_hf.core.significance import holm

QUICK = {"metrics": "cr,anld,mpd", "folds": 3, "repeats": 1}


@pytest.fixture(params=["sample", "banking77"])
def official_split(request):
    """The training rows, the test rows, and the arguments that give both to `compare`."""
    if request.param == "banking77":
        folder = request.getfixturevalue("data") / "banking77"
        train, test = (
            normeval_hf.load_corpus("banking77", None, folder, split) for split in ("train", "test")
        )
        return train, test, {"corpus": "banking77", "data_dir": folder}
    corpus = normeval_hf.load_corpus("sample", "en")
    train = corpus.select(range(0, len(corpus), 2))
    test = corpus.select([0, 2, 4, *range(1, len(corpus), 2)])  # three are training rows too
    return train, test, {"corpus": datasets.DatasetDict(train=train, test=test), "language": "en"}


def test_an_official_split_equals_a_plain_pipeline(official_split):
    train, test, given = official_split
    how = {"metrics": "mpd", "classifiers": "linear_svm", "test_set": "test"}
    report = compare(normalizers="snowball+repair", **given, **how)
    result = report.results["snowball+repair"]
    for side, steps in (("original", "none"), ("normalized", "snowball+repair")):
        model = make_pipeline(
            Normalizer(steps, language="en"), TfidfVectorizer(analyzer=words_in), LinearSVC()
        )
        predicted = model.fit(train["text"][:], train["label"][:]).predict(test["text"][:])
        assert result[f"mpd_{side}"] == pytest.approx(
            f1_score(test["label"][:], predicted, average="macro")
        )
    assert report.normalizer("snowball+repair").kept == model[0].kept
    seen = {tuple(sorted(words_in(text))) for text in train["text"][:]}
    repeated = sum(tuple(sorted(words_in(text))) in seen for text in test["text"][:])
    assert report.to_dict()["corpus"]["test_rows_in_training"] == repeated > 0
    assert f"{repeated} of them have the same words" in " ".join(report.notices)
    (record,) = report.summary.methods.records
    assert (record.tested_rows, record.folds) == (len(test), None)


def test_every_kind_of_test_set_gives_one_result(sample, tmp_path):
    columns = {"text": sample[0], "out": sample[1], "label": sample[2]}
    train, test = ({name: cells[at::2] for name, cells in columns.items()} for at in (0, 1))
    (tmp_path / "test.csv").write_text(delimited([list(test), *zip(*test.values(), strict=True)]))
    splits = datasets.DatasetDict(
        {"train": datasets.Dataset.from_dict(train), "test": datasets.Dataset.from_dict(test)}
    )
    results = [
        compare(corpus, {"it": tool}, test_set=held, metrics="mpd", language="en").results
        for corpus, held, tool in (
            (splits, "test", "column:out"),
            (train, splits["test"], "snowball"),
            (train, tmp_path / "test.csv", "column:out"),
            (train, (test["text"], test["label"]), "snowball"),
        )
    ]
    assert all(one == results[0] for one in results)
    for held, cause in ((test["text"], "has no labels"), ((test["text"], ["z"] * 229), "none of")):
        with pytest.raises(InputError, match=cause):
            compare(train, "porter", test_set=held, metrics="mpd")


def test_a_class_that_only_the_test_set_has_is_named():
    train = {"text": ["cats nap", "dogs bark"] * 5, "label": ["cat", "dog"] * 5}
    test = ["cats purr", "dogs dig", "owls hoot"], ["cat", "dog", "owl"]
    report = compare(train, "porter", test_set=test, metrics="mpd", scoring="accuracy")
    assert report.results["porter"]["mpd_original"] == pytest.approx(2 / 3)
    assert any("'owl'" in notice for notice in report.notices)


def test_a_baseline_and_the_pairwise_table(sample):
    tools = {"Ours": "porter", "rough": "stopwords", "theirs": "snowball"}
    how = {"labels": sample[2], "language": "en"} | QUICK
    raw, report = (
        compare(sample[0], tools, **how),
        compare(sample[0], tools, baseline="theirs", **how),
    )
    assert [one["verdict"] for one in report.results.values()][::2] == ["baseline", "harmful"]
    for name in ("Ours", "rough"):
        result = report.results[name]
        assert result["mpd"] == pytest.approx(
            raw.results[name]["mpd"] - raw.results["theirs"]["mpd"]
        )
        assert (result["mpd_baseline"], result["mpd_original"]) == (
            raw.results["theirs"]["mpd_normalized"],
            raw.results[name]["mpd_original"],
        )
    rows = raw.to_dict()["pairwise"][0]["rows"]
    assert [(one["normalizer"], one["against"]) for one in rows] == [
        ("rough", "Ours"),
        ("theirs", "Ours"),
        ("theirs", "rough"),
    ]
    assert rows[2]["p_value"] == pytest.approx(report.results["rough"]["mpd_p_value"])
    assert [one["p_adjusted"] for one in rows] == holm([one["p_value"] for one in rows])
    with pytest.raises(InputError, match=r"baseline is none of the normalizers \(Ours"):
        compare(sample[0], tools, baseline="thiers", **how)


def test_with_a_baseline_the_original_text_is_still_a_rival(sample):
    tools = {"bad": "stopwords", "worse": lambda text: "x"}
    how = {"labels": sample[2], "language": "en", "curve": True} | QUICK
    raw = compare(sample[0], tools, **how).results
    report = compare(sample[0], tools, baseline="worse", **how)
    changes = {(row.normalizer, row.against): row.change for row in report.summary.pairwise[0].rows}
    assert changes["bad", ORIGINAL] == pytest.approx(raw["bad"]["mpd"])
    assert report.recommendation["normalizer"] == "bad"
    loss = -raw["bad"]["mpd"]
    assert f"The original text still beats it by {loss:.3f}." in report.recommendation["reason"]

    def curve(result):
        return np.array([point["change"] for point in result["curve"]])

    assert curve(report.results["bad"]) == pytest.approx(curve(raw["bad"]) - curve(raw["worse"]))


@pytest.fixture(scope="module")
def several(sample):
    search = {"corpus": sample[0], "queries": sample[0][:30], "relevant": range(30)}
    gold = {
        "corpus": sample[0],
        "lemmas": normeval_hf.normalize(sample[0], "simplemma", language="en"),
    }
    corpora = {
        "বাংলা_50%": {
            "corpus": "sample",
            "language": "bn",
            "curve": True,
            "normalizers": {"আমাদের স্টেমার": "bangla-light+repair", NASTY: "truncate:3"},
        },
        "broken": "nowhere.csv",
        "en, {x}": {"corpus": "sample", "ablate": True},
        "search": search | {"metrics": "retrieval"},
        "gold": gold | {"metrics": "cr,paice"},
    }
    return study(
        corpora, {"a&b]": "stopwords+snowball", "porter": "porter"}, language="en", **QUICK
    )


def test_a_study_outlives_a_failure_and_reopens(several, tmp_path):
    assert list(several.failures) == ["broken"]
    alone = compare("sample", {"porter": "porter"}, language="en", **QUICK).results["porter"]
    assert several.to_frame().loc[("en, {x}", "porter"), "mpd"] == alone["mpd"]
    several.save(tmp_path / "s.json")
    assert Study.load(tmp_path / "s.json") == several
    for format in ("table", "html", "markdown", "latex", "csv"):
        assert "porter" in several.render(format)
    assert "<script" not in several.render("html")
    results = [report.results["a&b]"] for report in list(several.reports.values())[1:]]
    verdicts = [result.get("gold_verdict", result["verdict"]) for result in results]
    counts = [
        str(verdicts.count(word)) for word in ("helpful", "neutral", "harmful", "inconclusive")
    ]
    assert ["a&b]", *counts] in [line.split() for line in repr(several).splitlines()]


def test_a_study_from_the_command_line(tmp_path, command, sample):
    (tmp_path / "a.csv").write_text(
        delimited([("Words", "Kind"), *zip(sample[0], sample[2], strict=True)])
    )
    (tmp_path / "s.toml").write_text(
        'metrics = ["cr", "mpd"]\nnormalizers = ["truncate:3"]\n'
        '[corpora.sample]\nlanguage = "bn"\n'
        '[corpora.mine]\ncorpus = "a.csv"\nlabel-column = "Kind"\nnormalizers = ["porter"]\n'
    )
    status, out, _ = command(
        "compare", tmp_path / "s.toml", "--repeats", 1, "-o", tmp_path / "s.json"
    )
    assert (status, out) == command("show", tmp_path / "s.json")[:2]
    saved = json.loads((tmp_path / "s.json").read_text("utf-8"))["reports"]
    assert {name: list(one["results"]) for name, one in saved.items()} == {
        "sample": ["truncate:3"],
        "mine": ["porter"],
    }
    assert (
        "\nyoungsters\t"
        in command("show", tmp_path / "s.json", "--corpus", "mine", "--table", "porter")[1]
    )
    status, out, _ = command(
        "compare", tmp_path / "a.csv", "nowhere.csv", "-n", "porter", "--metrics", "cr"
    )
    assert (status, "nowhere.csv failed" in out) == (1, True)


def test_the_regression_gate(tmp_path, command, sample):
    (tmp_path / "a.csv").write_text(
        delimited([("text", "label"), *zip(sample[0], sample[2], strict=True)])
    )

    def status(new, fail_on, metric="mpd"):
        tools = ["-n", f"new={new}", "-n", "old=snowball", "--baseline", "old"]
        how = ["--language", "en", "--metrics", metric, "--folds", 3, "--repeats", 1]
        return command("compare", tmp_path / "a.csv", *tools, *how, "--fail-on", fail_on)[0]

    assert status("stopwords", "harmful") == 3
    assert status("snowball", "inconclusive") == 0
    # So few rows cannot show that another stemmer is no worse.
    assert status("simplemma", "harmful") == 0
    assert status("simplemma", "inconclusive") == 3
    assert status("simplemma", "harmful", metric="cr") == 2


def test_the_methods_say_only_what_ran(several, tmp_path):
    several.reports["search"].save_paper(tmp_path)
    methods, references = (
        (tmp_path / name).read_text() for name in ("methods.tex", "references.bib")
    )
    (record,) = several.reports["search"].summary.methods.records
    assert (type(record.retriever), record.queries) == (Bm25, 30)
    assert "BM25" in methods
    assert not any(word in methods for word in ("IRS", "cross-validation", "gold", "kafi"))
    assert [line for line in references.splitlines() if line.startswith("@")] == [
        "@article{holm1979,",
        "@article{robertson2009,",
    ]


def test_an_edited_file_is_never_overwritten(several, tmp_path):
    several.save_paper(tmp_path)
    several.reports["gold"].save_paper(tmp_path)
    assert not (tmp_path / "table-study.tex").exists()
    assert r"\textbf{" in (tmp_path / "table-gold.tex").read_text()
    with (tmp_path / "methods.tex").open("a") as file:
        file.write("My own words.")
    with pytest.raises(InputError, match="was edited"):
        several.save_paper(tmp_path)
    assert (tmp_path / "methods.tex").read_text().endswith("My own words.")


def test_the_paper_compiles(several, tmp_path):
    if not shutil.which("lualatex"):
        absent("lualatex is not on PATH")
    several.save_paper(tmp_path)
    for path in tmp_path.glob("*.svg"):
        ElementTree.parse(path)
    latex = ["lualatex", "-halt-on-error", "-interaction=nonstopmode", "main"]
    for step in (latex, ["bibtex", "main"], latex, latex):
        done = subprocess.run(step, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
    log = (tmp_path / "main.log").read_text(errors="replace")
    assert "Missing character" not in log
    assert "undefined" not in log
    assert "NotoSerifBengali" in log.replace("\n", "")


@pytest.fixture(scope="module")
def with_gold(sample):
    lemmas = normeval_hf.normalize(sample[0], "simplemma", language="en")
    corpora = {
        "classes": {"corpus": sample[0], "labels": sample[2]},
        "gold": {"corpus": sample[0], "lemmas": lemmas, "metrics": "cr,paice"},
    }
    tools = ["porter", "snowball", "simplemma", "stopwords+snowball"]
    return study(corpora, tools, language="en", baseline="snowball", ablate=True, **QUICK)


def table_rows(path):
    lines = [line for line in path.read_text().splitlines() if " & " in line]
    return [line.strip().removesuffix(r" \\").split(" & ") for line in lines]


def test_the_main_table_has_absolute_scores_with_the_unchanged_text(with_gold, tmp_path):
    with_gold.save_paper(tmp_path)
    cells = {name: rest for name, *rest in table_rows(tmp_path / "table-main.tex")[2:]}
    classes, gold = (with_gold.reports[name].results for name in ("classes", "gold"))
    assert f"{classes['porter']['mpd_original']:.3f}" in cells["unchanged text"][0]
    assert cells["porter"][0].count(f"{classes['porter']['mpd_normalized']:.3f}") == 1
    assert (
        cells["simplemma"][1] == rf"\textbf{{{gold['simplemma']['paice_f1']:.3f}}}\rlap{{$^{{*}}$}}"
    )
    assert "rlap" not in "".join(cells["snowball"])
    assert ["simplemma", "1"] in [row[:2] for row in table_rows(tmp_path / "table-wins.tex")]

    main_part = (tmp_path / "main.tex").read_text().partition("appendix")[0]
    inputs = re.findall(r"input\{(.*)\}", main_part)
    assert inputs == ["methods", "table-main", "table-text", "table-gold", "table-errors"]
    methods = (tmp_path / "methods.tex").read_text()
    assert methods.count("Words were compared") == 1
    used = [table_rows(tmp_path / f"table-{name}.tex")[0][2:] for name in ("text", "gold")]
    assert all(rf"\textbf{{{term}.}}" in methods for term in ["macro-F1", *used[0], *used[1]])
    assert ["snowball", "--", "--", "--", "baseline"] in table_rows(tmp_path / "table-1-scores.tex")
    assert "0.0$" not in "".join(path.read_text() for path in tmp_path.glob("table-*.tex"))
    axes = [re.findall("xlabel={(.*)}", path.read_text()) for path in tmp_path.glob("*forest*.tex")]
    assert sorted(axes) == [["change in macro-F1"], ["change in pairwise F1"]]


def test_one_comparison_has_one_p_value(with_gold):
    report = with_gold.reports["classes"]
    pairs = report.summary.pairwise[0].rows
    against_baseline = {
        row.normalizer: row.p_adjusted for row in pairs if row.against == "snowball"
    }
    verdicts = {name: result.get("p_adjusted") for name, result in report.results.items()}
    assert verdicts == against_baseline | {"snowball": None}
    step = next(row for row in report.summary.ablation.rows if row.against == "stopwords")
    assert step.p_adjusted == verdicts["stopwords+snowball"]
