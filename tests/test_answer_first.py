"""The answer comes first in every format, and the terminal's next step can be typed as it is."""

import re
import shlex
from pathlib import Path

import pytest
from test_advice import plural_search

import normeval_hf
from normeval_hf import Report, compare
from normeval_hf.cli import main

SCREEN = 45  # lines


@pytest.fixture(scope="module")
def report():
    tools = {"careless": lambda word: "" if word == "not" else word}
    tools |= {name: name for name in ("snowball", "porter", "stopwords+snowball", "truncate:4")}
    corpus = normeval_hf.load_corpus("sample", "en")
    texts = [f"{text} Or not." for text in corpus["text"]]
    how = {"labels": corpus["label"], "language": "en", "metrics": "cr,anld,mpd", "repeats": 1}
    return compare(texts, tools, **how)


@pytest.fixture
def topics(tmp_path, monkeypatch):
    """A file in which only a stemmer can link a row to another of its class."""
    monkeypatch.chdir(tmp_path)
    stems = [f"{first}a{last}k" for first in "bcdfhjlmpt" for last in "lnr"]
    rows = [
        f"{stem}{ending},class {number % 2}"
        for number, stem in enumerate(stems)
        for ending in ("", "s", "ed", "ing")
    ]
    path = Path("my rows; $(x).csv")
    path.write_text("\n".join(["text,label", *rows]))
    return ["compare", str(path), "--language", "en", "-n", "it's=snowball", "--metrics", "mpd"]


def lines_to_type(printed):
    step = re.search(r"^Next.*\n((?:  .*\n)+)", printed, re.MULTILINE)
    return [line.strip() for line in step[1].splitlines()]


def test_every_format_opens_with_the_action(report):
    action = report.recommendation["action"]
    assert " ".join(repr(report).split()).startswith(report.recommendation["reason"])
    assert report.render("markdown").replace("\\", "").startswith(f"# {action}\n")
    body = report.render("html").rpartition("</style>")[2]
    assert re.sub("<[^>]+>", "", body).strip().startswith(action)


def test_the_terminal_shows_one_screen_and_the_rest_on_request(report):
    screen, full = repr(report), report.render(full=True)
    assert len(screen.splitlines()) <= SCREEN
    assert "careless: lost negation, such as not → (erased)" in screen
    for part in ("Classification: ", "\nText\n"):
        assert part in screen
        assert part in full
    for part in ("Pair by pair", "Signature:", "What porter did", "smaller vocabulary"):
        assert part not in screen
        assert part in full


def test_the_next_steps_lead_from_a_file_to_a_model(topics, capsys):
    assert main(topics) == 0
    (saving,) = lines_to_type(capsys.readouterr().out)
    assert main(shlex.split(saving)[1:]) == 0
    in_python, taking = lines_to_type(capsys.readouterr().out)

    given = {"normeval_hf": normeval_hf, "texts": ["balks", "bank"], "labels": ["a", "b"]}
    assert list(eval(in_python, given).predict(["balking", "banked"])) == ["a", "b"]
    assert main(shlex.split(taking)[1:]) == 0
    assert normeval_hf.Normalizer.load("normalizer.json").transform(["balked"]) == ["balk"]


def test_the_suggested_command_replaces_no_earlier_report(topics, capsys):
    Path("report.json").write_text("mine")
    main(topics)
    (saving,) = lines_to_type(capsys.readouterr().out)
    assert saving.endswith("-o report-2.json")


def test_a_search_report_leads_to_its_normalizer(tmp_path, capsys):
    report = compare(normalizers="snowball", metrics="retrieval", **plural_search())
    (call,) = lines_to_type(repr(report))
    assert eval(call, {"report": report, "texts": ["cats"]}) == ["cat"]
    report.save(tmp_path / "search.json")
    main(["show", str(tmp_path / "search.json")])
    assert [line.split()[1] for line in lines_to_type(capsys.readouterr().out)] == ["show", "apply"]


def test_an_older_report_keeps_its_advice_and_gets_a_certainty():
    old = Report.load(Path(__file__).parent / "saved" / "report-format-1.json")
    advice = old.recommendation
    assert advice["certainty"] == (None if advice["decision"] == "undecided" else "shown")
    assert advice["reason"] in " ".join(repr(old).split())
