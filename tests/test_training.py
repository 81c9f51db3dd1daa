import json
import random
import re
import runpy
import sys

import numpy as np
import pytest
import torch
from conftest import ROOT, score
from sklearn.linear_model import LogisticRegression
from transformers import AutoTokenizer, EvalPrediction

import normeval_hf
from normeval_hf import InputError, NormalizationEvaluator
from normeval_hf.models import encoder


def padded(tokenizer, texts):
    ids = np.array(tokenizer(texts, padding=True)["input_ids"])
    return np.where(ids == tokenizer.pad_token_id, -100, ids)


def random_states():
    return random.getstate(), np.random.get_state()[1].copy(), torch.get_rng_state().numpy()


def test_trainer_metrics(tiny, sample):
    tokenizer = AutoTokenizer.from_pretrained(tiny["t5"])
    texts = sample[0][:8]
    stems = sample[1][:8]
    compute = normeval_hf.trainer_metrics(tokenizer, ["cr", "anld", "irs"], encoder=tiny["t5"])
    inputs = padded(tokenizer, texts)
    loads = encoder._load.cache_info().misses
    states = random_states()
    result = compute(EvalPrediction(padded(tokenizer, stems), inputs, inputs))
    assert result.items() >= score("anld", texts, stems).items()
    assert {type(value) for value in result.values()} == {float}
    silent = compute(EvalPrediction(np.zeros((8, 1), int), inputs, inputs))
    assert (silent["cr"], silent["anld"], silent["irs"], silent.keys()) == (0, 1, 0, result.keys())
    assert encoder._load.cache_info().misses == loads + 1
    np.testing.assert_equal(random_states(), states)
    with pytest.raises(InputError, match="include_for_metrics"):
        compute(EvalPrediction(inputs, inputs))
    with pytest.raises(InputError, match="predict_with_generate"):
        compute(EvalPrediction(np.zeros((8, 3, 5)), inputs, inputs))
    with pytest.raises(InputError, match="no labels"):
        normeval_hf.trainer_metrics(tokenizer, ["mpd"])


def run_example(monkeypatch, name, **flags):
    arguments = [f"--{flag.replace('_', '-')}={value}" for flag, value in flags.items()]
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")


def test_the_lemmatizer_example(tiny, tmp_path, monkeypatch):
    run_example(
        monkeypatch,
        "train_lemmatizer.py",
        model=tiny["t5"],
        encoder=tiny["electra"],
        rows=40,
        epochs=2,
        output=tmp_path,
    )
    state = json.loads(max(tmp_path.glob("*/trainer_state.json")).read_text())
    logged = [entry for entry in state["log_history"] if "eval_accuracy" in entry]
    assert logged[0].keys() >= {"eval_cr", "eval_anld", "eval_irs"}
    assert state["best_metric"] == max(entry["eval_accuracy"] for entry in logged)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_preprocessing_example_tests_its_own_model(tiny, data, tmp_path, monkeypatch, capsys):
    reports = []
    compare = normeval_hf.compare

    def recording(*arguments, **options):
        reports.append(compare(*arguments, **options))
        return reports[-1]

    monkeypatch.setattr(normeval_hf, "compare", recording)
    run_example(
        monkeypatch,
        "choose_preprocessing.py",
        corpus="sib200",
        data_dir=data / "sib200",
        model=tiny["electra"],
        epochs=1,
        folds=2,
        output=tmp_path,
    )
    printed = capsys.readouterr().out
    assert re.search(r"Test accuracy with (None|snowball|simplemma): 0\.\d+\n$", printed)
    (training,) = reports[0].summary.methods.records
    (tested,) = training.classifiers
    assert tested.fine_tuning.model.startswith(str(tiny["electra"]))
    assert (tested.fine_tuning.epochs, tested.fine_tuning.batch_size) == (1, 16)


def test_the_evaluator_has_normevals_shapes_and_our_numbers(sample, trigrams):
    texts, stems, labels = (column[:90] for column in sample)
    evaluator = NormalizationEvaluator(
        texts, stems, labels, [LogisticRegression(), LogisticRegression(alpha=0.02)], trigrams
    )
    result = evaluator.evaluate_all(lang="Global")
    assert list(result) == ["CR", "IRS", "SES", "AES", "ANLD", "MPD"]
    assert result["ANLD"] == evaluator.calculate_anld() == score("anld", texts, stems)["anld"]
    assert result["AES"] == evaluator.calculate_aes(
        evaluator.calculate_cr(), evaluator.calculate_irs(batch_size=8)
    )
    ours = score(
        "mpd", texts, stems, labels=labels, classifiers="lr", folds=5, scoring="f1_weighted"
    )
    first = result["MPD"]["LogisticRegression"]
    assert list(first) == [
        "Mean F1 Original",
        "Mean F1 Normalized",
        "F1 Std Dev (Norm)",
        "MPD (Delta)",
        "Wilcoxon Stat",
        "p-value",
        "Significant (p<0.05)",
    ]
    assert (first["MPD (Delta)"], first["p-value"]) == (ours["mpd"], ours["mpd_p_value"])
    assert result["MPD"]["LogisticRegression_2"] != first


def test_the_evaluator_on_two_rows_gives_all_but_mpd():
    from sentence_transformers import SentenceTransformer

    from normeval_hf.models.embedder import ENGLISH

    texts = ["Dogs were barking!", "A barking dog..."], ["dog bark", "a bark dog"]
    with pytest.warns(UserWarning, match="too few rows"):
        result = NormalizationEvaluator(
            *texts, [1, 0], [LogisticRegression()], SentenceTransformer(ENGLISH)
        ).evaluate_all()
    assert result["MPD"] is None
    assert result["IRS"] == pytest.approx(score("irs", *texts, language="en")["irs"], abs=1e-5)
