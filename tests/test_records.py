"""A report says what really ran, and its formulas are the ones that run."""

import random

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from normeval_hf import compare
from normeval_hf.core import catalog
from normeval_hf.metrics.mpd import estimators
from normeval_hf.metrics.mpd.classifiers import CLASSIFIERS, Named


@pytest.fixture
def run(sample, tmp_path):
    """A report on 60 rows, and its methods paragraph."""

    def run(normalizer="porter", **options):
        how = {"labels": sample[2][:60], "metrics": "mpd"} | options
        report = compare(sample[0][:60], {"it": normalizer}, **how)
        report.save_paper(tmp_path / "paper")
        lines = (tmp_path / "paper" / "methods.tex").read_text("utf-8").splitlines()
        return report, " ".join(line for line in lines if not line.startswith("%"))

    return run


WORDS = {
    "LinearSVC": "a linear SVM",
    "ComplementNB": "complement naive Bayes",
    "LogisticRegression": "logistic regression",
    "MultinomialNB": "multinomial naive Bayes",
    "SVC": "an RBF SVM",
    "RandomForestClassifier": "a random forest",
}


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_methods_name_the_estimator_that_was_fitted(run, name):
    _, methods = run(classifiers=name, folds=2, repeats=1)
    fitted = type(estimators.built(Named(name, 0, False))).__name__
    assert [kind for kind, words in WORDS.items() if words in methods] == [fitted]


def test_a_frozen_model_gets_the_whole_test_set_whatever_max_rows(run, sample):
    asked = set()

    def model(texts):
        asked.update(texts)
        return [0] * len(texts)

    test_set = sample[0][100:200], sample[2][100:200]
    report, methods = run("none", model=model, test_set=test_set, max_rows=20)
    (record,) = report.summary.methods.records
    assert record.tested_rows == len(asked) == 100
    assert record.sampling.drawn is None
    assert "20 " not in methods
    assert not any("sample of" in notice for notice in report.notices)
    report, methods = run(model=model, max_rows=20)
    (record,) = report.summary.methods.records
    assert record.tested_rows == record.sampling.drawn == 20
    assert "sample of 20 labelled rows" in methods


def test_a_fine_tuned_model_is_not_trained_on_tf_idf(run, tiny):
    how = {"epochs": 0.1, "folds": 2}
    _, alone = run(classifiers=f"hf:{tiny['electra']}", **how)
    assert "We fine-tuned" in alone
    assert "TF-IDF" not in alone
    assert "scikit-learn" not in alone
    _, beside = run(classifiers=["nb", f"hf:{tiny['electra']}"], **how)
    assert "We trained multinomial naive Bayes on TF-IDF" in beside


def test_the_methods_name_the_features(run, trigrams):
    how = {"folds": 2, "repeats": 1}
    assert (
        "embeddings from Trigrams" in run(representation="embeddings", encoder=trigrams, **how)[1]
    )
    reader = make_pipeline(CountVectorizer(), MultinomialNB())
    assert "TF-IDF" not in run(classifiers=[reader], **how)[1]


def test_the_wilcoxon_option_is_described_as_it_runs(run):
    _, methods = run(test="wilcoxon", folds=6, repeats=3, classifiers="nb")
    assert "median $p$-value" in methods
    assert "Intervals are those of the corrected resampled" in methods


def test_zero_shot_states_its_template(run, tiny, tmp_path):
    import transformers

    config = {"id2label": {0: "other", 1: "entailment"}, "label2id": {"other": 0, "entailment": 1}}
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        tiny["electra"], **config
    )
    model.save_pretrained(tmp_path / "nli")
    transformers.AutoTokenizer.from_pretrained(tiny["electra"]).save_pretrained(tmp_path / "nli")
    _, methods = run(model=f"zero-shot:{tmp_path / 'nli'}", labels=["river", "house"] * 30)
    assert "This example is CLASS." in methods


def test_a_classifier_far_behind_counts_only_if_it_was_named():
    # Complement naive Bayes has no prior, so it fails on so skewed a corpus.
    draw = random.Random(0)
    labels = ["rare" if row % 12 == 0 else "common" for row in range(240)]
    texts = [" ".join([label, *(f"w{draw.randrange(40)}" for _ in range(12))]) for label in labels]
    how = {"labels": labels, "metrics": "mpd", "folds": 3, "repeats": 1}
    report = compare(texts, "truncate:2", **how)
    result = report.results["truncate:2"]
    (record,) = report.summary.methods.records
    scores = {key: result[f"mpd_{key}_original"] for key in ("linear_svm", "complement_nb")}
    assert scores["linear_svm"] > scores["complement_nb"] + 0.05
    assert [classifier.key for classifier in record.classifiers if classifier.counts] == [
        "linear_svm"
    ]
    assert result["mpd_original"] == scores["linear_svm"]
    assert "complement_nb is left out" in " ".join(report.notices)
    named = compare(texts, "truncate:2", classifiers=list(scores), **how).results["truncate:2"]
    assert named["mpd_original"] == pytest.approx(sum(scores.values()) / 2)


def test_an_interval_holds_its_change_on_any_scale():
    texts = [f"cats {row}" for row in range(50)]

    def sign(prediction, target):
        return 1 if prediction == target else -1

    report = compare(texts, "porter", labels=texts, model=list, scoring=sign, metrics="mpd")
    result = report.results["porter"]
    assert result["mpd_low"] < result["mpd"] == -2 < result["mpd_high"]


def test_repair_learns_nothing_from_a_rows_own_group():
    """Each group has words of its own, so what repair learns there is of no use to another."""
    draw = random.Random(0)
    texts, labels, groups = [], [], []
    for group in range(60):
        stem = "".join(draw.choices("bcdfgklm", k=5)) + "alk"
        for ending, label in (("ing", "a"), ("ed", "b")):
            texts += [f"{stem}{ending} row{group}x{row}" for row in range(8)]
            labels += [label] * 8
            groups += [group] * 8

    def model(batch):
        return ["a" if "ing " in text else "b" for text in batch]

    how = {"labels": labels, "model": model, "metrics": "mpd", "baseline": "porter"}
    assert compare(texts, "porter+repair", **how).results["porter+repair"]["mpd"] > 0.3
    assert (
        compare(texts, "porter+repair", groups=groups, **how).results["porter+repair"]["mpd"] == 0
    )


@pytest.mark.parametrize("metric", ["cr", "anld", "irs", "ses", "aes", "mpd"])
def test_the_formula_in_the_file_is_the_one_that_runs(run, trigrams, monkeypatch, metric):
    monkeypatch.setattr(catalog.metric_file(metric, "score"), metric, lambda *_, **__: 0.125)
    report, _ = run(metrics=metric, encoder=trigrams, folds=2, repeats=1)
    assert report.results["it"][metric] == 0.125


def test_a_word_that_moved_is_not_lost():
    texts = ["it is not good", "not a fine day", "we do not go there"]
    moved = ["good not is it", "day fine a not", "there go do we"]  # only the last loses it
    report = compare(texts, {"it": moved}, metrics="cr", language="en", protected="fine,good")
    found = report.to_dict()["findings"]["it"]
    assert found["negation"] == {"lost": 1, "total": 3}
    assert found["protected"] == {"lost": 0, "total": 2}


def test_the_advice_holds_for_what_each_classifier_read(run):
    reader = make_pipeline(CountVectorizer(), MultinomialNB())
    report, _ = run(classifiers={"reader": reader, "lr": "lr"}, folds=2, repeats=1)
    subject = report.recommendation["holds_for"]
    assert subject == "a classifier trained on the texts (reader) or on TF-IDF (lr)"


def test_the_methods_name_the_measure_and_each_kind_of_comparison(run):
    how = {"folds": 2, "repeats": 1, "language": "en"}
    _, plain = run(**how, scoring="accuracy")
    assert "accuracy." in plain
    assert "tested against the unchanged text" in plain
    assert "without each step" not in plain
    assert "without each step" in run("stopwords+porter", **how, ablate=True)[1]


def test_gold_lemmas_alone_name_their_own_test(tmp_path):
    texts = [f"cats{n} ran dogs{n} cat{n}" for n in range(30)]
    lemmas = [f"cat{n} run dog{n} cat{n}" for n in range(30)]
    report = compare(texts, ["porter", "truncate:3"], lemmas=lemmas, metrics="paice")
    report.save_paper(tmp_path)
    methods = (tmp_path / "methods.tex").read_text("utf-8")
    assert "jackknife values" in methods
    assert "cross-validation" not in methods


@pytest.mark.parametrize(("first_test_group", "shared"), [(8, 4), (10, 0)])
def test_groups_on_both_sides_of_a_test_set_are_counted(tmp_path, first_test_group, shared):
    for name, first in (("train", 0), ("test", first_test_group)):
        rows = (f"{name} cats {row},{'ab'[row % 2]},{first + row // 2}\n" for row in range(20))
        (tmp_path / f"{name}.csv").write_text("text,label,author\n" + "".join(rows))
    how = {"test_set": tmp_path / "test.csv", "group_column": "author", "metrics": "mpd"}
    report = compare(tmp_path / "train.csv", "porter", **how)
    about_groups = [notice for notice in report.notices if "group" in notice]
    assert [f"{shared} test rows" in notice for notice in about_groups] == [True] * bool(shared)
    assert "group" not in report.summary.corpus.columns
