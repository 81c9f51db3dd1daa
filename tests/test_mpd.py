import gc
import random

import numpy as np
import pytest
from conftest import need, score, words_in
from scipy import stats
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, SGDClassifier
from sklearn.model_selection import PredefinedSplit, StratifiedKFold, cross_validate
from sklearn.naive_bayes import ComplementNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

import normeval_hf
from normeval_hf import InputError
from normeval_hf.core import parallel

MEASURES = ["accuracy", "f1_macro", "f1_weighted"]


@pytest.fixture
def mpd(sample):
    def run(rows=150, labels=None, **options):
        texts, stems, own = (column[:rows] for column in sample)
        return score(
            "mpd",
            texts,
            stems,
            labels=own if labels is None else labels,
            **{"folds": 3, "repeats": 1, "details": True} | options,
        )

    return run


def assert_same_folds(scores, vectorizer, estimator, texts, labels, splits):
    plain = cross_validate(
        make_pipeline(vectorizer, estimator), texts, labels, cv=splits, scoring=MEASURES
    )
    for measure in MEASURES:
        assert scores[measure] == pytest.approx(plain[f"test_{measure}"], abs=1e-12)


@pytest.mark.parametrize(
    ("name", "estimator"), [("linear_svm", LinearSVC()), ("complement_nb", ComplementNB())]
)
def test_default_folds_equal_a_plain_pipeline(mpd, sample, name, estimator):
    details = mpd(459)["mpd_details"]
    for side, texts in (("original", sample[0]), ("normalized", sample[1])):
        vectorizer, splits = (
            TfidfVectorizer(analyzer=words_in),
            PredefinedSplit(details["folds"][0]),
        )
        assert_same_folds(
            details["classifiers"][name][side], vectorizer, estimator, texts, sample[2], splits
        )


@pytest.mark.parametrize(
    ("name", "estimator"), [("svm", SVC()), ("rf", RandomForestClassifier(random_state=42))]
)
def test_the_papers_folds_equal_a_plain_pipeline(mpd, sample, name, estimator):
    scores = mpd(protocol="paper", classifiers=name)["mpd_details"]["classifiers"][name]["original"]
    splits = StratifiedKFold(3, shuffle=True, random_state=42)
    assert_same_folds(
        scores,
        TfidfVectorizer(analyzer=str.split),
        estimator,
        sample[0][:150],
        sample[2][:150],
        splits,
    )


def test_character_ngrams_equal_a_plain_pipeline(mpd, sample):
    details = mpd(representation="char")["mpd_details"]
    texts = [" ".join(words_in(text)) for text in sample[0][:150]]
    vectorizer, splits = (
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2),
        PredefinedSplit(details["folds"][0]),
    )
    assert_same_folds(
        details["classifiers"]["complement_nb"]["original"],
        vectorizer,
        ComplementNB(),
        texts,
        sample[2][:150],
        splits,
    )


def test_character_ngrams_beat_bnltk_on_bangla_topics(real):
    need("bnltk")
    words, characters = (
        normeval_hf.compare(
            real("sib200", "bn"), ["bnltk"], metrics="mpd", repeats=1, folds=5, representation=how
        ).results["bnltk"]
        for how in ("tfidf", "char")
    )
    assert characters["mpd_original"] > words["mpd_normalized"] > words["mpd_original"]


def test_the_corrected_t_test(mpd):
    result = mpd(folds=4, repeats=3)
    sides = result["mpd_details"]["classifiers"].values()
    differences = np.mean(
        [np.subtract(s["normalized"]["f1_macro"], s["original"]["f1_macro"]) for s in sides], axis=0
    )
    spread = stats.t(11, differences.mean(), np.sqrt((1 / 12 + 1 / 3) * differences.var(ddof=1)))
    assert (result["mpd_low"], result["mpd_high"]) == pytest.approx(spread.interval(0.95))
    assert result["mpd_p_value"] == pytest.approx(2 * min(spread.cdf(0), spread.sf(0)))


@pytest.mark.parametrize("replacement", ["x", ""])
def test_destroyed_text_is_plainly_significant(sample, replacement):
    result = score("mpd", sample[0], [replacement] * 459, labels=sample[2], repeats=1)
    assert result["mpd"] < -0.4
    assert result["mpd_p_value"] < 1e-5


def test_wilcoxon_says_when_it_can_never_reach_significance(mpd):
    with pytest.warns(UserWarning, match=r"5 folds the Wilcoxon test can never reach p < 0\.05"):
        assert mpd(test="wilcoxon", folds=5, repeats=2)["mpd_p_value"] >= 0.0625


def test_duplicates_and_given_groups_stay_in_one_fold(sample):
    texts, labels = (
        sample[0][:100] + [text.upper() + "!" for text in sample[0][:10]],
        sample[2][:100] + sample[2][:10],
    )

    def folds(groups):
        return np.array(
            score("mpd", texts, texts, labels=labels, groups=groups, folds=3, details=True)[
                "mpd_details"
            ]["folds"]
        )

    assert (folds(None)[:, :10] == folds(None)[:, 100:]).all()
    assert (folds(False)[:, :10] != folds(False)[:, 100:]).any()
    paired = folds([f"author {row // 2}" for row in range(110)])
    assert (paired[:, ::2] == paired[:, 1::2]).all()
    assert (paired[:, :10] == paired[:, 100:]).all()


def test_kinds_of_label_give_one_result(mpd, sample):
    flags = [label == 1 for label in sample[2][:150]]
    kinds = [
        flags,
        np.array(flags, int),
        np.array(flags, float),
        ["01" if flag else "0" for flag in flags],
    ]
    assert len({mpd(labels=labels)["mpd"] for labels in kinds}) == 1


def test_a_rare_class_works_and_is_named(mpd, sample):
    labels = ["rare", *map(str, sample[2][1:150])]
    with pytest.warns(UserWarning, match=r"'rare' \(1\)"):
        details = mpd(labels=labels)["mpd_details"]
    assert_same_folds(
        details["classifiers"]["complement_nb"]["original"],
        TfidfVectorizer(analyzer=words_in),
        ComplementNB(),
        sample[0][:150],
        labels,
        PredefinedSplit(details["folds"][0]),
    )


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"labels": ["same"] * 150}, "one class 'same'"),
        ({"labels": ["lone"] + ["rest"] * 149}, r"'lone' \(1\)"),
        ({"labels": [0, float("nan")] + [1] * 148}, "labels: row 2 .* missing"),
        ({"labels": range(150)}, "single distinct row"),
        ({"labels": [0, 1]}, "Unequal lengths"),
        ({"rows": 5}, "too few rows"),
        ({"groups": [1] * 150}, "too few rows"),
        ({"classifiers": "liner_svm"}, "Did you mean 'linear_svm'"),
        ({"classifiers": [LinearRegression()]}, "does not predict classes"),
        ({"classifiers": [LogisticRegression]}, "not an instance"),
        ({"classifiers": [LogisticRegression(alpha=-1)]}, "classifier logistic_regression failed"),
    ],
)
def test_refusals(mpd, given, cause):
    with pytest.raises(InputError, match=cause):
        mpd(**given)


def test_any_estimator_works_and_two_of_a_class_keep_their_keys(mpd):
    pipeline = make_pipeline(CountVectorizer(), ComplementNB())
    estimators = [
        LogisticRegression(alpha=100),
        LogisticRegression(alpha=0.01),
        GaussianNB(),
        HistGradientBoostingClassifier(max_iter=2),
        pipeline,
    ]
    result = mpd(60, classifiers=estimators)
    assert (
        result["mpd_logistic_regression_original"] != result["mpd_logistic_regression_2_original"]
    )
    assert len(result["mpd_details"]["classifiers"]) == 5


def test_workers_move_no_score(mpd, monkeypatch):
    options = {"classifiers": ["linear_svm", "lr", SGDClassifier()], "repeats": 2}
    alone = mpd(workers=1, **options)
    assert mpd(workers=4, **options) == alone
    monkeypatch.setattr(parallel, "_WORTH_PROCESSES", 0)
    assert mpd(workers=2, **options) == alone


def test_a_dask_cluster_gives_the_same_scores(mpd, sample, trigrams):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        address = cluster.scheduler_address
        assert mpd(scheduler=address) == mpd()
        assert score("irs", *sample[:2], encoder=trigrams, scheduler=address) == score(
            "irs", *sample[:2], encoder=type(trigrams)()
        )
        assert not trigrams.seen
        assert cluster.scheduler.n_tasks > 0


def test_fine_tuning(sample, tiny):
    import torch

    labels = ["compound", "complex"] * 20
    joints = ["but " * 3, "when " * 3] * 20  # an untrained model needs a loud sign
    marked = [joint + text[:8] for text, joint in zip(sample[0], joints, strict=False)]
    options = {
        "classifiers": [f"hf:{tiny['electra']}"],
        "epochs": 12,
        "learning_rate": 0.01,
        "details": True,
    }
    state = random.getstate(), torch.get_rng_state()
    result = score("mpd", marked, ["x"] * 40, labels=labels, **options)
    assert result["mpd_hf_electra_original"] > 0.9
    assert result["mpd"] < -0.2
    assert "folds:5|repeats:1" in result["mpd_details"]["signature"]
    assert "epochs=12,learning_rate=0.01" in result["mpd_details"]["signature"]
    assert random.getstate() == state[0]
    assert torch.equal(torch.get_rng_state(), state[1])
    assert not any(
        type(thing).__name__ == "ElectraForSequenceClassification" for thing in gc.get_objects()
    )
