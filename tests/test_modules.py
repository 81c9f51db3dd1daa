import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import datasets
import evaluate
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from conftest import ROOT, python, score

import normeval_hf
from normeval_hf import InputError
from normeval_hf.core import catalog
from normeval_hf.models.encoder import Encoder
from normeval_hf.text import tokenized

ORIGINAL = ["The cats are running!", "A running cat.", "Cats ran"]
STEMS = ["the cat are run", "a run cat", "cat ran"]
SIX = ["cr", "irs", "ses", "aes", "anld", "mpd"]


@pytest.mark.parametrize("name", catalog.metric_names())
def test_loads_by_path_and_keys_start_with_the_name(name, sample, trigrams, tiny):
    texts, stems, labels = (column[:40] for column in sample)
    everything = {
        "labels": labels,
        "lemmas": stems,
        "queries": texts[:5],
        "normalized_queries": stems[:5],
        "relevant": range(5),
        "subword_tokenizer": tiny["electra"],
    }
    inputs = {
        "predictions": stems,
        "references": texts,
        "encoder": trigrams,
        "folds": 2,
        "repeats": 1,
        **everything,
    }
    result = evaluate.load(str(ROOT / "metrics" / name)).compute(**inputs)
    np.testing.assert_equal(result, normeval_hf.load(name).compute(**inputs))
    assert name in result
    assert all(
        key.startswith(name) and type(value) in (int, float) for key, value in result.items()
    )


def test_formulas(trigrams):
    combined = evaluate.combine(
        [normeval_hf.load(name) for name in ("cr", "irs", "ses", "aes", "divergence")]
    )
    result = combined.compute(STEMS, ORIGINAL, encoder=trigrams, beta=2)
    assert result["cr"] == 7 / 6
    assert result["ses"] == pytest.approx(result["irs"] * 7 / 6)
    assert result["aes"] == pytest.approx(5 * result["irs"] / 7 / (4 * result["irs"] + 1 / 7))
    from scipy.spatial.distance import jensenshannon

    # the, cats, are, running, a, cat, ran, run
    assert result["divergence"] == pytest.approx(
        jensenshannon([1, 2, 1, 2, 1, 1, 1, 0], [1, 0, 1, 0, 1, 3, 1, 2], 2) ** 2
    )


def test_each_metric_opens_with_its_formula():
    def formula(name, function=None):
        return getattr(catalog.metric_file(name, "score"), function or name)

    assert formula("cr")(12, 8) == 1.5
    assert formula("ses")(cr=1.5, irs=0.8) == pytest.approx(1.2)
    assert formula("aes")(cr=2, irs=1) == pytest.approx(2 / 3)
    distances = formula("anld", "distances")(["cats", "went"], ["cat", "go"])
    assert formula("anld")(distances, np.ones(2), 2) == (1 / 4 + 1) / 2
    assert formula("divergence", "jsd")([1, 1, 0], [0, 1, 1]) == pytest.approx(0.5)
    assert formula("mpd")([0.5, 0.7], [0.6, 0.8]) == pytest.approx(0.1)
    assert formula("paice", "indices")(["go", "go", "gap"], ["g", "w", "g"]) == (1, 0.5)
    cosines = formula("irs", "cosines")([[1, 0], [1, 0]], [[2, 0], [3, 4]])
    assert formula("irs")(cosines) == pytest.approx((1 + 3 / 5) / 2)


def shuffled_column(texts):
    return datasets.Dataset.from_dict({"t": ["spare", *texts[::-1]]}).select([3, 2, 1])["t"]


@pytest.mark.parametrize(
    "kind",
    [
        tuple,
        iter,
        np.array,
        lambda texts: np.array(texts, object),
        pa.array,
        lambda texts: pa.chunked_array([texts[:1], texts[1:]]),
        lambda texts: pa.array(texts).dictionary_encode(),
        lambda texts: pd.Series(texts, index=[9, 4, 7]),
        lambda texts: pd.Series(texts, dtype="category"),
        shuffled_column,
        lambda texts: datasets.Dataset.from_dict({"t": texts}).with_format("numpy")["t"],
    ],
)
def test_kinds_of_column(kind):
    assert (
        score("anld", kind(ORIGINAL), STEMS)
        == score("anld", ORIGINAL, kind(STEMS))
        == score("anld", ORIGINAL, STEMS)
    )


def test_combine_embeds_each_text_once_however_rows_arrive(sample, tiny, monkeypatch):
    texts, stems, labels = (column[:60] for column in sample)
    results = []
    seen = []
    encode = Encoder.encode

    def recorded(self, new):
        seen.extend(new)
        return encode(self, new)

    monkeypatch.setattr(Encoder, "encode", recorded)
    for feed in ("compute", "add_batch", "add"):
        options = {"encoder": tiny["electra"], "folds": 3, "representation": "embeddings"}
        combined = evaluate.combine([normeval_hf.load(name, **options) for name in SIX])
        if feed == "compute":
            results.append(combined.compute(stems, texts, labels=labels))
        elif feed == "add_batch":
            for batch in (slice(25), slice(25, None)):
                combined.add_batch(stems[batch], texts[batch], labels=labels[batch])
            results.append(combined.compute())
        else:
            for stem, text, label in zip(stems, texts, labels, strict=True):
                combined.add(stem, text, labels=label)
            results.append(combined.compute())
        assert sorted(seen) == sorted({*texts, *stems})
    assert results[0] == results[1] == results[2]


def test_combines_with_a_foreign_module(sample):
    class ExactMatch(evaluate.Metric):
        def _info(self):
            features = datasets.Features(
                dict.fromkeys(["predictions", "references"], datasets.Value("string"))
            )
            return evaluate.MetricInfo("", "", features)

        def _compute(self, predictions, references):
            return {"exact": sum(map(str.__eq__, predictions, references, strict=False))}

    texts, _, labels = (column[:30] for column in sample)
    combined = evaluate.combine([ExactMatch(), normeval_hf.load("mpd", folds=2)])
    combined.add_batch(texts, texts, labels=labels)
    assert combined.compute().items() >= {"exact": 30, "mpd": 0}.items()


@pytest.mark.parametrize("seed", range(3))
def test_unchanged_text_is_perfect(seed, trigrams):
    corpus = normeval_hf.load_corpus("sample", "bn" if seed else "en").shuffle(seed)[:50]
    combined = evaluate.combine(
        [normeval_hf.load(name, encoder=trigrams, repeats=1) for name in SIX]
    )
    result = combined.compute(corpus["text"], corpus["text"], labels=corpus["label"])
    assert [result[key] for key in ("cr", "anld", "irs", "mpd", "mpd_p_value")] == [1, 0, 1, 0, 1]


@pytest.mark.parametrize(("seed", "dropped", "max_rows"), [(0, 0.2, None), (1, 0, 90)])
def test_row_order_and_batching_move_no_score(
    seed, dropped, max_rows, sample, trigrams, monkeypatch
):
    draw = random.Random(seed)
    rows = draw.choices(list(zip(*sample, strict=True))[:150], k=150)
    rows = [
        (text, " ".join(stem for stem in stems.split() if draw.random() > dropped), label)
        for text, stems, label in rows
    ]

    def run():
        texts, stems, labels = zip(*rows, strict=True)
        modules = [
            normeval_hf.load(name, encoder=trigrams, max_rows=max_rows)
            for name in [*SIX, "divergence"]
        ]
        return evaluate.combine(modules).compute(stems, texts, labels=labels)

    before = run()
    draw.shuffle(rows)
    monkeypatch.setattr(tokenized, "BATCH_BYTES", 700)
    assert run() == pytest.approx(before, abs=1e-12)


def test_emptied_text_is_a_result(trigrams):
    names = ["cr", "irs", "ses", "aes", "anld", "divergence"]
    combined = evaluate.combine([normeval_hf.load(name, encoder=trigrams) for name in names])
    result = combined.compute(["", " ", "."], ORIGINAL)
    assert [result[name] for name in names] == [0, 0, 0, 0, 1, 1]


def test_case_and_punctuation_are_not_compression(real):
    texts = real("banking77")["text"][:]
    cleaned = ["".join(c for c in text.lower() if c.isalnum() or c.isspace()) for text in texts]
    assert score("cr", texts, cleaned)["cr"] == pytest.approx(1, abs=0.03)
    assert score("cr", texts, cleaned, tokenizer="whitespace")["cr"] > 1.8


@pytest.mark.parametrize(
    ("references", "predictions", "options", "cause"),
    [
        (["a", None], ["a", "b"], {}, r"references: row 2 \(index 1\) is None"),
        (["a", "b"], ["a", float("nan")], {}, "predictions: row 2 .* is NaN"),
        (pd.Series(["a", None]), ["a", "b"], {}, "row 2"),
        (["a", 7], ["a", "b"], {}, "row 2 .* is 7, not text"),
        (["a", b"b"], ["a", "b"], {}, "row 2 .* not text"),
        ([["a"]], ["a"], {}, "row 1 .* not text"),
        (["a", "\ud800"], ["a", "b"], {}, "row 2 .* surrogate"),
        ("cats", "cat", {}, "single string"),
        (
            ["a", "b"],
            ["a"],
            {},
            "Unequal lengths: predictions has 1 rows and the original texts have 2",
        ),
        ([], [], {}, "no rows"),
        (None, None, {}, "no rows"),
        (["a"], None, {}, "predictions must be a list"),
        (["", "?!"], ["a", "b"], {}, "no words"),
        (["a"], ["a"], {"tokeniser": "words"}, "Did you mean 'tokenizer'"),
        (["a"], ["a"], {"folds": 1}, "folds must be a whole number from 2"),
        (["a"], ["a"], {"margin": float("nan")}, "margin must be"),
        (["a"], ["a"], {"language": "klingonese"}, "Unknown language"),
        (["a"], ["a"], {"tokenizer": str.upper}, "tokenizer failed"),
        (["ok", "今天天气很好，我们去公园散步。"], ["a", "b"], {}, "Chinese.* row 2 .*tokenizer"),
        (["วันนี้อากาศดีมากเราไปเดินเล่นกัน"], ["a"], {}, "Thai.* row 1"),
        (["a" * 100_001], ["a"], {}, "over the limit"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_the_module_usable(
    references, predictions, options, cause
):
    module = normeval_hf.load("cr")
    with pytest.raises(InputError, match=cause):
        module.compute(predictions=predictions, references=references, **options)
    assert module.compute(predictions=STEMS, references=ORIGINAL)["cr"] == 7 / 6


def test_unspaced_scripts_work_once_their_words_are_given():
    assert score("cr", ["今天 天气 很 好"], ["今天 天气 好"])["cr"] == 4 / 3
    assert score("cr", ["今天天气很好"], ["今天天气好"], tokenizer=list)["cr"] == 5 / 4


def test_a_misspelt_option_is_refused_on_loading():
    with pytest.raises(InputError, match="Did you mean 'folds'"):
        normeval_hf.load("mpd", fold=3)


def test_added_rows_survive_a_bad_batch_and_a_failed_compute(trigrams):
    module = normeval_hf.load("irs")
    module.add_batch(predictions=STEMS, references=ORIGINAL)
    with pytest.raises(InputError, match="row 1"):
        module.add_batch(predictions=[None], references=["a"])
    with pytest.raises(InputError, match="encoder"):
        module.compute(encoder=5)
    copy = pickle.loads(pickle.dumps(module))
    assert copy.compute(encoder=trigrams) == score("irs", ORIGINAL, STEMS, encoder=trigrams)


def test_eight_threads_share_one_module(sample):
    texts, stems, labels = sample
    for name in ("anld", "mpd"):
        module = normeval_hf.load(name, folds=3, repeats=1)

        def run(start, module=module):
            rows = slice(start, start + 60)
            return module.compute(
                predictions=stems[rows], references=texts[rows], labels=labels[rows]
            )

        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(run, range(0, 320, 40))) == list(map(run, range(0, 320, 40)))


def test_two_processes_give_the_scores_of_one(sample, tmp_path):
    texts, stems, labels = (column[:80] for column in sample)
    (tmp_path / "rows").write_bytes(pickle.dumps((texts, stems, labels)))
    script = """
import pickle, sys, evaluate, normeval_hf
rank = int(sys.argv[1])
texts, stems, labels = (column[rank::2] for column in pickle.load(open("rows", "rb")))
settings = dict(num_process=2, process_id=rank, cache_dir=".", folds=3)
combined = evaluate.combine([normeval_hf.load(name, **settings) for name in ("anld", "mpd")])
combined.add_batch(stems, texts, labels=labels)
print(combined.compute())
"""
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(
            lambda rank: python("-c", script, rank, cwd=tmp_path).stdout, [0, 1]
        )
    assert first.strip() == str(
        score("anld", texts, stems) | score("mpd", texts, stems, labels=labels, folds=3)
    )
    assert second.strip() == "{}"
