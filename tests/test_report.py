import csv
import io
import json
import os
import pickle
import random
import shutil
import subprocess
from functools import reduce
from html.parser import HTMLParser

import pytest
from conftest import ROOT, Trigrams
from rich.cells import cell_len
from test_advice import remedies

import normeval_hf
from normeval_hf import InputError, Report, compare
from normeval_hf.corpus.columns import as_texts
from normeval_hf.corpus.corpus import Corpus
from normeval_hf.normalizers.choose import Chooser
from normeval_hf.report.document import Interrupted
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair

NASTY = '=1+1;@x <script>alert("hi")</script> '
NASTY += "\\input{x} 5% a_b|c [red]*d* ![i](http://e) \x1b[31m\x9b\u202e"


class Table:
    def __init__(self, **forms):
        self.forms = forms

    def stem(self, word):
        return self.forms.get(word, word)


def entries(report, name, key):
    return report.to_dict()["findings"][name]["lists"][key]["entries"]


@pytest.fixture(scope="module")
def report():
    corpus = normeval_hf.load_corpus("sample", "en")
    return compare(
        corpus, ["snowball", "simplemma", "truncate:4"], encoder=Trigrams(), folds=3, repeats=1
    )


@pytest.fixture(scope="module")
def nasty():
    texts = [f"{NASTY} cats{at}" for at in range(8)]
    options = {"tokenizer": "whitespace", "encoder": Trigrams(), "folds": 2, "repeats": 1}
    return compare(
        {NASTY: texts, "label": [NASTY, "b"] * 4},
        {NASTY: "truncate:3", "[b]": str.upper},
        **options,
    )


def test_the_shape_of_a_report(report, sample):
    data = report.to_dict()
    assert list(data)[:6] == [
        "format",
        "signature",
        "corpus",
        "notices",
        "results",
        "recommendation",
    ]
    assert data["results"]["snowball"].keys() >= {
        "cr",
        "irs",
        "ses",
        "aes",
        "anld",
        "mpd",
        "divergence",
        "verdict",
        "within_gate",
        "control",
    }
    assert list(report.to_frame()["control"]) == [False, False, True]
    assert all(
        part in report.signature
        for part in ("tokenizer:words", "language:en", "folds:3", "seed:42", "snowball=PyStemmer-")
    )
    assert max(map(cell_len, repr(report).splitlines())) <= 80
    for findings in data["findings"].values():
        for entry in (
            entry for listing in findings["lists"].values() for entry in listing["entries"]
        ):
            assert entry["example"]["original"] == sample[0][entry["example"]["row"] - 1]
            assert all(
                word in entry["example"]["original"].lower().replace("’", "'")
                for word in entry["words"][-1:]
            )


@pytest.mark.parametrize(
    ("labels", "why"),
    [
        (None, "needs labels"),
        ([1, 0], "too few rows"),
        ([1, 1], "one class"),
        ([None, None], "No row has a label"),
    ],
)
def test_without_mpd_the_rest_is_given_and_the_report_says_why(labels, why, trigrams):
    report = compare(
        ["The cats are running!!", "A running cat..."],
        {"it": ["the cat run", "a run cat"]},
        labels=labels,
        encoder=trigrams,
    )
    assert report.results["it"]["cr"] == 6 / 4
    assert report.results["it"]["verdict"] == "untested"
    assert "MPD is missing" in report.notices[0]
    assert why in report.notices[0]


def test_one_failure_loses_no_other_result(sample):
    report = compare(
        sample[0],
        {"broken": lambda text: text if "river" not in text else None, "fine": "porter"},
        metrics="cr",
    )
    assert list(report.results) == ["fine"]
    assert (
        f"row {next(at for at, text in enumerate(sample[0], 1) if 'river' in text)} "
        in report.failures["broken"]
    )


def test_ctrl_c_keeps_the_finished_normalizers(sample):
    def interrupt(text):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stopped:
        compare(sample[0], ["porter", interrupt], metrics="cr")
    assert list(stopped.value.report.results) == ["porter"]


def test_max_rows_bounds_the_models_and_is_stated(sample, trigrams):
    report = compare(
        sample[0],
        [str.upper],
        labels=sample[2],
        encoder=trigrams,
        max_rows=50,
        repeats=1,
        details=True,
    )
    assert len(trigrams.seen) == 100
    assert len(report.results["upper"]["mpd_details"]["rows"]) == 50
    records = report.summary.methods.records
    assert [record.sampling.drawn for record in records if hasattr(record, "sampling")] == [50, 50]
    assert ("curve", True) in remedies(report)
    assert "MPD is the answer for a corpus of 50 rows" in " ".join(report.notices)
    assert "max_rows:50" in report.signature
    assert "a sample of 50 rows" in report.render("latex")


def test_a_planted_english_merge_is_the_most_suspicious(sample):
    texts = sample[0][:120] + ["The banana fell.", "The bankruptcy was sad."] * 6
    planted = [
        text.replace("banana", "ban").replace("bankruptci", "ban")
        for text in normeval_hf.normalize(texts, "snowball", language="en")
    ]
    report = compare(texts, {"it": planted}, metrics="cr")
    assert entries(report, "it", "suspicious")[0]["words"] == ["banana", "bankruptcy"]


def test_a_planted_bangla_merge_is_the_most_suspicious():
    texts = normeval_hf.load_corpus("sample", "bn")["text"][:] + ["কলম", "কলস"] * 3
    planted = [
        text.replace("কলম", "ক").replace("কলস", "ক")
        for text in normeval_hf.normalize(texts, "bangla-light")
    ]
    assert (
        entries(compare(texts, {"it": planted}, metrics="cr"), "it", "suspicious")[0]["form"] == "ক"
    )


def test_a_planted_merge_across_labels_is_the_most_costly(sample):
    draw = random.Random(0)
    labels = draw.choices(["good", "bad"], k=459)
    texts = [
        f"{text} {'hopeful' if label == 'good' else 'hopeless'}"
        for text, label in zip(sample[0], labels, strict=True)
    ]
    planted = [text.replace("hopeless", "hope") for text in normeval_hf.normalize(texts, "porter")]
    found = entries(compare(texts, {"it": planted}, labels=labels, metrics="cr"), "it", "costly")
    assert [sorted(entry["words"]) for entry in found] == [["hopeful", "hopeless"]]


def test_lost_negation_and_protected_words():
    texts = [
        "I don't know, it isn't so, not now, nothing",
        "সে করেনি, টাকা নেই, তিনি যাবেন না",
        "Take aspirins",
    ]
    tool = Table(
        **{
            "don't": "do",
            "isn't": "is not",
            "not": "",
            "nothing": "noth",
            "করেনি": "কর",
            "নেই": "নে",
            "তিনি": "তি",
            "aspirins": "aspirin",
        }
    )
    report = compare(texts, {"it": tool}, metrics="anld", protected="Aspirins,take")
    assert {entry["words"][0] for entry in entries(report, "it", "negation")} == {
        "don't",
        "not",
        "করেনি",
        "নেই",
    }
    findings = report.to_dict()["findings"]["it"]
    assert findings["negation"] == {"lost": 4, "total": 7}
    assert findings["protected"] == {"lost": 1, "total": 2}
    assert "Lost protected words: it 1 of 2." in report.recommendation["reason"]
    assert entries(report, "it", "erased")[0]["words"] == ["not"]


@pytest.mark.parametrize("tokenizer", ["words", "exact", "whitespace"])
@pytest.mark.parametrize(
    ("output", "only_spelling"),
    [
        ("cats nap in new york well-fed", True),
        ("Cat nap in New York, well-fed.", False),
        ("Cats nap in NewYork, well-fed.", False),
        ("Cats nap in New York, wellfed.", False),
        ("well-fed. York, New in nap Cats", False),
    ],
)
def test_only_spelling_is_said_only_of_spelling(tokenizer, output, only_spelling):
    original = ["Cats nap in New York, well-fed."]
    report = compare(original, {"it": [output]}, metrics="cr", tokenizer=tokenizer)
    assert report.to_dict()["findings"]["it"]["surface"] == {"only_surface": only_spelling}
    assert ("case, punctuation" in " ".join(report.render(full=True).split())) == only_spelling


def test_diff_shows_what_one_merges_and_the_other_splits():
    tools = {"old": Table(news="new", cats="cat"), "new": Table(cats="cat", ran="run")}
    diff = compare(["new news cat cats run ran"], tools, metrics="cr").diff("old", "new")
    assert [(group.form, group.parts) for group in diff.merged_by_a] == [
        ("new", {"new": ["new"], "news": ["news"]})
    ]
    assert [group.form for group in diff.merged_by_b] == ["run"]
    assert "new: new | news" in repr(diff)


@pytest.mark.parametrize("suffix", [".tsv", ".csv"])
@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
def test_a_saved_word_table_reads_back(tmp_path, sample, suffix, tokenizer):
    texts = [*sample[0], '=SUM(1) \'=x -5 "quoted" a,b;c word form NA s']
    first = compare(texts, ["porter"], metrics="cr,anld", tokenizer=tokenizer)
    first.save_table("porter", tmp_path / f"t{suffix}")
    again = compare(
        texts, {"porter": f"table:{tmp_path}/t{suffix}"}, metrics="cr,anld", tokenizer=tokenizer
    )
    assert (again.results, again.word_table("porter")) == (
        first.results,
        first.word_table("porter"),
    )
    assert '"=' not in (tmp_path / f"t{suffix}").read_text("utf-8")


def test_json_reopens_whole(report, nasty, tmp_path):
    for one in (report, nasty):
        one.save(tmp_path / "r.json")
        again = Report.load(tmp_path / "r.json")
        assert (
            again.to_dict() == one.to_dict() == json.loads((tmp_path / "r.json").read_text("utf-8"))
        )
        assert again._repr_html_() == one._repr_html_()


def test_a_report_saved_in_format_1_still_opens():
    report = Report.load(ROOT / "tests/saved/report-format-1.json")
    assert report.results["porter"]["cr"] == 11 / 7
    assert "universe" in report.render("html")
    assert report.diff("porter", "truncate:3").changed
    saved, again = (
        json.loads((ROOT / "tests/saved/report-format-1.json").read_text("utf-8")),
        report.to_dict(),
    )
    assert (again["layout"]["task"], again["recommendation"]["decision"]) == ("mpd", "undecided")
    assert part_of(again, saved) == saved | {"format": 3}
    for format in ("table", "html", "markdown", "latex", "csv"):
        assert "porter" in report.render(format)


def part_of(new, old):
    """What `new` has in the places that `old` has."""
    if isinstance(old, dict):
        return {key: part_of(new[key], old[key]) for key in old}
    return (
        list(map(part_of, new, old, strict=False))
        if isinstance(old, list) and len(new) == len(old)
        else new
    )


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("results.porter.cr", "high", r"got `str` - at `\$.results"),
        ("results.porter.verdict", "great", "'great'"),
        ("corpus.rows", None, r"\$.corpus.rows"),
        ("words.porter.count", [], "differ in length"),
        ("findings", {}, "different normalizers"),
    ],
)
def test_a_damaged_report_says_where(tmp_path, path, value, cause):
    data = json.loads((ROOT / "tests/saved/report-format-1.json").read_text("utf-8"))
    *parents, last = path.split(".")
    reduce(dict.get, parents, data)[last] = value
    (tmp_path / "r.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=f"damaged report: .*{cause}"):
        Report.load(tmp_path / "r.json")


def test_drawing_a_report_runs_no_model(trigrams):
    report = compare(["general generous"], ["porter"], metrics="irs", encoder=trigrams)
    asked = list(trigrams.seen)
    assert entries(report, "porter", "suspicious")
    assert pickle.loads(pickle.dumps(report)) == report
    assert trigrams.seen == asked


def test_a_normalizer_leaves_the_original_as_it_was():
    original = Original(Corpus(as_texts(["new york cats"], "texts")), normeval_hf.Options())
    before = list(original.lexicon.words), original.counts.tolist()
    for tool in ("porter", lambda text: "newyork big cat"):
        assert Pair(original, Chooser(None, original.options).pipeline(tool)).forms.count.sum() == 3
    assert (original.lexicon.words, original.counts.tolist()) == before


def test_search_decides_over_classification_unless_it_could_not_run(sample):
    texts, stems, labels = (column[:60] for column in sample)
    given = {"labels": labels, "queries": texts[:30], "relevant": range(30), "repeats": 1}
    for tool, task in (("porter", "retrieval"), (stems, "mpd")):
        data = compare(texts, {"it": tool}, metrics="mpd,retrieval", **given).to_dict()
        assert data["layout"]["task"] == task
        assert data["results"]["it"]["p_adjusted"] == data["results"]["it"][f"{task}_p_value"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[]", "not a saved report"),
        ('{"format": 4}', "Upgrade"),
        ('{"format": 1}', "damaged"),
        ("{", "not valid JSON"),
    ],
)
def test_other_json_is_refused(tmp_path, content, cause):
    (tmp_path / "r.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        Report.load(tmp_path / "r.json")


def test_a_full_disk_leaves_the_old_file(report, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "r.md").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        report.save(tmp_path / "r.md")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def tags_and_text(page):
    tags, text, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update(
        [tag, *(name for name, _ in attributes)]
    )
    parser.handle_data = text.append
    parser.feed(page)
    return tags, "".join(text)


def test_text_stays_text_in_html_and_markdown(nasty):
    from markdown_it import MarkdownIt

    for page in (
        nasty.render("html"),
        MarkdownIt("commonmark").enable("table").render(nasty.render("markdown")),
    ):
        tags, text = tags_and_text(page)
        assert not tags & {"script", "img", "a", "em", "link", "src", "href"}
        assert NASTY[:-8] in text


def test_text_stays_text_in_a_terminal_and_a_spreadsheet(nasty):
    for output in (nasty.render(lists=True), nasty.render("json"), repr(nasty.diff(NASTY, "[b]"))):
        assert not set(output) & set("\x1b\x9b\u202e")
    assert "[b]" in repr(nasty)
    rows = list(csv.reader(io.StringIO(nasty.render("csv"))))
    assert rows[1][0] == f"'{NASTY}"
    assert float(rows[1][rows[0].index("cr")]) == nasty.results[NASTY]["cr"]


def test_text_stays_text_in_latex(nasty, tmp_path):
    table = nasty.render("latex")
    assert r"\textless{}script\textgreater{}" in table
    assert r"\textbackslash{}input\{x\} 5\% a\_b\textbar{}c {[}red]" in table
    if shutil.which("pdflatex"):
        document = (
            r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
            + f"\n{table}"
            + r"\end{document}"
        )
        (tmp_path / "t.tex").write_text(document, "utf-8")
        subprocess.run(
            ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, check=True, capture_output=True
        )


@pytest.mark.parametrize("output", ["", "x"])
def test_every_format_draws_a_degenerate_result(sample, trigrams, output):
    report = compare(
        sample[0][:30],
        {"flat": lambda text: output},
        labels=sample[2][:30],
        lemmas=sample[1][:30],
        encoder=trigrams,
        folds=2,
    )
    for format in ("table", "html", "markdown", "latex", "csv", "json"):
        assert "flat" in report.render(format)


def test_likely_mistakes_get_a_notice():
    tools = {"idle": "bangla-light", "blank": lambda text: ""}
    notices = " ".join(compare(["my cards"], tools, metrics="cr", protected="crads").notices)
    assert all(
        part in notices for part in ("idle changes no word", "blank leaves no word", "'crads'")
    )


def test_two_queries_prove_nothing():
    report = compare(
        ["the cats", "dogs", "birds"],
        "porter",
        metrics="retrieval",
        queries=["cat", "dog"],
        relevant=[0, 1],
    )
    assert report.results["porter"]["retrieval_p_value"] >= 0.5
    assert report.results["porter"]["verdict"] == "inconclusive"
