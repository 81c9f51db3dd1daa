import json
import math
import random
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
import pytest
from conftest import need, score
from nltk.metrics.paice import Paice
from scipy import stats

import normeval_hf
from normeval_hf import InputError, compare


def nltk_values(words, lemmas, forms):
    by_lemma, by_form = defaultdict(list), defaultdict(list)
    for word, lemma, form in zip(words, lemmas, forms, strict=True):
        by_lemma[lemma].append(word)
        by_form[form].append(word)
    theirs = Paice(by_lemma, by_form)
    return {
        "paice": theirs.errt,
        "paice_ui": theirs.ui,
        "paice_oi": theirs.oi,
        "paice_sw": theirs.sw,
    }


@pytest.mark.parametrize("normalizer", ["porter", "truncate:4", "truncate:1", "simplemma", None])
def test_paice_equals_nltk(sample, normalizer):
    words = sorted({word for text in sample[0] for word in text.lower().split() if word.isalpha()})
    lemmas, forms = (
        [w.lower() for w in normeval_hf.normalize(words, tool, language="en")]
        for tool in ("simplemma", normalizer)
    )
    result, expected = (
        score("paice", words, forms, lemmas=lemmas),
        nltk_values(words, lemmas, forms),
    )
    assert {key: result[key] for key in expected} == pytest.approx(expected, nan_ok=True)
    assert result["paice_accuracy"] == pytest.approx(np.mean(np.equal(lemmas, forms)))


def test_paice_on_random_vocabularies():
    draw = random.Random(0)
    for _ in range(40):
        words = sorted({"".join(draw.choices("abc", k=draw.randint(2, 5))) for _ in range(25)})
        lemmas, forms = ([word[: draw.randint(1, 3)] for word in words] for _ in "lf")
        result, expected = (
            score("paice", words, forms, lemmas=lemmas),
            nltk_values(words, lemmas, forms),
        )
        assert {key: result[key] for key in expected} == pytest.approx(expected, nan_ok=True)
        gold, merged = (
            {(a, b) for a, b in combinations(range(len(words)), 2) if keys[a] == keys[b]}
            for keys in (lemmas, forms)
        )
        assert result["paice_precision"] == pytest.approx(len(gold & merged) / len(merged))
        assert result["paice_recall"] == pytest.approx(len(gold & merged) / len(gold))


def test_a_word_with_two_lemmas_takes_the_more_frequent():
    result = score(
        "paice", ["saw", "saw", "saw", "sees"], ["see"] * 4, lemmas=["see", "see", "saw", "see"]
    )
    assert (result["paice_f1"], result["paice_accuracy"]) == (1, 3 / 4)


def test_bangla_light_beats_bnltk_and_truncation(real):
    need("bnltk")
    rivals = ["bnltk", *(f"truncate:{length}" for length in range(1, 7))]
    results = normeval_hf.compare(
        real("ud_bengali_bru"), ["bangla-light", *rivals], metrics="paice"
    ).results
    assert results["bangla-light"]["paice_f1"] > max(results[name]["paice_f1"] for name in rivals)


def test_the_report_lists_over_and_under_stemmed_groups(tmp_path, report_of):
    rows = [
        ("universe", "universe"),
        ("university", "university"),
        ("went", "go"),
        ("goes", "go"),
        ("going", "go"),
    ]
    lines = [f"{at}\t{word}\t{lemma}" + "\t_" * 7 for at, (word, lemma) in enumerate(rows, 1)]
    (tmp_path / "gold.conllu").write_text(
        "\n".join(["# text = x", "1-2\tignored" + "\t_" * 8, *lines])
    )
    lists = report_of(tmp_path / "gold.conllu", "-n", "porter", "--metrics", "paice")["findings"][
        "porter"
    ]["lists"]
    assert lists["overstemmed"]["entries"][0]["words"] == ["universe", "university"]
    assert lists["understemmed"]["entries"][0]["words"] == ["goes", "going", "went"]


def plain_ranks(passages, query, relevant):
    """Lucene's BM25, written out; a relevant passage loses every tie."""
    documents = [Counter(passage.split()) for passage in passages]
    mean = np.mean([document.total() for document in documents])

    def bm25(document):
        total = 0
        for word in query.split():
            having = sum(word in other for other in documents)
            idf = math.log(1 + (len(documents) - having + 0.5) / (having + 0.5))
            total += (
                idf
                * document[word]
                / (document[word] + 0.9 * (0.6 + 0.4 * document.total() / mean))
            )
        return round(total, 9)

    order = sorted(range(len(passages)), key=lambda at: (-bm25(documents[at]), at in relevant))
    return [rank for rank, at in enumerate(order[:10], 1) if at in relevant]


def test_retrieval_equals_a_plain_bm25():
    draw = random.Random(0)
    words = [f"{a}{b}" for a in "pqrstu" for b in "xyz"]
    passages, queries = (
        [" ".join(draw.choices(words, k=draw.randint(1, most))) for _ in range(30)]
        for most in (9, 3)
    )
    relevant = [[at, draw.randrange(at, 30)] for at in range(30)]
    cut = normeval_hf.normalize(passages + queries, "truncate:1")
    result = score(
        "retrieval",
        passages,
        cut[:30],
        queries=queries,
        normalized_queries=cut[30:],
        relevant=relevant,
    )
    mrr = {}
    for side, (texts, asked) in {
        "original": (passages, queries),
        "normalized": (cut[:30], cut[30:]),
    }.items():
        ranks = [plain_ranks(texts, query, own) for query, own in zip(asked, relevant, strict=True)]
        sizes = [len(set(own)) for own in relevant]
        mrr[side] = [1 / own[0] if own else 0 for own in ranks]
        ndcg = [
            sum(1 / math.log2(r + 1) for r in own) / sum(1 / math.log2(r + 2) for r in range(n))
            for own, n in zip(ranks, sizes, strict=True)
        ]
        assert result[f"retrieval_mrr_{side}"] == pytest.approx(np.mean(mrr[side]))
        assert result[f"retrieval_ndcg_{side}"] == pytest.approx(np.mean(ndcg))
        assert result[f"retrieval_recall_{side}"] == pytest.approx(
            np.mean([len(own) / n for own, n in zip(ranks, sizes, strict=True)])
        )
    assert result["retrieval_mrr_p_value"] == pytest.approx(stats.ttest_rel(*mrr.values()).pvalue)
    # More queries on the same passages are no new evidence.
    tripled = score(
        "retrieval",
        passages,
        cut[:30],
        queries=queries * 3,
        normalized_queries=cut[30:] * 3,
        relevant=relevant * 3,
    )
    assert tripled["retrieval_mrr_p_value"] == pytest.approx(result["retrieval_mrr_p_value"])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"relevant": [0, 5]}, "row 2 .* outside"),
        ({"relevant": [[0], []]}, "row 2"),
        ({"relevant": [0, 0]}, "two different passages"),
        ({"normalized_queries": None}, "normalized_queries"),
    ],
)
def test_retrieval_refusals(given, cause):
    inputs = {"queries": ["a", "b"], "normalized_queries": ["a", "b"], "relevant": [0, 1]} | given
    with pytest.raises(InputError, match=cause):
        score("retrieval", ["a", "b"], ["a", "b"], **inputs)


class WordCounts:
    """A dense retriever under which equal texts tie."""

    def encode(self, texts):
        return [[text.split().count(word) for word in ("red", "cats", "dogs")] for text in texts]


@pytest.mark.parametrize("retriever", ["bm25", WordCounts()])
def test_a_relevant_passage_loses_every_tie(retriever):
    # Each query's answer has a copy: one that no query judges, and one that another query does.
    passages = ["cats", "cats", "dogs", "dogs"]
    given = {"queries": ["cats", "dogs", "dogs"], "relevant": [0, 2, 3], "measure": "mrr"}
    report = compare(passages, "none", metrics="retrieval", retriever=retriever, **given)
    assert report.results["none"]["retrieval_original"] == 1 / 2


@pytest.mark.parametrize("retriever", ["bm25", WordCounts()])
def test_a_query_that_is_also_a_passage_is_no_rival_to_its_answer(retriever, tmp_path):
    def lines(**texts):
        return "\n".join(json.dumps({"_id": name, "text": text}) for name, text in texts.items())

    (tmp_path / "corpus.jsonl").write_text(lines(q1="red cats", a="cats", b="dogs"))
    (tmp_path / "queries.jsonl").write_text(lines(q1="red cats", q2="dogs"))
    (tmp_path / "qrels.txt").write_text("q1 0 a 1\nq2 0 b 1\n")
    report = compare(tmp_path, "none", metrics="retrieval", retriever=retriever, measure="mrr")
    assert report.results["none"]["retrieval_original"] == 1


def test_of_two_relevant_passages_that_tie_the_lower_grade_comes_first():
    given = {"queries": ["cats", "dogs"], "relevant": [{0: 3, 1: 1}, {2: 1, 3: 3}]}
    report = compare(["cats", "cats", "dogs", "dogs"], "none", metrics="retrieval", **given)
    expected = (1 + 3 / math.log2(3)) / (3 + 1 / math.log2(3))
    assert report.results["none"]["retrieval_original"] == pytest.approx(expected)


@pytest.mark.parametrize(("similarity", "mrr"), [("cosine", 1), ("dot", 1 / 2)])
def test_dense_search_ranks_by_the_models_own_similarity(similarity, mrr):
    retriever = WordCounts()
    retriever.similarity_fn_name = similarity
    passages = ["cats", "dogs", "cats cats dogs dogs"]
    given = {"queries": ["cats", "dogs"], "relevant": [0, 1], "measure": "mrr"}
    report = compare(passages, "none", metrics="retrieval", retriever=retriever, **given)
    assert report.results["none"]["retrieval_original"] == mrr
    assert report.summary.methods.records[0].retriever.similarity == similarity


def test_xquad(data, report_of):
    report = report_of(
        "xquad",
        "--data-dir",
        data / "xquad",
        "-n",
        "snowball",
        "--measure",
        "mrr",
        "--metrics",
        "retrieval",
    )
    result = report["results"]["snowball"]
    assert (result["retrieval_mrr_original"], result["retrieval_mrr_normalized"]) == pytest.approx(
        (0.946, 0.957), abs=1e-3
    )
    assert (result["verdict"], report["recommendation"]["normalizer"]) == ("helpful", "snowball")


def test_a_beir_folder(tmp_path, report_of, command):
    def lines(texts):
        return "\n".join(
            json.dumps({"_id": f"00{at}", "title": "", "text": text})
            for at, text in enumerate(texts)
        )

    (tmp_path / "qrels").mkdir()
    (tmp_path / "corpus.jsonl").write_text(
        lines(["running shoes", "sleeping cats", *["filler"] * 12])
    )
    (tmp_path / "queries.jsonl").write_text(lines(["run", "cat", "never judged"]))
    (tmp_path / "qrels/test.tsv").write_text(
        "query-id\tcorpus-id\tscore\n000\t000\t1\n001\t001\t2\n001\t000\t0\n"
    )
    report = report_of(tmp_path, "-n", "porter", "--metrics", "retrieval")
    assert (report["corpus"]["queries"], report["results"]["porter"]["retrieval"]) == (2, 1)
    assert "no qrels/dev.tsv" in command("compare", tmp_path, "-n", "porter", "--split", "dev")[2]
