"""A transformer classifier, fine-tuned afresh for each fold.

The recipe is Trainer's default: AdamW, a linear decay and clipping at 1. Trainer itself would take
every GPU, and reset the state of a Trainer that the caller is running.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np

from normeval_hf.core.options import Options
from normeval_hf.models import pretrained
from normeval_hf.models.pretrained import Checkpoint

_ROLE = "classifier"


@dataclass(frozen=True)
class FineTuned:
    name: str  # not a Checkpoint, whose folder may be another on a cluster's worker
    revision: str
    epochs: float
    learning_rate: float
    batch_size: int
    seed: int
    device: str | None
    precision: str

    @classmethod
    def of(cls, name: str, options: Options) -> "FineTuned":
        checkpoint = Checkpoint.find(_ROLE, name)
        with _seeded(options.seed, pretrained.pick_device(options.device)):
            _with_new_head(checkpoint, 2)  # a broken model fails before any other work
        return cls(
            name,
            checkpoint.revision,
            options.epochs,
            options.learning_rate,
            options.batch_size or 16,
            options.seed,
            options.device,
            options.precision,
        )

    def __repr__(self) -> str:
        return (
            f"hf:{self.name}@{self.revision}"
            f"(epochs={self.epochs:g},learning_rate={self.learning_rate:g},"
            f"batch_size={self.batch_size},{self.precision})"
        )

    def fit_predict(self, train: list[str], labels: np.ndarray, test: list[str]) -> np.ndarray:
        import torch

        device = pretrained.pick_device(self.device)
        with _seeded(self.seed, device):  # both sides start from the same head
            checkpoint = Checkpoint.find(_ROLE, self.name)
            model, tokenizer = _with_new_head(checkpoint, int(labels.max()) + 1)
            longest = pretrained.window(tokenizer, model.config)
            dtype = pretrained.torch_type(self.precision)

            def logits(texts: list[str]) -> Any:
                batch = tokenizer(
                    texts, padding=True, truncation=True, max_length=longest, return_tensors="pt"
                )
                inputs = {key: batch[key].to(device) for key in ("input_ids", "attention_mask")}
                with torch.autocast(device.type, dtype, enabled=self.precision != "fp32"):
                    return model(**inputs).logits.float()

            steps = math.ceil(self.epochs * math.ceil(len(train) / self.batch_size))
            optimizer = torch.optim.AdamW(
                model.to(device).train().parameters(),
                self.learning_rate,
                weight_decay=0,
                fused=True,
            )
            decay = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
            scaler = torch.amp.GradScaler(device.type, enabled=self.precision == "fp16")
            for rows in islice(self._batches(len(train)), steps):
                targets = torch.tensor(labels[rows], device=device)
                loss = torch.nn.functional.cross_entropy(logits([train[r] for r in rows]), targets)
                scaler.scale(loss).backward()
                scaler.unscale_(optimizer)
                torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
                scaler.step(optimizer)
                scaler.update()
                decay.step()
                optimizer.zero_grad()
            model.eval()
            with torch.no_grad():
                starts = range(0, len(test), self.batch_size)
                scores = [logits(test[start : start + self.batch_size]) for start in starts]
        return torch.cat(scores).argmax(dim=1).cpu().numpy()

    def _batches(self, rows: int) -> Iterator[np.ndarray]:
        for epoch in count():
            order = np.random.default_rng([self.seed, epoch]).permutation(rows)
            yield from np.split(order, range(self.batch_size, rows, self.batch_size))


def _with_new_head(checkpoint: Checkpoint, classes: int) -> tuple[Any, Any]:
    """The model and its tokenizer. A head that the checkpoint has was for other classes."""
    import torch

    def in_head(model: Any, weight: str) -> bool:
        return not weight.startswith(f"{model.base_model_prefix}.") or ".pooler." in weight

    tokenizer = checkpoint.load_tokenizer()
    model = checkpoint.load_model(
        "AutoModelForSequenceClassification", in_head, num_labels=classes, dtype=torch.float32
    )
    body = set(model.base_model.modules())
    for layer in model.modules():
        for weight in () if layer in body else layer.parameters(recurse=False):
            if weight.ndim > 1:
                torch.nn.init.normal_(weight, std=getattr(model.config, "initializer_range", 0.02))
            else:  # a bias, or a layer norm's scale
                torch.nn.init.constant_(weight, 0 if weight is getattr(layer, "bias", None) else 1)
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    model.config.pad_token_id = tokenizer.pad_token_id
    return model, tokenizer


@contextmanager
def _seeded(seed: int, device: Any) -> Iterator[None]:
    """The caller gets their generators back, and may be inside a `no_grad` of their own."""
    import torch

    others = [] if device.type == "cpu" else [device]
    forked = torch.random.fork_rng(others, device_type=device.type)
    with pretrained.quiet(), forked, torch.inference_mode(False), torch.enable_grad():
        torch.default_generator.manual_seed(seed)
        for other in others:
            state = torch.Generator(other).manual_seed(seed).get_state()
            torch.get_device_module(other).set_rng_state(state, other)
        yield
