"""A transformer classifier, fine-tuned afresh for each fold."""

import gc
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from normeval_hf.models import pretrained
from normeval_hf.options import Options

_ROLE = "classifier"


@dataclass(frozen=True)
class FineTuned:
    model: str
    epochs: float
    learning_rate: float
    batch_size: int
    seed: int
    device: str | None
    precision: str

    @classmethod
    def of(cls, model: str, options: Options) -> "FineTuned":
        pretrained.load("AutoConfig", model, _ROLE)  # a wrong name fails before any training
        pretrained.pick_device(options.device)
        return cls(
            model,
            options.epochs,
            options.learning_rate,
            options.batch_size or 16,
            options.seed,
            options.device,
            options.precision,
        )

    def __repr__(self) -> str:
        return (
            f"hf:{self.model}@{pretrained.revision(self.model)}"
            f"(epochs={self.epochs:g},learning_rate={self.learning_rate:g},"
            f"batch_size={self.batch_size},{self.precision})"
        )

    def fit_predict(self, train: list[str], labels: np.ndarray, test: list[str]) -> np.ndarray:
        with pretrained.quiet(), _own_randomness(), tempfile.TemporaryDirectory() as folder:
            predictions = self._run(train, labels, test, folder)
        gc.collect()  # a Trainer holds its model in reference cycles
        return predictions

    def _run(
        self, train: list[str], labels: np.ndarray, test: list[str], folder: str
    ) -> np.ndarray:
        import torch
        from transformers import PrinterCallback, Trainer, TrainingArguments, set_seed

        set_seed(self.seed)  # both sides start from the same head
        tokenizer = pretrained.load("AutoTokenizer", self.model, _ROLE)
        model = pretrained.load(
            "AutoModelForSequenceClassification",
            self.model,
            _ROLE,
            num_labels=int(labels.max()) + 1,
            ignore_mismatched_sizes=True,
            problem_type="single_label_classification",
            dtype=torch.float32,
        )
        if tokenizer.pad_token is None:
            tokenizer.pad_token = tokenizer.eos_token
            model.config.pad_token_id = tokenizer.pad_token_id
        longest = pretrained.window(tokenizer, model.config)
        train_ids, test_ids = (
            tokenizer(texts, truncation=True, max_length=longest)["input_ids"]
            for texts in (train, test)
        )
        arguments = TrainingArguments(
            folder,
            num_train_epochs=self.epochs,
            learning_rate=self.learning_rate,
            per_device_train_batch_size=self.batch_size,
            per_device_eval_batch_size=4 * self.batch_size,
            seed=self.seed,
            use_cpu=self.device == "cpu",
            bf16=self.precision == "bf16",
            fp16=self.precision == "fp16",
            save_strategy="no",
            logging_strategy="no",
            report_to="none",
            disable_tqdm=True,
            log_level="critical",
        )
        rows = [
            {"input_ids": ids, "labels": label}
            for ids, label in zip(train_ids, labels.tolist(), strict=True)
        ]
        trainer = Trainer(model, arguments, train_dataset=rows, processing_class=tokenizer)
        trainer.remove_callback(PrinterCallback)
        trainer.train()
        logits = trainer.predict([{"input_ids": ids} for ids in test_ids]).predictions
        trainer.accelerator.free_memory()
        return (logits[0] if isinstance(logits, tuple) else logits).argmax(axis=1)


@contextmanager
def _own_randomness() -> Iterator[None]:
    """Trainer seeds the global generators; the caller gets theirs back."""
    import torch

    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng():
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
