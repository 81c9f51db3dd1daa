"""Frozen models, dense search, subwords and the learning curve."""

import random

import datasets
import numpy as np
import pytest
from conftest import score, words_in
from scipy import stats
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from normeval_hf import InputError, Normalizer, compare, normalize
from normeval_hf.metrics.mpd import curve, measures

SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


@pytest.fixture(scope="module")
def trained(sample):
    model = make_pipeline(TfidfVectorizer(analyzer=words_in), LinearSVC())
    return model.fit(sample[0][::2], sample[2][::2])


def test_a_fitted_pipeline_is_judged_as_it_is(sample, trained):
    texts, labels = sample[0][1::2], np.array(sample[2][1::2])
    cut = normalize(texts, "truncate:2")
    before, after = (trained.predict(side) for side in (texts, cut))
    report = compare(texts, "truncate:2", labels=labels, model=trained, metrics="mpd")
    result = report.results["truncate:2"]
    assert [result["mpd_original"], result["mpd_normalized"]] == pytest.approx(
        [f1_score(labels, side, average="macro") for side in (before, after)]
    )
    assert (result["verdict"], report.recommendation["holds_for"]) == (
        "harmful",
        "Pipeline as it is",
    )
    broken = report.to_dict()["findings"]["truncate:2"]["lists"]["broken"]
    assert broken["method"].startswith(f"{((before == labels) & (after != labels)).sum()} of")
    row = broken["entries"][0]["example"]["row"] - 1
    assert broken["entries"][0]["note"].startswith(f"{before[row]} became {after[row]}; ")
    paired = stats.ttest_rel(1.0 * (after == labels), 1.0 * (before == labels)).pvalue
    for copies in (1, 3):  # which are no new evidence
        module = score(
            "mpd",
            texts * copies,
            cut * copies,
            labels=[*labels] * copies,
            model=trained,
            scoring="accuracy",
        )
        assert module["mpd_p_value"] == pytest.approx(paired)


def test_the_flipped_predictions_are_listed_shortest_first():
    texts = ["many big cats", "cats", "big dogs", "cat", "bird"]
    labels = ["other", "other", "dog", "cat", "other"]

    def model(batch):
        last_words = [text.split()[-1] for text in batch]
        return [word if word in ("cat", "dog") else "other" for word in last_words]

    report = compare(texts, "porter", labels=labels, model=model, metrics="mpd")
    lists = report.to_dict()["findings"]["porter"]["lists"]
    rows = {
        key: [entry["example"]["row"] for entry in lists[key]["entries"]]
        for key in ("broken", "mended")
    }
    assert rows == {"broken": [2, 1], "mended": [3]}
    assert lists["mended"]["entries"][0]["words"] == ["dogs"]


def test_up_to_a_fifth_of_the_answers_may_be_no_label_and_count_as_wrong():
    texts = [f"{label} {row}" for row, label in enumerate("ab" * 10)]

    def accuracy(strays):
        def model(batch):
            return ["unsure" if text in texts[:strays] else text[0] for text in batch]

        how = {"labels": ["a", "b"] * 10, "model": model, "scoring": "accuracy"}
        return compare(texts, "none", metrics="mpd", **how).results["none"]["mpd_original"]

    assert accuracy(strays=4) == 16 / 20
    with pytest.raises(InputError, match="labels do not match"):
        accuracy(strays=5)


def test_your_own_model_decides_over_search(sample, trained):
    texts, _, labels = (column[:60] for column in sample)
    search = {"queries": texts[:30], "relevant": range(30), "metrics": "mpd,retrieval"}
    report = compare(texts, "porter", labels=labels, model=trained, **search)
    assert "retrieval" in report.results["porter"]
    assert report.summary.layout.task == "mpd"


def test_the_jackknife_values_are_those_of_leaving_each_row_out():
    draw = np.random.default_rng(0)
    for _ in range(10):
        true, predicted = draw.integers(0, 7, (2, 14))
        for kind in ("macro", "weighted"):
            without = np.array(
                [
                    f1_score(np.delete(true, at), np.delete(predicted, at), average=kind)
                    for at in range(14)
                ]
            )
            expected = f1_score(true, predicted, average=kind) - 13 * (without - without.mean())
            assert measures.by_row(true, predicted)[f"f1_{kind}"] == pytest.approx(expected)


def test_a_function_gets_each_distinct_text_once_in_batches():
    texts, batches = [f"{word} {at % 40}" for at in range(80) for word in ("good", "cats")], []

    def model(batch):
        batches.append(batch)
        return ["Positive." if "good" in text else " negative" for text in batch]

    report = compare(
        texts,
        ["porter", "truncate:3"],
        labels=["positive", "negative"] * 80,
        model=model,
        metrics="mpd",
    )
    asked = [text for batch in batches for text in batch]
    assert len(asked) == len(set(asked)) == 160
    assert max(map(len, batches)) == 32
    assert [one["mpd_normalized"] for one in report.results.values()] == pytest.approx([1, 1 / 3])


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (
            lambda texts: ["a" if text != "text 7" else 1 / 0 for text in texts],
            "row 8 .*ZeroDivision",
        ),
        (lambda texts: ["a"], "1 answer for 20 texts"),
        (lambda texts: "a", "single string"),
        (lambda texts: ["yes"] * len(texts), "answers: 'yes'. The corpus's are: 'a', 'b'"),
        (LinearSVC(), "not a fitted classifier"),
        (
            LinearSVC().fit([[0], [1]], ["a", "c"]),
            "labels are: 'a', 'c'. The corpus's are: 'a', 'b'",
        ),
    ],
)
def test_refusals(model, cause):
    with pytest.raises(InputError, match=cause):
        compare(
            [f"text {at}" for at in range(20)],
            "porter",
            labels=["a", "b"] * 10,
            model=model,
            metrics="mpd",
        )


def test_a_class_label_matches_by_name_or_number(sample, trained):
    import normeval_hf

    corpus = normeval_hf.load_corpus("sample", "en")
    names = corpus.features["label"].names

    def by_name(texts):
        return [names[number] for number in trained.predict(texts)]

    scores = {
        compare(rows, "porter", labels=labels, model=model, metrics="mpd").results["porter"]["mpd"]
        for rows, labels in ((corpus, None), (sample[0], corpus["label"]))
        for model in (trained, by_name)
    }
    assert max(scores) == pytest.approx(min(scores))


def test_repair_never_sees_the_label_of_a_row_that_the_model_is_tested_on():
    """Each word has just enough rows to be kept, if its own row counts too."""
    rows = [
        (f"w{word}{end} n{at}", end or "plain")
        for word in "abcdefgh"
        for end in ("s", "")
        for at in range(3)
    ]
    texts, labels = map(list, zip(*rows, strict=True))

    def model(batch):
        return ["s" if text.split()[0].endswith("s") else "plain" for text in batch]

    step = Normalizer(lambda word: word.removesuffix("s"), "repair")
    report = compare(
        texts, {"it": step}, labels=labels, model=model, metrics="mpd", scoring="accuracy"
    )
    assert len(report.normalizer("it").kept) == 8
    assert report.results["it"]["mpd_normalized"] < 0.9


def test_a_generator_with_a_scoring_function(tmp_path, report_of, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "def shout(texts): return [text.upper() for text in texts]\n"
        "def letters(prediction, target): return 10 * sum(map(str.__eq__, prediction, target))"
    )
    (tmp_path / "a.csv").write_text(
        "text,target\n" + "".join(f"{n} cats,{n} CATS\n" for n in range(10))
    )
    how = ["--model", "python:mine.py:shout", "--scoring", "python:mine.py:letters"]
    result = report_of("a.csv", "-n", "porter", "--metrics", "mpd", *how)["results"]["porter"]
    assert (result["mpd_original"], result["mpd"], result["verdict"]) == (60, -10, "harmful")


def test_a_hub_classifier_gives_its_pipelines_predictions():
    import transformers

    texts = [
        "a lovely, moving film",
        "hopeless and boring",
        "not amusing at all",
        "brilliantly acted",
    ]
    labels, cut = ["positive", "negative", "negative", "positive"], normalize(texts, "truncate:3")
    own = [
        one["label"].lower()
        for one in transformers.pipeline(model=SST2, task="text-classification")(cut)
    ]
    result = score("mpd", texts, cut, labels=labels, model=SST2, scoring="accuracy")
    assert (result["mpd_original"], result["mpd_normalized"]) == (1, np.mean(np.equal(own, labels)))
    with pytest.warns(UserWarning, match="0 is 'NEGATIVE', 1 is 'POSITIVE'"):
        numbered = score("mpd", texts, cut, labels=[1, 0, 0, 1], model=SST2, scoring="accuracy")
    assert numbered == result
    with pytest.raises(InputError, match="needs an NLI model"):
        score("mpd", texts, cut, labels=labels, model=f"zero-shot:{SST2}")


def test_zero_shot_asks_with_the_class_names(tiny, sample, tmp_path):
    import transformers

    names = dict(enumerate(["contradiction", "entailment"]))
    config = {"id2label": names, "label2id": {name: at for at, name in names.items()}}
    transformers.AutoModelForSequenceClassification.from_pretrained(
        tiny["electra"], **config
    ).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny["electra"]).save_pretrained(tmp_path)
    texts, labels = sample[0][:12], ["the_river", "a_house", "school"] * 4
    answers = transformers.pipeline("zero-shot-classification", str(tmp_path))(
        texts, ["a house", "school", "the river"]
    )
    hits = [
        one["labels"][0] == label.replace("_", " ")
        for one, label in zip(answers, labels, strict=True)
    ]
    result = score(
        "mpd",
        texts,
        texts,
        labels=labels,
        model=f"zero-shot:{tmp_path}",
        scoring="accuracy",
        details=True,
        batch_size=1,
    )
    assert result["mpd_details"]["classifiers"]["model"]["original"]["accuracy"] == hits


def test_dense_search_uses_the_models_own_prompts(tiny, sample, tmp_path):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(
        tiny["electra"], prompts={"query": "the river ", "document": "school "}
    )
    model.save(str(tmp_path))
    passages, queries = sample[0][:300], [text[:25] for text in sample[0][:30]]
    scores = model.similarity(model.encode_query(queries), model.encode_document(passages)).numpy()
    ranks = (scores >= scores.diagonal()[:, None]).sum(axis=1)
    given = {"queries": queries, "relevant": range(30), "metrics": "retrieval", "measure": "map"}
    report = compare(passages, "porter", retriever=tmp_path, **given)
    assert report.results["porter"]["retrieval_original"] == pytest.approx(
        np.mean(1 / ranks), abs=1e-4
    )
    assert report.recommendation["holds_for"] == f"search with {tmp_path}"


def test_subwords(sample, tiny):
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(tiny["electra"])
    before, after = (sum(len(tokenizer.tokenize(text)) for text in side) for side in sample[:2])
    report = compare(
        sample[0], "snowball", language="en", metrics="subwords", subword_tokenizer=tiny["electra"]
    )
    expected = {
        "subwords": before / after,
        "subwords_original": before,
        "subwords_normalized": after,
    }
    assert expected.items() <= report.results["snowball"].items()
    for given in (tokenizer, tokenizer.backend_tokenizer):
        assert score("subwords", *sample[:2], subword_tokenizer=given) == expected
    entry = report.to_dict()["findings"]["snowball"]["lists"]["dearer"]["entries"][0]
    assert len(tokenizer.tokenize(entry["form"])) > len(tokenizer.tokenize(entry["words"][0]))
    assert "SUBWORDS" not in repr(
        compare(datasets.Dataset.from_dict({"text": ["a"]}), "porter", encoder=tiny["electra"])
    )


def test_smaller_training_sets_are_nested_and_stratified():
    labels, train = np.repeat([0, 1, 2], [600, 300, 100]), np.arange(0, 1000, 2)
    small, large = (curve.smaller(train, labels, size, [0]) for size in (50, 200))
    assert set(small) < set(large) < set(train)
    assert np.bincount(labels[small]).tolist() == [30, 15, 5]


def test_the_gain_on_banking77_shrinks_as_rows_are_added(real):
    report = compare(real("banking77"), "snowball", metrics="mpd", curve=True, repeats=1)
    result = report.results["snowball"]
    first, *_, last = result["curve"]
    assert (first["rows"], len(result["curve"]), last["change"]) == (300, 4, result["mpd"])
    assert first["change"] == pytest.approx(0.04, abs=0.015)
    assert abs(last["change"]) < 0.01
    assert "snowball's gain shrinks" in report.recommendation["reason"]
    assert report.render("html").count("MPD as the training set grows") >= 2


def test_a_gain_that_more_rows_make_needless_shrinks_along_the_curve():
    """Each noun has one label and six forms. Few rows show every noun, but only many every form."""
    draw = random.Random(0)
    nouns = [f"{first}o{last}" for first in "bcdfhj" for last in "bdgmp"]
    numbers = draw.choices(range(len(nouns)), k=900)
    texts = [f"{nouns[number]}{draw.choice('aeiouy')}" for number in numbers]
    how = {"metrics": "mpd", "classifiers": "nb", "groups": False, "folds": 5, "repeats": 1}
    labels = [number % 2 for number in numbers]
    report = compare(texts, {"it": lambda word: word[:3]}, labels=labels, curve=True, **how)
    first, *_, last = report.results["it"]["curve"]
    assert (first["rows"], last["rows"]) == (50, 720)
    assert first["low"] > 0.1 > last["high"]
    assert last["change"] == report.results["it"]["mpd"]
    assert report.render("html").count("MPD as the training set grows") >= 2  # table and chart


def test_the_module_gives_the_curve(sample):
    result = score("mpd", *sample[:2], labels=sample[2], curve=True, repeats=1)
    assert [point["rows"] for point in result["mpd_curve"]][:2] == [50, 100]
    assert result["mpd_curve"][-1]["mpd"] == result["mpd"]
