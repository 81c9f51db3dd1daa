from copy import deepcopy

import numpy as np
import pytest
import torch
import transformers
from accelerate.state import AcceleratorState

from normeval_hf import Options
from normeval_hf.metrics.mpd import finetune
from normeval_hf.models.pretrained import Checkpoint

ROWS = ["but the river", "when prices rose"] * 10
LABELS = np.array([0, 1] * 10)


def predictions(folder, **options):
    options = Options.of(**{"epochs": 6, "learning_rate": 0.01, "batch_size": 8} | options)
    return (
        finetune.FineTuned.of(folder, options)
        .fit_predict("classes", ROWS, LABELS, ROWS[:2])
        .tolist()
    )


@pytest.mark.parametrize(
    ("precision", "dtype"), [("fp32", torch.float32), ("bf16", torch.bfloat16)]
)
def test_batch_size_device_and_precision_whatever_the_gpus(tiny, monkeypatch, precision, dtype):
    seen = []

    def watch(layer, given, output):
        if isinstance(layer, torch.nn.Linear) and layer.out_features == 2 and layer.training:
            seen.append((len(output), output.dtype, output.device.type))

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    with torch.nn.modules.module.register_module_forward_hook(watch):
        assert predictions(tiny["electra"], device="cpu", precision=precision) == [0, 1]
    assert seen == [(rows, dtype, "cpu") for rows in (8, 8, 4) * 6]


def test_a_head_in_the_checkpoint_is_not_reused(tiny, tmp_path):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(tiny["electra"])
    for weight in model.classifier.parameters():
        torch.nn.init.constant_(weight, 7)
    model.save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny["electra"]).save_pretrained(tmp_path)
    fresh, _ = finetune._with_new_head(Checkpoint.find("classifier", str(tmp_path)), 2)
    assert max(weight.abs().max() for weight in fresh.classifier.parameters()) < 1
    torch.testing.assert_close(fresh.base_model.state_dict(), model.base_model.state_dict())


def test_the_callers_trainer_is_left_as_it_was(tiny, tmp_path):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(tiny["electra"])
    arguments = transformers.TrainingArguments(tmp_path, bf16=True, use_cpu=True, report_to="none")
    trainer = transformers.Trainer(model, arguments)
    try:
        with torch.inference_mode():  # as inside its evaluation
            assert predictions(tiny["electra"]) == [0, 1]
        assert trainer.accelerator.mixed_precision == "bf16"
    finally:
        AcceleratorState._reset_state(reset_partial_state=True)


def test_the_weights_are_those_that_trainer_reaches(tiny, tmp_path, monkeypatch):
    """In one batch and without dropout, so that no random draw parts the two."""
    still = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    ours = transformers.ElectraForSequenceClassification.from_pretrained(tiny["electra"], **still)
    theirs = deepcopy(ours)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny["electra"])
    monkeypatch.setattr(finetune, "_with_new_head", lambda *_: (ours, tokenizer))
    predictions(tiny["electra"], batch_size=20, device="cpu")
    arguments = transformers.TrainingArguments(
        tmp_path,
        num_train_epochs=6,
        learning_rate=0.01,
        per_device_train_batch_size=20,
        use_cpu=True,
        report_to="none",
    )
    rows = [
        dict(tokenizer(text)) | {"label": int(label)}
        for text, label in zip(ROWS, LABELS, strict=True)
    ]
    transformers.Trainer(theirs, arguments, train_dataset=rows, processing_class=tokenizer).train()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=1e-3, rtol=0)
