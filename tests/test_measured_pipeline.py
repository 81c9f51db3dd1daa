"""`report.pipeline()` is what was measured, and users' own pipelines are read as they mean it."""

import pickle
import re
import unicodedata

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.naive_bayes import ComplementNB, GaussianNB
from sklearn.pipeline import FeatureUnion, make_pipeline, make_union
from sklearn.svm import LinearSVC

from normeval_hf import InputError, Normalizer, Report, compare, load_corpus, normalize, words
from normeval_hf.metrics.mpd import retrained
from normeval_hf.report.document import Interrupted

QUICK = {"metrics": "mpd", "folds": 4, "repeats": 1, "details": True}
STEMMERS = {"en": "snowball", "bn": "bangla-light"}


def corpus_in(language):
    corpus = load_corpus("sample", language)
    return corpus["text"][:], corpus.features["label"].int2str(corpus["label"][:])


def reopened(report, folder):
    report.save(folder / "report.json")
    return Report.load(folder / "report.json")


def fold_scores(model, report, texts, labels):
    """By scikit-learn's own cross-validation, on the report's folds."""
    details = next(iter(report.results.values()))["mpd_details"]
    folds = PredefinedSplit(details["folds"][0])
    return cross_val_score(model, texts, labels, cv=folds, scoring="f1_macro", error_score="raise")


def reported_scores(report, name, classifier, side="normalized"):
    return report.results[name]["mpd_details"]["classifiers"][classifier][side]["f1_macro"]


@pytest.mark.parametrize("language", ["bn", "en"])
@pytest.mark.parametrize("representation", ["tfidf", "char", "tfidf+char"])
def test_a_saved_reports_pipeline_gives_the_fold_scores(language, representation, tmp_path):
    texts, labels = corpus_in(language)
    name = f"stopwords+{STEMMERS[language]}+repair"
    how = {"language": language, "representation": representation, **QUICK}
    report = reopened(compare(texts, name, labels=labels, **how), tmp_path)
    for classifier in ("linear_svm", "complement_nb"):
        for chosen, side in ((name, "normalized"), ("none", "original")):
            scores = fold_scores(report.pipeline(chosen, classifier), report, texts, labels)
            assert scores == pytest.approx(reported_scores(report, name, classifier, side))


@pytest.mark.parametrize("tokenizer", ["exact", "whitespace", re.compile(r"\S\S+").findall])
def test_the_pipeline_has_the_runs_tokenizer(tokenizer):
    texts, labels = corpus_in("en")
    how = {"tokenizer": tokenizer, "classifiers": "nb", **QUICK}
    report = compare(texts, "porter", labels=labels, **how)
    scores = fold_scores(report.pipeline("porter"), report, texts, labels)
    assert scores == pytest.approx(reported_scores(report, "porter", "nb"))


def test_words_with_ngrams_equal_a_plain_feature_union():
    texts, labels = corpus_in("en")
    how = {"representation": "tfidf+char", "classifiers": "linear_svm", **QUICK}
    report = compare(texts, "porter", labels=labels, **how)
    blocks = [
        ("a", TfidfVectorizer(analyzer=lambda text: words(normalize([text], "porter")[0]))),
        ("b", TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2)),
    ]
    union = FeatureUnion(blocks, transformer_weights={"a": 0.5**0.5, "b": 0.5**0.5})
    scores = fold_scores(make_pipeline(union, LinearSVC()), report, texts, labels)
    assert scores == pytest.approx(reported_scores(report, "porter", "linear_svm"))


@pytest.mark.parametrize("language", ["bn", "en"])
def test_the_default_pipeline_is_the_choice_with_its_ngrams(language, tmp_path):
    texts, labels = corpus_in(language)
    live = compare(texts, STEMMERS[language], labels=labels, language=language, **QUICK)
    trial = live.recommendation["with_characters"]
    assert trial["in_pipeline"]
    assert f"Adding character n-grams changes macro-F1 by {trial['change']:+z.3f}" in " ".join(
        repr(live).split()
    )
    for report in (live, reopened(live, tmp_path)):
        scores = fold_scores(report.pipeline(), report, texts, labels)
        assert scores.mean() == pytest.approx(trial["score"])
    model = live.pipeline().fit(texts, labels)
    assert set(model.predict(texts)) == set(labels)
    assert list(pickle.loads(pickle.dumps(model)).predict(texts)) == list(model.predict(texts))
    assert len(model[:-1].get_feature_names_out()) == model[-1].n_features_in_


def test_ngrams_that_are_clearly_worse_stay_out(tmp_path):
    # The label is in a word, and the n-grams also see a mark that misleads them in the test set.
    def rows(shift):
        labels = [row % 10 for row in range(200)]
        marks = ("!?.,;:-+*/"[(label + shift) % 10] * 40 for label in labels)
        texts = [
            f"{chr(97 + label)} {row} {'-'.join(mark)}"
            for row, (label, mark) in enumerate(zip(labels, marks, strict=True))
        ]
        return texts, labels

    texts, labels = rows(shift=0)
    report = compare(texts, "porter", labels=labels, test_set=rows(shift=1), metrics="mpd")
    trial = report.recommendation["with_characters"]
    assert trial["high"] < 0
    assert not trial["in_pipeline"]
    assert list(report.pipeline().named_steps) == ["normalizer", "words", "classifier"]


def test_a_large_corpus_tries_ngrams_on_its_first_folds(monkeypatch):
    monkeypatch.setattr("normeval_hf.metrics.mpd.splits._FEW_TESTED_ROWS", 10)
    texts, labels = corpus_in("en")
    report = compare(texts, "porter", labels=labels, **QUICK | {"folds": 6, "repeats": 2})
    trial = report.recommendation["with_characters"]
    with_ngrams = fold_scores(report.pipeline(), report, texts, labels)[:3]
    side = "normalized" if report.recommendation["normalizer"] else "original"
    keys = ("linear_svm", "complement_nb")
    on_words = max((reported_scores(report, "porter", key, side)[:3] for key in keys), key=np.mean)
    differences = with_ngrams - on_words
    error = np.sqrt((1 / 3 + 1 / 5) * differences.var(ddof=1))
    assert trial["change"] == pytest.approx(differences.mean())
    assert trial["high"] - trial["change"] == pytest.approx(4.302653 * error)  # t with 2 df


@pytest.mark.parametrize(
    "named", [{"representation": "tfidf"}, {"classifiers": "nb"}, {"protocol": "paper"}]
)
def test_named_features_or_classifiers_get_no_ngrams(named):
    texts, labels = corpus_in("en")
    report = compare(texts[:100], "porter", labels=labels[:100], **QUICK | named)
    assert report.recommendation["with_characters"] is None
    assert "features" not in report.pipeline().named_steps


def test_ngrams_do_not_depend_on_row_order_or_unicode_spelling():
    texts, labels = corpus_in("bn")
    decomposed = [unicodedata.normalize("NFD", text) for text in reversed(texts)]
    how = {"language": "bn", "representation": "tfidf+char", **QUICK}
    plain = compare(texts, "nfc", labels=labels, **how).results["nfc"]
    other = compare(decomposed, "nfc", labels=labels[::-1], **how).results["nfc"]
    assert plain["mpd_original"] == other["mpd_original"]


def test_ctrl_c_during_the_ngrams_keeps_the_scores(monkeypatch):
    def stopped(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(retrained.Retrained, "run_with_characters", stopped)
    texts, labels = corpus_in("en")
    with pytest.raises(Interrupted) as stop:
        compare(texts, "porter", labels=labels, **QUICK)
    assert stop.value.report.recommendation["decision"] in ("use", "leave")
    assert list(stop.value.report.failures) == ["character n-grams"]


def test_with_a_test_set_the_pipeline_gives_its_score():
    texts, labels = corpus_in("en")
    test_set = texts[1::2], labels[1::2]
    report = compare(texts[::2], "porter", labels=labels[::2], test_set=test_set, metrics="mpd")
    predicted = report.pipeline().fit(texts[::2], labels[::2]).predict(test_set[0])
    trial = report.recommendation["with_characters"]
    assert trial["in_pipeline"]
    expected = sklearn.metrics.f1_score(test_set[1], predicted, average="macro")
    assert trial["score"] == pytest.approx(expected)


def test_users_classifiers_ship_from_the_run_and_a_saved_report_says_why_not(tmp_path):
    texts, labels = corpus_in("en")
    union = make_union(CountVectorizer(), TfidfVectorizer(analyzer="char", ngram_range=(2, 2)))
    classifiers = {
        "dense": GaussianNB(),
        "union": make_pipeline(union, ComplementNB()),
        "search": GridSearchCV(make_pipeline(CountVectorizer(), ComplementNB()), {}, cv=2),
    }
    report = compare(texts, "porter", labels=labels, classifiers=classifiers, **QUICK)
    for key in classifiers:
        scores = fold_scores(report.pipeline("porter", key), report, texts, labels)
        assert scores == pytest.approx(reported_scores(report, "porter", key))
    best = max(classifiers, key=lambda key: np.mean(reported_scores(report, "porter", key)))
    assert type(report.pipeline("porter")[-1]) is type(classifiers[best])
    with pytest.raises(InputError, match="your own, which a saved report does not hold"):
        reopened(report, tmp_path).pipeline()


def test_embeddings_ship_too(trigrams):
    texts, labels = corpus_in("en")
    how = {"representation": "embeddings", "encoder": trigrams, **QUICK}
    report = compare(texts, "porter", labels=labels, **how)
    scores = fold_scores(report.pipeline("porter", "complement_nb"), report, texts, labels)
    assert scores == pytest.approx(reported_scores(report, "porter", "complement_nb"))


def test_a_report_that_trained_no_classifier_has_no_pipeline():
    texts, labels = corpus_in("en")
    search = {"queries": texts[:20], "relevant": range(20), "metrics": "retrieval,mpd"}
    frozen = {"model": lambda batch: [labels[0]] * len(batch), "metrics": "mpd"}
    for how in ({"metrics": "cr"}, search, frozen):
        with pytest.raises(InputError, match="no classifier was trained"):
            compare(texts, "porter", labels=labels, **how).pipeline()


def test_words_keeps_bangla_whole_and_follows_the_language():
    assert words("আমরা বাংলাদেশের মানুষেরা। Don’t!") == ["আমরা", "বাংলাদেশের", "মানুষেরা", "don't"]
    assert words("IŞIK", language="tr") == ["ışık"]
    with pytest.raises(InputError, match="one text"):
        words(["a list"])


@pytest.mark.parametrize(
    ("language", "vectorizer", "is_noticed"),
    [
        ("bn", TfidfVectorizer(), True),
        ("bn", make_union(CountVectorizer(analyzer="char"), CountVectorizer()), True),
        ("bn", TfidfVectorizer(tokenizer=re.compile(r"\w+").findall, token_pattern=None), True),
        ("bn", TfidfVectorizer(analyzer=words), False),
        ("bn", TfidfVectorizer(token_pattern=r"\S+"), False),
        ("bn", TfidfVectorizer(analyzer="char_wb"), False),
        ("bn", TfidfVectorizer(analyzer=lambda text: [word[:3] for word in words(text)]), False),
        ("en", TfidfVectorizer(stop_words="english"), False),
    ],
)
@pytest.mark.parametrize("option", ["classifiers", "model"])
def test_a_vectorizer_that_shreds_words_gets_a_notice(language, vectorizer, is_noticed, option):
    texts, labels = corpus_in(language)
    model = make_pipeline(clone(vectorizer), ComplementNB())
    if option == "model":
        model.fit(texts, labels)
    how = {"labels": labels, "language": language, option: model, "metrics": "mpd"}
    notices = compare(texts, STEMMERS[language], **how).notices
    assert any("analyzer=normeval_hf.words" in notice for notice in notices) == is_noticed


def test_feature_names_pass_through_a_normalizer():
    table = pd.DataFrame({"review": ["cats running", "dogs"], "stars": [1, 2]})
    text_steps = make_pipeline(Normalizer("porter"), TfidfVectorizer(analyzer=words))
    assert list(text_steps.fit(table["review"]).get_feature_names_out()) == ["cat", "dog", "run"]
    for column in ("review", ["review"]):
        columns = ColumnTransformer([("text", text_steps, column)], remainder="passthrough")
        names = ["text__cat", "text__dog", "text__run", "remainder__stars"]
        assert list(columns.fit(table).get_feature_names_out()) == names


def test_set_output_gives_a_table_and_the_global_setting_breaks_no_vectorizer():
    table = pd.DataFrame({"review": ["Cats running", "dogs"], "stars": [1, 2]}, index=[7, 3])
    expected = table.assign(review=["cat run", "dog"])
    two_steps = make_pipeline(Normalizer("lower"), Normalizer("porter"))
    columns = ColumnTransformer(
        [("text", two_steps, "review")], remainder="passthrough", verbose_feature_names_out=False
    )
    pd.testing.assert_frame_equal(
        clone(columns.set_output(transform="pandas")).fit_transform(table), expected
    )
    with sklearn.config_context(transform_output="pandas"):
        steps = make_pipeline(Normalizer("porter"), CountVectorizer())
        assert steps.fit_transform(table["review"]).shape == (2, 3)


@pytest.mark.parametrize("tokenizer", ["words", "exact", "whitespace", str.split])
@pytest.mark.parametrize("steps", ["porter", "lower+punctuation+stopwords+snowball+keep-original"])
def test_one_text_at_a_time_equals_all_at_once(steps, tokenizer):
    draw = np.random.default_rng(0)
    pieces = ["the", "The", "cats,", "not", "running", "", " ", "\n", "a-b", "...", "বই", "x@y.com"]
    texts = [" ".join(draw.choice(pieces, draw.integers(6))) for _ in range(300)]
    step = Normalizer(steps, language="en", tokenizer=tokenizer)
    in_bulk = normalize(texts, steps, language="en", tokenizer=tokenizer)
    assert [step.transform([text])[0] for text in texts] == in_bulk


@pytest.mark.parametrize("texts", [["fine", None], ["\ud800"], "a single string", [1.5]])
def test_a_few_bad_texts_are_refused_as_many_are(texts):
    with pytest.raises(InputError, match="texts"):
        Normalizer("porter").transform(texts)


def test_use_leaves_no_trace_in_the_pickle():
    step = Normalizer("porter")
    before = pickle.dumps(step)
    assert step.transform(["a secret"]) == ["a secret"]
    assert pickle.dumps(step) == before


def test_the_pipeline_reads_classes_as_compare_did(tmp_path):
    texts, clean = corpus_in("en")
    typed = [label.upper() + " " if row % 4 == 0 else label for row, label in enumerate(clean)]
    table = pd.DataFrame({"text": ["not labelled", *texts], "label": [None, *typed]})
    report = reopened(compare(table, "porter", language="en", **QUICK), tmp_path)
    expected = report.pipeline().fit(texts, clean)
    model = report.pipeline().fit(table["text"], table["label"])
    assert list(model.classes_) == sorted(set(clean))
    assert list(model.predict(texts)) == list(expected.predict(texts))
    shouted = [label.upper() for label in clean]
    assert model.score(texts, shouted) == np.mean(model.predict(texts) == np.array(clean))
    with pytest.raises(InputError, match="different orders"):
        model.fit(table["text"], table["label"][::-1])
