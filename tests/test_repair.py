"""`repair` and the costly merges: what the G-test finds, and from which rows."""

import random
import re
from collections import Counter, defaultdict

import numpy as np
import pytest
import Stemmer
from conftest import words_in
from scipy.stats import chi2_contingency
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.naive_bayes import ComplementNB
from sklearn.pipeline import make_pipeline

from normeval_hf import Normalizer, compare
from normeval_hf.normalizers.g_test import Cells, g_statistics

MPD = {"metrics": "mpd", "classifiers": "complement_nb", "repeats": 1}
STEMS = [f"{first}o{last}" for first in "bcdfhjklmp" for last in "bdgmp"]


def singular(word):
    return word.removesuffix("s")


def singular_in_text(text):
    return re.sub(r"(?<=\w\w)s\b", "", text)


def g_test(table):
    return chi2_contingency(table, correction=False, lambda_="log-likelihood")


@pytest.fixture(params=["made up", "banking77"])
def labelled(request):
    """Texts and labels in which some forms of a stem lean to different labels."""
    if request.param == "banking77":
        rows = request.getfixturevalue("real")("banking77")[:1500]
        return np.array(rows["text"], object), np.array(rows["label"])
    draw = random.Random(0)
    words = [stem + ending for stem in STEMS for ending in ("", "s", "ing")]
    weights = [[draw.choice([1, 1, 1, 8]) for _ in words] for _ in range(3)]
    labels = [row % 3 for row in range(600)]
    texts = [" ".join(draw.choices(words, weights[label], k=4)) for label in labels]
    return np.array(texts, object), np.array(labels)


def test_g_of_many_tables_at_once_is_scipys():
    tables = [[[10, 0], [3, 7]], [[1, 2, 3], [0, 5, 1], [4, 4, 0]], [[2, 4], [1, 2]]]
    cells = [
        (number, 3 * number + row, 3 * number + column, count)
        for number, table in enumerate(tables)
        for (row, column), count in np.ndenumerate(table)
        if count
    ]
    expected = [g_test(table).statistic for table in tables]
    with_an_empty_table = g_statistics(Cells(*np.array(cells).T), len(tables) + 1)
    assert with_an_empty_table == pytest.approx([*expected, 0])


def test_repair_keeps_what_a_g_test_tells_apart(labelled):
    texts, labels = labelled
    stem = Stemmer.Stemmer("english").stemWord
    rows = [tuple(sorted(words_in(text))) for text in texts]
    groups = defaultdict(lambda: defaultdict(Counter))
    for words, label in set(zip(rows, labels, strict=True)):
        for word in set(words):
            groups[stem(word)][word][label] += 1

    def differs(word, group):
        total = sum(group.values(), Counter())
        if len(group) < 2 or len(total) < 2:
            return False
        of_word = [group[word][label] for label in total]
        of_rest = [total[label] - group[word][label] for label in total]
        return g_test([of_word, of_rest]).pvalue < 0.01

    expected = set()
    for form, group in groups.items():
        expected |= {word for word in group if word != form and differs(word, group)}
        rest = {word: counts for word, counts in group.items() if word not in expected}
        if form in rest and stem(form) == form and differs(form, rest):
            expected |= rest.keys() - {form}
    step = Normalizer("snowball+repair", language="en").fit(texts, labels)
    assert set(step.kept) == expected != set()
    assert step.transform([f"{step.kept[0]} unicorns"]) == [f"{step.kept[0]} unicorn"]


def test_an_erased_word_is_set_against_all_other_rows():
    texts = [f"the {word} n{number}" for word in ("very", "fine") for number in range(6)]
    labels = ["strong"] * 6 + ["plain"] * 6
    step = Normalizer("stopwords+repair", language="en").fit(texts, labels)
    assert step.kept == ["very"]


def test_a_merge_is_costly_only_if_its_words_have_different_labels():
    rows = [("new", "a"), ("news", "b"), ("cat", "a"), ("cat", "b"), ("cats", "a"), ("cats", "b")]
    texts = [f"{word} n{number}" for word, _ in rows for number in range(12)]
    labels = [label for _, label in rows for _ in range(12)]
    findings = compare(texts, {"it": singular}, labels=labels, metrics="cr").to_dict()["findings"]
    (entry,) = findings["it"]["lists"]["costly"]["entries"]
    assert sorted(entry["words"]) == ["new", "news"]


@pytest.mark.parametrize("first", ["porter", singular_in_text])
def test_each_fold_scores_as_scikit_learns_pipeline_does(labelled, first):
    texts, labels = labelled
    tools = {"it": Normalizer(first, "repair")}
    report = compare(texts, tools, labels=labels, folds=3, details=True, **MPD)
    details = report.results["it"]["mpd_details"]
    expected = []
    for fold in range(3):
        test = np.array(details["folds"][0]) == fold
        model = make_pipeline(
            Normalizer(first, "repair"), TfidfVectorizer(analyzer=words_in), ComplementNB()
        )
        predicted = model.fit(texts[~test], labels[~test]).predict(texts[test])
        expected.append(f1_score(labels[test], predicted, average="macro"))
    scores = details["classifiers"]["complement_nb"]["normalized"]["f1_macro"]
    assert scores == pytest.approx(expected)
    assert sorted(report.to_dict()["findings"]["it"]["kept"]) == report.normalizer("it").kept


def rows_by_number(singulars, plurals, tag):
    """So many rows for each stem. A row's label says whether its word is a plural."""
    words = [word for stem in STEMS for word in [stem] * singulars + [f"{stem}s"] * plurals]
    return {
        "text": [f"{word} {tag}{number}" for number, word in enumerate(words)],
        "label": ["plural" if word.endswith("s") else "singular" for word in words],
    }


@pytest.mark.parametrize("first", [singular, singular_in_text])
def test_repair_never_sees_the_labels_of_a_test_fold(first):
    """A plural is kept on all five rows of its stem, and on no four of them.

    So the word of a test row is always merged, and the best guess is right for three rows in five.
    """
    assert g_test([[3, 0], [0, 2]]).pvalue < 0.01 < g_test([[2, 0], [0, 2]]).pvalue
    assert g_test([[3, 0], [0, 1]]).pvalue > 0.01
    tools = {"it": Normalizer(first, "repair")}
    report = compare(rows_by_number(3, 2, "n"), tools, scoring="accuracy", folds=10, **MPD)
    assert len(report.normalizer("it").kept) == len(STEMS)
    assert report.results["it"]["mpd_original"] > 0.9
    assert report.results["it"]["mpd_normalized"] <= 0.6


def test_repair_never_sees_the_labels_of_a_test_set():
    """The training rows are too few to keep a word. With the test rows they would be enough."""
    train = rows_by_number(2, 2, "train")
    test = rows_by_number(1, 1, "test")
    step = Normalizer(singular, "repair")
    report = compare(train, {"it": step}, test_set=test, scoring="accuracy", **MPD)
    assert report.normalizer("it").kept == []
    assert report.results["it"]["mpd_original"] == 1
    assert report.results["it"]["mpd_normalized"] == 0.5
    step.fit(train["text"] + test["text"], train["label"] + test["label"])
    assert len(step.kept) == len(STEMS)


def test_the_steps_before_repair_run_once_for_all_folds():
    rows = rows_by_number(3, 3, "n")
    asked = Counter()

    def record(text):
        asked[text] += 1
        return singular_in_text(text)

    compare(rows, {"it": Normalizer(record, "repair")}, folds=3, **MPD)
    assert {text: asked[text] for text in rows["text"]} == Counter(rows["text"])


def test_repair_takes_away_half_the_harm_and_little_of_the_compression(real):
    tools = ["bangla-light", "bangla-light+repair"]
    plain, mended = compare(real("bangla_sentiment"), tools, metrics="cr,mpd").results.values()
    assert mended["mpd"] > plain["mpd"] / 2
    assert mended["cr"] - 1 > 0.9 * (plain["cr"] - 1)


def test_repair_takes_away_the_harm_of_a_merge_and_keeps_the_other_merges():
    nouns = [stem + ending for stem in STEMS[:15] for ending in ("", "s")]
    texts = [f"{word} {noun}" for noun in nouns for word in ("new", "news")]
    tools = {"plain": singular, "repaired": Normalizer(singular, "repair")}
    how = MPD | {"metrics": "cr,mpd", "folds": 3, "scoring": "accuracy"}
    report = compare(texts, tools, labels=["a", "b"] * 30, **how)
    plain, repaired = report.results.values()
    assert report.normalizer("repaired").kept == ["news"]
    assert (plain["cr"], repaired["cr"]) == (32 / 16, 32 / 17)
    assert plain["mpd_normalized"] <= 0.5 < 0.9 < repaired["mpd_normalized"]
