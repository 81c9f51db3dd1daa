"""Several labels for a row, and numbers, against plain scikit-learn."""

import csv
import json
import pickle
import random

import datasets
import numpy as np
import pandas as pd
import pytest
from conftest import score
from scipy import stats
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score, r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

import normeval_hf
from normeval_hf import InputError, Report, compare, normalize
from normeval_hf.corpus.labels import as_labels
from normeval_hf.metrics.mpd import measures_of_flags

ROOTS = {
    "art": ["paint", "sketch", "perform", "design", "sing", "print"],
    "law": ["arrest", "appeal", "convict", "acquit", "amend", "prohibit"],
    "sport": ["kick", "jump", "sprint", "climb", "row", "lift"],
}
QUICK = {"language": "en", "metrics": "mpd", "folds": 3, "repeats": 1}


def made_up(rows=90):
    draw = random.Random(0)
    texts, lists = [], []
    for row in range(rows):
        labels = sorted(draw.sample(list(ROOTS), draw.choice([0, 1, 1, 2])))
        words = [
            draw.choice(ROOTS[label]) + draw.choice(["", "s", "ed", "ing"]) for label in labels
        ]
        texts.append(" ".join([*words, f"n{row}", draw.choice(["today", "here", "again"])]))
        lists.append(labels)
    ratings = [("art" in row) - 1.5 * ("law" in row) + draw.random() / 4 for row in lists]
    return texts, lists, ratings


TEXTS, LISTS, RATINGS = made_up()
FLAGS = MultiLabelBinarizer().fit_transform(LISTS)
STEMS = normalize(TEXTS, "porter", language="en")


def plain(model):
    return make_pipeline(TfidfVectorizer(analyzer=normeval_hf.words), model)


def balanced():
    return plain(OneVsRestClassifier(LinearSVC(class_weight="balanced")))


KINDS = {
    "multi-label": (LISTS, FLAGS, balanced, "f1_macro"),
    "numbers": (RATINGS, np.array(RATINGS), lambda: plain(Ridge()), "r2"),
}


def measured(kind, true, predicted):
    return (
        r2_score(true, predicted)
        if kind == "numbers"
        else f1_score(true, predicted, average="macro")
    )


@pytest.mark.parametrize("kind", KINDS)
def test_folds_score_as_scikit_learn_and_the_saved_pipeline_does(kind, tmp_path):
    labels, targets, model, scoring = KINDS[kind]
    report = compare(TEXTS, "porter", labels=labels, details=True, representation="tfidf", **QUICK)
    result = report.results["porter"]
    folds = PredefinedSplit(result["mpd_details"]["folds"][0])
    for side, texts in (("original", TEXTS), ("normalized", STEMS)):
        expected = cross_val_score(model(), texts, targets, cv=folds, scoring=scoring).mean()
        assert result[f"mpd_{side}"] == pytest.approx(expected, abs=1e-3)
    assert report.recommendation["normalizer"] == "porter"

    report.save(tmp_path / "r.json")
    saved = Report.load(tmp_path / "r.json")
    assert saved == report
    assert f"task:{kind}" in saved.signature
    again = cross_val_score(saved.pipeline(), TEXTS, targets, cv=folds, scoring=scoring).mean()
    assert again == pytest.approx(result["mpd_normalized"], abs=1e-3)


def test_a_pipeline_answers_in_the_form_of_its_labels():
    pipeline = compare(TEXTS, "porter", labels=LISTS, **QUICK).pipeline()
    asked = ["painted kicking", "today"]
    fitted = pickle.loads(pickle.dumps(pipeline.fit(TEXTS, LISTS)))
    assert fitted.predict(asked) == [["art", "sport"], []]
    assert fitted.score(pd.DataFrame({"text": asked}), [["sport", "art"], ["law"]]) == 0.5
    assert pipeline.fit(TEXTS, list(map(";".join, LISTS))).predict(asked) == [["art", "sport"], []]
    assert pipeline.fit(TEXTS, FLAGS).predict(asked).tolist() == [[1, 0, 1], [0, 0, 0]]
    numbered = [np.flatnonzero(row).tolist() for row in FLAGS]
    assert pipeline.fit(TEXTS, numbered).predict(asked) == [[0, 2], []]


def test_every_way_to_store_several_labels_gives_one_result(tmp_path, report_of):
    def write(name, header, cells):
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows(
                [header, *([t, *c] for t, c in zip(TEXTS, cells, strict=True))]
            )
        return tmp_path / name

    def through_command(path, *more):
        how = [
            "-n",
            "porter",
            "--language",
            "en",
            "--metrics",
            "mpd",
            "--folds",
            "3",
            "--repeats",
            "1",
        ]
        return report_of(path, *how, *more)["results"]["porter"]["mpd"]

    expected = compare(TEXTS, "porter", labels=LISTS, **QUICK).results["porter"]["mpd"]
    flags = write("flags.csv", ["text", *ROOTS], FLAGS)
    assert through_command(flags, "--label-column", "art,law,sport") == expected
    assert through_command(flags, "--label-column", "2,3,4") == expected
    for join in (", ".join, "|".join, str, lambda labels: str(np.array(labels))):
        joined = write("joined.csv", ["text", "label"], ([join(row)] for row in LISTS))
        assert through_command(joined, "--task", "multi-label") == expected
    rows = list(zip(TEXTS, LISTS, strict=True))
    lines = [json.dumps({"text": text, "labels": labels}) for text, labels in rows]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    assert through_command(tmp_path / "a.jsonl") == expected
    rows.sort(key=lambda row: not row[1])
    lines = ["".join(f"__label__{label} " for label in labels) + text for text, labels in rows]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    assert through_command(tmp_path / "a.txt") == expected

    features = {
        "text": datasets.Value("string"),
        "labels": datasets.List(datasets.ClassLabel(names=list(ROOTS))),
    }
    dataset = datasets.Dataset.from_dict(
        {"text": TEXTS, "labels": LISTS}, datasets.Features(features)
    )
    assert compare(dataset, "porter", **QUICK).results["porter"]["mpd"] == expected
    for labels in (FLAGS, FLAGS.astype(float).tolist(), pd.DataFrame(FLAGS), dataset["labels"]):
        assert score("mpd", TEXTS, STEMS, labels=labels, folds=3, repeats=1)["mpd"] == expected


def test_rows_can_be_added_one_by_one():
    module = normeval_hf.load("mpd", folds=3, repeats=1)
    for text, stems, labels in zip(TEXTS, STEMS, LISTS, strict=True):
        module.add(prediction=stems, reference=text, label=labels)
    assert module.compute() == score("mpd", TEXTS, STEMS, labels=LISTS, folds=3, repeats=1)


@pytest.mark.parametrize(
    ("cells", "task", "expected"),
    [
        (["4.5", "1", "n/a", "1e-1"], None, [4.5, 1, None, 0.1]),
        (["4,5", "1", "", "২,৫"], "numbers", [4.5, 1, None, 2.5]),
        (["\N{MINUS SIGN}2.5", "\N{MINUS SIGN}1", "-1", "0.5"], None, [-2.5, -1, -1, 0.5]),
        (["0,05", "0,5", "5,05", "-0,5"], None, [0.05, 0.5, 5.05, -0.5]),
        (["1.5", "other"], None, ["1.5", "other"]),
        (
            pd.DataFrame({"a": ["1", "n/a", "\N{MINUS SIGN}1", "0"], "b": ["1", "#N/A", "0", "1"]}),
            None,
            [(0, 1), None, None, (1,)],
        ),
        ([5, 1, None, 3], "numbers", [5, 1, None, 3]),
        ([5, 1, None, 3], None, ["5", "1", None, "3"]),
        ([4.5, 1.0], "classes", ["4.5", "1"]),
        (["a;b", "a", "b"], "classes", ["a;b", "a", "b"]),
        ([["a"], ["b"], []], None, ["a", "b", None]),
        ([[1, 0], [0, 1]], None, ["0", "1"]),
        ([["A ", "b"], ["a"], ["a"], None, []], None, [(0, 1), (0,), (0,), None, ()]),
        (['["a", "b"]', "['b']", "[]"], None, [(0, 1), (1,), ()]),
        (["[ 4 27]", "[27]", "[]"], "multi-label", [(0, 1), (1,), ()]),
    ],
)
def test_how_cells_are_read(cells, task, expected):
    labels = as_labels(cells, task)
    by_code = labels.values or labels.names
    assert [by_code[code] if code >= 0 else None for code in labels.codes] == expected


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"labels": ["good", 2.5] * 45, "task": "numbers"}, "row 1 .* is 'good', not a number"),
        ({"labels": ["1.5", "2.5", "(2.75)", "0.5", "1"] * 18}, r"row 3 .* is '\(2.75\)', not a"),
        ({"labels": ["1,200", "300"] * 45, "task": "numbers"}, "thousands or decimals"),
        ({"labels": [float("inf"), 0.5] * 45, "task": "numbers"}, "not a number"),
        ({"labels": [2.5] * 90}, "the same number"),
        ({"labels": [["a", "b"]] * 90}, "the same labels"),
        ({"labels": list(map(";".join, LISTS))}, "task='multi-label'"),
        ({"labels": range(90)}, "task='numbers'"),
        ({"labels": RATINGS, "scoring": "accuracy"}, "Choose from: r2"),
        ({"labels": RATINGS, "classifiers": "lr"}, "lr does not predict numbers"),
        ({"labels": LISTS, "classifiers": [Ridge()]}, "Ridge does not predict classes"),
        ({"labels": RATINGS, "model": lambda texts: texts}, "the model answers"),
        ({"labels": [1, 2, 3] * 30, "model": lambda texts: [1.5] * len(texts)}, "task='numbers'"),
        ({"labels": LISTS, "model": lambda texts: [["x"]] * len(texts)}, "labels do not match"),
        ({"labels": pd.DataFrame({"a": [1] * 90, "b": [7] * 90})}, "'b' has '7' in row 1"),
    ],
)
def test_what_cannot_work_names_its_cause(given, cause):
    with pytest.raises(InputError, match=cause):
        compare(TEXTS, "porter", **QUICK, **given)


def test_a_label_of_one_row_breaks_no_fold_and_row_order_moves_no_score():
    lists = [[*LISTS[0], "unique"], *LISTS[1:]]
    report = compare(TEXTS, "porter", labels=lists, classifiers=["lr", "complement_nb"], **QUICK)
    assert any("'unique' (1)" in notice for notice in report.notices)
    backwards = compare(
        TEXTS[::-1], "porter", labels=lists[::-1], classifiers=["lr", "complement_nb"], **QUICK
    )
    assert backwards.results == report.results


@pytest.mark.parametrize("kind", KINDS)
def test_a_test_set_and_a_frozen_model_score_as_scikit_learn(kind):
    labels, targets, model, _ = KINDS[kind]
    split = {"labels": labels[:60], "test_set": (TEXTS[60:], labels[60:]), "language": "en"}
    fitted = model().fit(TEXTS[:60], targets[:60])
    before = measured(kind, targets[60:], fitted.predict(TEXTS[60:]))
    retrained = model().fit(STEMS[:60], targets[:60])
    for options, after in (({}, retrained), ({"model": fitted}, fitted)):
        report = compare(TEXTS[:60], "porter", metrics="mpd", **split, **options)
        result = report.results["porter"]
        expected = measured(kind, targets[60:], after.predict(STEMS[60:]))
        assert (result["mpd_original"], result["mpd_normalized"]) == pytest.approx(
            (before, expected), abs=1e-3
        )
        says_order = any("'art', 'law', 'sport'" in notice for notice in report.notices)
        assert says_order == (kind == "multi-label" and "model" in options)


@pytest.mark.parametrize("average", ["macro", "weighted", "micro"])
def test_the_jackknife_of_several_labels_leaves_each_row_out(average):
    true, predicted = np.random.default_rng(0).random((2, 12, 5)) < 0.2

    def f1(rows):
        return f1_score(true[rows], predicted[rows], average=average, zero_division=0)

    without = np.array([f1(np.arange(12) != row) for row in range(12)])
    expected = f1(np.arange(12)) - 11 * (without - without.mean())
    assert measures_of_flags.by_row(true, predicted)[f"f1_{average}"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "model"),
    [("numbers", KNeighborsRegressor(3)), ("multi-label", plain(LogisticRegression(alpha=0.01)))],
)
def test_a_model_of_the_users_is_trained_and_shipped(kind, model):
    labels, targets, _, _ = KINDS[kind]
    report = compare(TEXTS, "porter", labels=labels, classifiers=[model], **QUICK)
    assert measured(kind, targets, report.pipeline().fit(TEXTS, targets).predict(TEXTS)) > 0.5


@pytest.mark.parametrize("kind", KINDS)
def test_a_transformer_is_fine_tuned_and_a_frozen_one_is_read(kind, tiny, tmp_path):
    import torch
    import transformers

    labels, targets, _, _ = KINDS[kind]
    tuning = {"classifiers": f"hf:{tiny['electra']}", "epochs": 80, "learning_rate": 5e-3}
    report = compare(
        TEXTS, "porter", labels=labels, test_set=(TEXTS, labels), metrics="mpd", **tuning
    )
    assert report.results["porter"]["mpd_original"] > 0.7

    names = ["score"] if kind == "numbers" else list(ROOTS)
    transformers.set_seed(0)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        tiny["electra"], id2label=dict(enumerate(names)), initializer_range=1.0
    ).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny["electra"])
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    with torch.no_grad():
        logits = model(**tokenizer(TEXTS, padding=True, return_tensors="pt")).logits.numpy()
    expected = measured(kind, targets, logits[:, 0] if kind == "numbers" else logits > 0)
    result = score("mpd", TEXTS, STEMS, labels=labels, model=tmp_path)
    assert result["mpd_original"] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_the_report_says_that_repair_needs_classes(kind):
    report = compare(TEXTS, ["porter", "porter+repair"], labels=KINDS[kind][0], **QUICK)
    assert "learns from a class" in report.failures["porter+repair"]
    assert any("costly merges need classes" in notice for notice in report.notices)


def test_shuffled_numbers_teach_nothing():
    report = compare(TEXTS, "porter", labels=random.Random(1).sample(RATINGS, 90), **QUICK)
    assert report.recommendation["decision"] == "undecided"


@pytest.mark.parametrize(
    ("file", "options", "original", "change"),
    [
        ("goemotions/dev.tsv", {"text_column": 1, "task": "multi-label"}, 0.341, 0.020),
        ("vader/amazon.txt", {"text_column": 3}, 0.477, 0.005),
    ],
)
def test_public_corpora_score_as_with_plain_scikit_learn(data, file, options, original, change):
    how = {"language": "en", "metrics": "mpd", "repeats": 1, "representation": "tfidf"}
    result = compare(data / file, "snowball", label_column=2, **how, **options).results["snowball"]
    assert (result["mpd_original"], result["mpd"]) == pytest.approx((original, change), abs=0.02)


def test_the_order_of_label_columns_moves_no_score():
    flags = pd.DataFrame(FLAGS, columns=list(ROOTS))
    reports = [
        compare(TEXTS, "porter", labels=labels, details=True, **QUICK)
        for labels in (LISTS, flags[["sport", "art", "law"]])
    ]
    from_lists, from_columns = (report.results["porter"] for report in reports)
    assert from_columns["mpd_details"]["folds"] == from_lists["mpd_details"]["folds"]
    assert from_columns["mpd"] == pytest.approx(from_lists["mpd"])


def test_the_pipeline_reads_typed_numbers_and_leaves_out_gaps():
    typed = ["", *(f"{rating:.3f}0".replace(".", ",") for rating in RATINGS[1:])]
    model = compare(TEXTS, "porter", labels=typed, **QUICK).pipeline("none").fit(TEXTS, typed)
    ratings = np.round(RATINGS[1:], 3)
    expected = plain(clone(model[-1])).fit(TEXTS[1:], ratings)
    assert model.predict(TEXTS) == pytest.approx(expected.predict(TEXTS))
    assert model.score(TEXTS, typed) == pytest.approx(expected.score(TEXTS[1:], ratings))


def test_the_pipeline_reads_yes_and_no_and_leaves_out_unlabelled_rows():
    typed = pd.DataFrame(np.where(FLAGS, "yes", "no"), columns=list(ROOTS))
    typed.iloc[0] = "-1"
    model = compare(TEXTS, "porter", labels=typed, **QUICK).pipeline("none").fit(TEXTS, typed)
    expected = balanced().fit(TEXTS[1:], FLAGS[1:])
    assert np.array_equal(model.predict(TEXTS), expected.predict(TEXTS))
    assert model.score(TEXTS, typed) == expected.score(TEXTS[1:], FLAGS[1:])


@pytest.mark.parametrize("cells", [[4.5, 1.0, 2.0], [1, "b", "c"], [["a"], ["b"], ["c"]]])
def test_the_pipeline_takes_any_classes_that_compare_takes(cells):
    labels = [cells[len(row)] for row in LISTS]
    report = compare(TEXTS, "porter", labels=labels, task="classes", **QUICK)
    model = report.pipeline().fit(TEXTS, labels)
    assert len(model.classes_) == 3
    assert model.score(TEXTS, labels) > 0.9


def test_repeats_do_not_narrow_the_interval_of_a_regression():
    options = QUICK | {"repeats": 4, "details": True}
    result = compare(TEXTS, "porter", labels=RATINGS, **options).results["porter"]
    ridge = result["mpd_details"]["classifiers"]["ridge"]
    differences = np.subtract(ridge["normalized"]["r2"], ridge["original"]["r2"])
    error = np.sqrt((1 / 3 + 1 / 2) * differences.var(ddof=1))
    assert result["mpd_high"] - result["mpd"] == pytest.approx(stats.t.ppf(0.975, 11) * error)
