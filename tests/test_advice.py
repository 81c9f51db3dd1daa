"""The recommendation on corpora where it is easy to get wrong."""

import random
import re

import numpy as np
import pytest
import pytrec_eval
import Stemmer
import suspicious
from conftest import need, score, words_in
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import cosine_similarity

from normeval_hf import compare, normalize
from normeval_hf.advice.choice import Drawback, choose
from normeval_hf.core.effects import Blind
from normeval_hf.core.messages import Message, Remedy
from normeval_hf.report import assemble


@pytest.fixture
def judged(monkeypatch):
    """By name, the candidates from which the last `compare` made its recommendation."""
    by_name = {}
    recommend = assemble.recommend

    def recording(choice, *more):
        by_name.clear()
        by_name.update({candidate.name: candidate for candidate in choice.candidates})
        return recommend(choice, *more)

    monkeypatch.setattr(assemble, "recommend", recording)
    return by_name


def remedies(report):
    """Each option that the notices name, with the value that they suggest."""
    messages = [notice for notice in report.summary.notices if isinstance(notice, Message)]
    parts = [part for message in messages for part in message.parts]
    return [(part.option, part.value) for part in parts if isinstance(part, Remedy)]


def counted_classifiers(report):
    (record,) = report.summary.methods.records
    return [classifier.key for classifier in record.classifiers if classifier.counts]


def plural_search(queries=40):
    """Each query is a singular, and the one passage that answers it has the plural."""
    nouns = [f"{first}o{last}" for first in "bcdfhjklmp" for last in "bdgmp"][:queries]
    return {
        "corpus": [f"nothing about {noun}s" for noun in nouns],
        "queries": nouns,
        "relevant": range(queries),
        "language": "en",
    }


def test_search_measures_equal_trec_eval():
    draw = np.random.default_rng(0)
    vectors = {f"{kind}{at}": draw.normal(size=8) for kind in "pq" for at in range(600)}
    passages, queries = [f"p{at}" for at in range(600)], [f"q{at}" for at in range(25)]
    relevant = []
    for query in queries:
        near = np.argsort([-vectors[query] @ vectors[one] for one in passages])[:40]
        relevant.append({int(row): int(draw.integers(1, 5)) for row in draw.choice(near, 14)})

    class Retriever:
        def encode(self, texts):
            return [vectors[text] for text in texts]

    given = {"queries": queries, "normalized_queries": queries, "relevant": relevant}
    ours = score("retrieval", passages, passages, retriever=Retriever(), **given)
    cosines = cosine_similarity(*([vectors[one] for one in side] for side in (queries, passages)))
    qrels = {
        q: {f"p{row}": grade for row, grade in own.items()}
        for q, own in zip(queries, relevant, strict=True)
    }
    run = {
        q: dict(zip(passages, own.tolist(), strict=True))
        for q, own in zip(queries, cosines, strict=True)
    }
    names = {"ndcg": "ndcg_cut_10", "map": "map", "recall": "recall_10"}
    theirs = pytrec_eval.RelevanceEvaluator(qrels, set(names.values())).evaluate(run).values()
    for name, key in names.items():
        assert ours[f"retrieval_{name}_original"] == pytest.approx(
            np.mean([one[key] for one in theirs])
        )


def test_cranfield(data, real):
    report = compare(data / "cranfield_beir", "snowball", language="en", metrics="retrieval")
    assert (report.recommendation["decision"], report.results["snowball"]["verdict"]) == (
        "use",
        "helpful",
    )
    assert report.recommendation["normalizer"] == "snowball"
    assert report.recommendation["holds_for"] == "search with BM25"
    named = compare(real("cranfield"), "snowball", metrics="retrieval").results["snowball"]
    assert named == pytest.approx(report.results["snowball"])
    # The reference values are for words that end at every full stop.
    words = re.compile(r"\w+(?:(?:'|(?<=\d)[.,:](?=\d))\w+)*").findall
    result = compare(real("cranfield"), "snowball", metrics="retrieval", tokenizer=words).results[
        "snowball"
    ]
    expected = {
        "original": 0.31659,
        "normalized": 0.33746,
        "mrr_original": 0.48498,
        "map_normalized": 0.27694,
    }
    assert {key: result[f"retrieval_{key}"] for key in expected} == pytest.approx(
        expected, abs=2e-4
    )


def test_a_stemmer_that_finds_every_answer_is_recommended():
    report = compare(normalizers="snowball", metrics="retrieval", **plural_search())
    result, advice = report.results["snowball"], report.recommendation
    assert (result["retrieval_original"], result["retrieval_normalized"]) == (0, 1)
    assert (result["verdict"], advice["decision"]) == ("helpful", "use")
    assert (advice["normalizer"], advice["holds_for"]) == ("snowball", "search with BM25")
    assert repr(report).startswith("Use snowball: expect a gain of about 1.000 in nDCG@10.")


def test_the_default_run_tries_stop_words_where_there_is_a_task(sample):
    texts, _, labels = sample
    search = compare(metrics="retrieval", **plural_search())
    how = {"language": "en", "folds": 2, "repeats": 1}
    classified = compare(texts, labels=labels, metrics="mpd", **how)
    assert list(search.results)[-2:] == ["stopwords+snowball", "truncate:4"]
    assert list(classified.results)[-3:] == ["snowball+repair", "stopwords+snowball", "truncate:4"]
    assert "stopwords+snowball" not in compare(texts, language="en", metrics="cr").results
    without_a_list = compare(metrics="retrieval", **plural_search() | {"language": "eo"})
    assert "snowball" in without_a_list.results
    assert not any("stopwords" in name for name in without_a_list.results)


def test_a_tool_that_erases_a_negator_loses_a_tie(judged):
    stem = Stemmer.Stemmer("english").stemWord
    tools = {
        "careless": lambda word: "" if word == "nothing" else stem(word),
        "careful": lambda word: word if word == "nothing" else stem(word),
    }
    report = compare(normalizers=tools, metrics="retrieval", **plural_search())
    assert report.recommendation["normalizer"] == "careful"
    drawbacks = choose(list(judged.values()), margin=0.01).drawbacks
    assert drawbacks == {judged["careless"]: Drawback.LOSES_WORDS}


def test_the_reason_says_why_an_interval_above_zero_is_not_enough(real):
    tools = ["snowball", "porter", "simplemma", "lower", "nfc", "nfkc"]
    many = compare(real("cranfield"), tools, metrics="retrieval").recommendation
    assert "once corrected for the number of normalizers" in many["reason"]
    small = compare(real("cranfield"), "snowball", metrics="retrieval", margin=0.03).recommendation
    assert "Gains below 0.03" in small["reason"]


def test_the_reason_blames_no_correction_where_there_was_none(real):
    how = {"metrics": "mpd", "test": "wilcoxon", "folds": 5}  # whose p cannot reach 0.05
    report = compare(real("sib200", "bn"), "bangla-light", **how)
    assert report.results["bangla-light"]["mpd_low"] > 0
    assert not re.search("once corrected|Gains below", report.recommendation["reason"])


def test_a_search_report_names_the_word_behind_each_change():
    passages = ["the ships sailed", "a general arrived", "generous generous gift", *["filler"] * 12]
    given = {"queries": ["which ship sank", "which general"], "relevant": [0, 1]}
    lists = compare(passages, "porter", metrics="retrieval", **given).to_dict()["findings"][
        "porter"
    ]["lists"]
    (gained,), (lost,) = lists["gained"]["entries"], lists["lost"]["entries"]
    assert gained["note"] == "0.00 to 1.00; ship now also finds ships"
    assert (lost["words"], lost["example"]["original"]) == (["general"], "which general")


def test_a_classifier_far_behind_is_shown_and_does_not_decide(real):
    corpus = real("bist", "en")
    report = compare(corpus, "snowball", metrics="mpd")
    result = report.results["snowball"]
    assert result["mpd_complement_nb"] > 0.01 > abs(result["mpd"])
    assert result["mpd"] == result["mpd_linear_svm"]
    assert report.recommendation["decision"] != "use"
    assert counted_classifiers(report) == ["linear_svm"]
    named = compare(
        corpus,
        "snowball",
        metrics="mpd",
        classifiers="linear_svm,complement_nb",
        max_rows=2000,
        repeats=1,
    )
    both = named.results["snowball"]
    assert both["mpd"] == pytest.approx((both["mpd_linear_svm"] + both["mpd_complement_nb"]) / 2)
    assert named.summary.methods.records[0].sampling.drawn == 2000
    assert remedies(named) == [("curve", True)]


def test_the_tool_that_keeps_negation_wins_a_tie(real):
    need("banlemma")
    report = compare(real("sib200", "bn"), ["banlemma", "bangla-light"], metrics="anld,mpd")
    assert report.recommendation["normalizer"] == "bangla-light"


def test_near_copies_change_nothing(real):
    texts, labels = (real("sib200", "en")[column][:] for column in ("text", "label"))
    plain, copied = (
        compare(rows, "snowball", labels=own, language="en", metrics="mpd", repeats=2).results[
            "snowball"
        ]
        for rows, own in ((texts, labels), (texts + [f"RT {t}" for t in texts], labels * 2))
    )
    assert copied["mpd_original"] == pytest.approx(plain["mpd_original"], abs=0.03)
    assert copied["mpd"] == pytest.approx(plain["mpd"], abs=0.015)


def test_near_duplicates_share_a_fold_as_if_all_pairs_were_compared(real):
    corpus = real("banking77").select(range(2500))
    texts, labels = corpus["text"][:], corpus["label"][:]
    result = score("mpd", texts, texts, labels=labels, classifiers="nb", repeats=1, details=True)
    folds = np.array(result["mpd_details"]["folds"][0])
    close = np.argwhere(
        np.triu(cosine_similarity(TfidfVectorizer(analyzer=words_in).fit_transform(texts)), 1)
        > 0.905
    )
    assert len(close) > 100
    assert (folds[close[:, 0]] == folds[close[:, 1]]).mean() > 0.99


@pytest.mark.parametrize("case", ["shuffled", "rare"])
def test_classifiers_that_learned_nothing_decide_nothing(real, judged, case):
    texts, labels = (real("sib200", "en")[column][:] for column in ("text", "label"))
    if case == "rare":
        rare = [text for text, label in zip(texts, labels, strict=True) if label == 5][:20]
        texts = rare + [text for text, label in zip(texts, labels, strict=True) if label != 5]
        labels = [row < 20 for row in range(len(texts))]
    else:
        random.Random(0).shuffle(labels)
    advice = compare(texts, "porter", labels=labels, metrics="mpd", repeats=2).recommendation
    assert (advice["decision"], advice["certainty"]) == ("undecided", None)
    assert judged["porter"].effect.blind is Blind.AT_CHANCE


def test_shuffled_labels_decide_nothing(sample, judged):
    texts, _, labels = sample
    how = {"metrics": "mpd", "folds": 5, "repeats": 1}
    shuffled = random.Random(0).sample(labels, len(labels))
    advice = compare(texts, "porter", labels=shuffled, **how).recommendation
    assert (advice["decision"], advice["certainty"]) == ("undecided", None)
    assert judged["porter"].effect.blind is Blind.AT_CHANCE
    # A model that is at chance on one side alone has shown a change.
    compare(texts, {"flat": lambda text: "x"}, labels=labels, **how)
    assert (judged["flat"].effect.blind, judged["flat"].verdict) == (None, "harmful")


def test_a_model_that_always_gives_the_commonest_label_decides_nothing(judged):
    texts = [f"cats {row}" for row in range(400)]
    labels = ["rare"] * 20 + ["common"] * 380
    how = {"model": lambda batch: ["common"] * len(batch), "scoring": "accuracy", "metrics": "mpd"}
    result = compare(texts, "porter", labels=labels, **how).results["porter"]
    assert (result["mpd_original"], result["verdict"]) == (0.95, "inconclusive")
    assert judged["porter"].effect.blind is Blind.AT_CHANCE


def test_a_change_that_the_tokenizer_hides_is_not_measurable(sample, judged):
    how = {"labels": sample[2], "metrics": "cr,mpd", "repeats": 1, "language": "en"}
    report = compare(sample[0], "lower", **how)
    assert (report.results["lower"]["verdict"], report.recommendation["decision"]) == (
        "inconclusive",
        "undecided",
    )
    assert judged["lower"].effect.blind is Blind.SPELLING
    assert remedies(report) == [("tokenizer", "exact")]
    exact = compare(sample[0], "lower", tokenizer="exact", **how)
    assert exact.results["lower"]["cr"] > 1
    assert judged["lower"].effect.blind is None
    assert remedies(exact) == []
    assert "measurable" not in repr(exact)


def test_reversed_words_are_not_called_a_change_of_spelling(sample, judged):
    def backwards(text):
        return " ".join(reversed(text.split()))

    how = {"labels": sample[2][:60], "metrics": "mpd", "folds": 2, "repeats": 1}
    report = compare(sample[0][:60], {"it": backwards}, **how)
    assert report.results["it"]["verdict"] == "inconclusive"
    assert judged["it"].effect.blind is Blind.WORD_ORDER
    assert "punctuation" not in repr(report)


def test_a_handful_of_rows_proves_nothing():
    texts = [
        f"{kind} {word}{at}s" for at, word in enumerate("abcdefghij") for kind in ("yes", "no")
    ]
    for tool in ("porter", lambda text: "x"):
        result = compare(texts, {"it": tool}, labels=[0, 1] * 10, metrics="mpd").results["it"]
        assert result["mpd_p_value"] > 0
        assert result["mpd_high"] - result["mpd_low"] > 0.1
        assert result["verdict"] != "neutral"


def test_a_treebank_names_the_most_accurate_and_shows_the_unchanged_text(real):
    report = compare(real("ud_english_ewt"), ["porter", "simplemma"], metrics="paice")
    reason, results = report.recommendation["reason"], report.results
    assert "simplemma is the most accurate" in reason
    assert results["porter"]["paice_accuracy"] < results["none"]["paice_accuracy"]
    assert re.search(r"unchanged text has more exact lemmas .* than porter", reason)
    for key in ("paice_f1", "paice_accuracy"):
        low, value, high = (results["simplemma"][key + end] for end in ("_low", "", "_high"))
        assert value - 0.1 < low < value < high < value + 0.1
    table = report.to_dict()["pairwise"][0]
    assert table["rows"][0]["change"] == pytest.approx(
        results["simplemma"]["paice_f1"] - results["porter"]["paice_f1"]
    )
    assert table["rows"][0]["p_adjusted"] < 0.01


def test_gold_lemmas_name_the_most_accurate_tool_and_show_the_unchanged_text():
    nouns = plural_search()["queries"]
    words = [noun + ending for noun in nouns for ending in ("", "s")]
    lemmas = [noun for noun in nouns for _ in range(2)]
    tools = {"rough": lambda word: word[:2], "right": lambda word: word.removesuffix("s")}
    report = compare(words, tools, lemmas=lemmas, metrics="paice")
    results, reason = report.results, report.recommendation["reason"]
    accuracies = {name: result["paice_accuracy"] for name, result in results.items()}
    assert accuracies == {"rough": 0, "right": 1, "none": 0.5}
    # `rough` makes groups of ten words. Of a group's 45 pairs, 5 are a noun and its plural.
    rough_f1 = 2 * 5 / (45 + 5)
    assert (results["rough"]["paice_f1"], results["right"]["paice_f1"]) == (
        pytest.approx(rough_f1),
        1,
    )
    difference = report.summary.pairwise[0].rows[0]
    assert (difference.normalizer, difference.against) == ("right", "rough")
    assert difference.change == pytest.approx(1 - rough_f1)
    assert difference.low < difference.change < difference.high
    assert difference.p_adjusted < 0.01
    assert "right is the most accurate" in reason
    assert "The unchanged text has more exact lemmas (50%) than rough." in reason


def test_an_option_without_effect_is_named(sample):
    search = {"queries": sample[0][:30], "relevant": range(30), "metrics": "retrieval"}
    report = compare(sample[0], "porter", representation="embeddings", **search)
    assert remedies(report) == [("representation", None)]
    fitted = LogisticRegression().fit([[0], [1]], [0, 1])
    how = {
        "labels": sample[2],
        "metrics": "mpd",
        "repeats": 1,
        "classifiers": [fitted],
        "epochs": 2,
    }
    report = compare(sample[0], "porter", ablate=True, beta=2, **how)
    assert remedies(report) == [("beta", None), ("epochs", None), ("ablate", None)]
    assert "beta has no effect" in " ".join(report.notices)
    assert "trained afresh" in " ".join(report.notices)
    with pytest.warns(UserWarning, match="protected has no effect.*keep:PATH"):
        normalize(["aspirins"], "porter", protected="aspirins")


def test_most_suspicious_merges_are_wrong_by_gold_lemmas(data):
    for entries in suspicious.judged(
        "ud_english_ewt", "en", "cr", ["snowball", "simplemma"]
    ).values():
        assert sum(wrong for _, wrong in entries) >= 0.6 * len(entries) > 3


def test_inflections_are_not_suspicious_and_words_that_only_look_inflected_are():
    texts = ["homes home ঘরে ঘর বাজার বাজে অধিকার অধিক"]
    forms = {"homes": "home", "ঘরে": "ঘর", "বাজার": "বাজ", "বাজে": "বাজ", "অধিকার": "অধিক"}
    report = compare(texts, {"it": lambda word: forms.get(word, word)}, metrics="cr")
    entries = report.to_dict()["findings"]["it"]["lists"]["suspicious"]["entries"]
    assert {entry["form"] for entry in entries} == {"বাজ", "অধিক"}
