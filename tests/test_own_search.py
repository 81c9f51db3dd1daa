"""Generated queries, and the user's own engine."""

import random
import runpy

import numpy as np
import pytest
import pytrec_eval
from conftest import ROOT, score

from normeval_hf import InputError, Report, compare, normalize
from normeval_hf.metrics.retrieval import generated

EXAMPLE = ROOT / "examples" / "search_sqlite.py"
SEARCH = {"language": "en", "metrics": "retrieval"}


def made_up(rows=60):
    """Each row has a verb of its own, with another ending in each sentence."""
    draw = random.Random(0)
    filler = [f"w{number}" for number in range(30)]
    texts = []
    for _ in range(rows):
        root = "".join(draw.choices("bdfgkmnprt", k=2)) + "a" + draw.choice(["rk", "mp", "nk"])
        root = draw.choice(["ko", "mi", "tu"]) + root
        sentences = [[*draw.sample(filler, 5), root + ending] for ending in ("ed", "ing", "s")]
        texts.append(" ".join(f"{' '.join(words)}." for words in sentences))
    return texts


TEXTS = made_up()


def asked(texts, **options):
    """The passages and queries that an engine gets for the original text."""
    calls = []

    def engine(passages, queries):
        calls.append((passages, queries))
        return [[] for _ in queries]

    compare(texts, "porter", retriever=engine, **SEARCH, **options)
    return calls[0]


def test_a_corpus_without_labels_gets_a_likely_answer(trigrams, tmp_path):
    report = compare(TEXTS, language="en", encoder=trigrams)
    advice = report.recommendation
    assert (advice["decision"], advice["certainty"]) == ("use", "likely")
    assert report.results[advice["normalizer"]]["verdict"] == "helpful"
    assert "on generated queries" in advice["action"]
    assert "stopwords+snowball" in report.results
    report.save(tmp_path / "r.json")
    assert Report.load(tmp_path / "r.json") == report
    report.save_paper(tmp_path / "paper")
    assert "We generated 60 queries" in (tmp_path / "paper" / "methods.tex").read_text()


def test_a_query_is_a_sentence_that_left_its_row():
    passages, queries = asked(TEXTS)
    rows = {frozenset(text.rstrip(".").split(". ")) for text in TEXTS}
    for passage, query in zip(passages, queries, strict=True):
        assert query not in passage
        assert frozenset(f"{passage} {query}".rstrip(".").split(". ")) in rows
    assert asked(TEXTS[::-1]) == (passages, queries)
    assert asked(TEXTS, seed=1) != (passages, queries)


def test_no_copy_of_a_query_stays_among_the_passages():
    near_copies = [f"RT {text}" for text in TEXTS]
    footer = "Sent from my phone with its small keys."
    with_titles = [f"{text.partition('. ')[0]}. {text} {footer}" for text in made_up(90)[60:]]
    passages, queries = asked(TEXTS + TEXTS + near_copies + with_titles)
    assert len(passages) == len(queries) == 90
    whole = " ".join(passages)
    assert not any(query.removeprefix("RT ") in whole for query in queries)


def test_the_sample_is_bounded(monkeypatch):
    monkeypatch.setattr(generated, "MOST_ROWS", 50)
    monkeypatch.setattr(generated, "MOST_QUERIES", 30)
    assert list(map(len, asked(TEXTS))) == [50, 30]
    monkeypatch.setattr(generated, "MOST_CHARACTERS", 45 * min(map(len, TEXTS)))
    assert 40 <= len(asked(TEXTS)[0]) <= 45


@pytest.mark.parametrize("steps", ["porter", "punctuation+porter+keep-original"])
def test_ready_made_text_and_the_module_score_as_the_tool(steps):
    output = normalize(TEXTS, steps, language="en")
    results = compare(TEXTS, {"tool": steps, "ready": output}, **SEARCH).results
    with pytest.warns(UserWarning, match="60 were generated"):
        of_module = score("retrieval", TEXTS, output)
    expected = pytest.approx(results["tool"]["retrieval"], abs=0.02)
    assert of_module["retrieval"] == results["ready"]["retrieval"] == expected


def test_short_rows_get_one_sentence_and_labels_come_first(sample, trigrams):
    report = compare(sample[0], "porter", encoder=trigrams)
    assert report.recommendation["decision"] == "undecided"
    assert sum("bring labels, queries, or rows of two" in notice for notice in report.notices) == 1
    labels = {"labels": [0, 1] * 30, "repeats": 1, "encoder": trigrams}
    assert "retrieval" not in compare(TEXTS, "porter", **labels).results["porter"]
    both = compare(TEXTS, "porter", metrics="mpd,retrieval", **labels)
    assert "retrieval" in both.results["porter"]
    assert both.summary.layout.task == "mpd"


PASSAGES = ["running shoes", "sleeping cats", "আমরা বই পড়ি", "বাই আমি পড়া", "old shoes"]
JUDGED = {"queries": ['run "shoe" OR', "cat", "বই"], "relevant": [{0: 2, 4: 1}, 1, 2]}


def test_sqlite_runs_from_the_command(tmp_path, report_of):
    rows = ["text\tqueries", "running shoes\trun", "sleeping cats\tcat", "old maps\told"]
    (tmp_path / "a.tsv").write_text("\n".join(rows))
    retriever = f"--retriever=python:{EXAMPLE}:search"
    report = report_of(tmp_path / "a.tsv", "-n", "porter", "--metrics=retrieval", retriever)
    result = report["results"]["porter"]
    assert (result["retrieval_original"], result["retrieval_normalized"]) == (1 / 3, 1)
    assert report["recommendation"]["holds_for"] == "the search engine of your function search()"
    search = runpy.run_path(str(EXAMPLE))["search"]
    assert search(PASSAGES, [*JUDGED["queries"], "", "?"]) == [[], [], [2], [], []]


def test_rankings_score_as_in_trec_eval():
    rankings = np.array([[4, 3, 0], [0, 2, 3], [1, 2, 0]])
    result = score(
        "retrieval", PASSAGES, PASSAGES, **JUDGED,
        normalized_queries=JUDGED["queries"], retriever=lambda passages, queries: rankings,
    )  # fmt: skip
    qrels = {"0": {"0": 2, "4": 1}, "1": {"1": 1}, "2": {"2": 1}}
    run = {
        str(query): {str(passage): -float(rank) for rank, passage in enumerate(ranking)}
        for query, ranking in enumerate(rankings)
    }
    names = {"ndcg": "ndcg_cut_10", "map": "map", "mrr": "recip_rank", "recall": "recall_10"}
    theirs = pytrec_eval.RelevanceEvaluator(qrels, set(names.values())).evaluate(run)
    for ours, name in names.items():
        expected = np.mean([scores[name] for scores in theirs.values()])
        assert result[f"retrieval_{ours}_original"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ([[0], [1]], r"2 rankings for 3 queries.*query 3 \('বই'\)"),
        ([[0], [5], []], r"query 2 \('cat'\) has passage 5, and the passages are 0 to 4"),
        ([[0], [-1], []], "query 2 .* has passage -1"),
        ([[0], [1, 2, 1], []], "query 2 .* has passage 1 twice"),
        ([[0], [(1, 0.5)], []], "query 2 .* not a passage's number"),
        ([[0], 1, []], "query 2 .* must be a list"),
        (None, "retriever failed: its answer must be a list"),
    ],
)
def test_a_bad_ranking_names_its_query(answer, cause):
    with pytest.raises(InputError, match=cause):
        compare(PASSAGES, "none", retriever=lambda *_: answer, metrics="retrieval", **JUDGED)


@pytest.mark.parametrize("ranking", [[], list(range(10))])
def test_an_engine_that_finds_nothing_gives_no_advice(ranking):
    report = compare(
        made_up(120), "porter", retriever=lambda _, queries: [ranking] * len(queries), **SEARCH
    )
    assert report.recommendation["decision"] == "undecided"
    assert "no more often than chance" in report.recommendation["reason"]
