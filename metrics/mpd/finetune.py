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

from normeval_hf.core.options import Options, TaskName
from normeval_hf.models import pretrained
from normeval_hf.models.devices import cluster_device_name, device_errors, pick_device
from normeval_hf.models.letters import letter_notices
from normeval_hf.models.pretrained import Checkpoint

_ROLE = "classifier"


class _Network:
    """A model on its device, which takes texts."""

    def __init__(self, model: Any, tokenizer: Any, device: Any, precision: str) -> None:
        self.model = model.to(device)
        self.device = device
        self._tokenizer = tokenizer
        self._window = pretrained.window(tokenizer, model.config)
        self._dtype = pretrained.torch_type(precision)

    def logits(self, texts: list[str]) -> Any:
        import torch

        batch = self._tokenizer(
            texts, padding=True, truncation=True, max_length=self._window, return_tensors="pt"
        )
        inputs = {key: batch[key].to(self.device) for key in ("input_ids", "attention_mask")}
        with torch.autocast(self.device.type, self._dtype, enabled=self._dtype != torch.float32):
            return self.model(**inputs).logits.float()


@dataclass(frozen=True)
class FineTuned:
    name: str  # not a Checkpoint, whose folder may be another on a cluster's worker
    revision: str
    epochs: float
    learning_rate: float
    batch_size: int
    seed: int
    device: str | None  # as the user gave it
    device_name: str
    precision: str

    @classmethod
    def of(cls, name: str, options: Options) -> FineTuned:
        checkpoint = Checkpoint.find(_ROLE, name)
        device = pick_device(options.device)
        with device_errors(device), _seeded(options.seed, device):
            _with_new_head(checkpoint, 2)  # a broken model fails before any other work
        return cls(
            name=checkpoint.name,
            revision=checkpoint.revision,
            epochs=options.epochs,
            learning_rate=options.learning_rate,
            batch_size=options.batch_size or 16,
            seed=options.seed,
            device=options.device,
            device_name=cluster_device_name(options),
            precision=options.precision,
        )

    def __repr__(self) -> str:
        return (
            f"hf:{self.name}@{self.revision}"
            f"(epochs={self.epochs:g},learning_rate={self.learning_rate:g},"
            f"batch_size={self.batch_size},{self.precision},{self.device_name})"
        )

    def _checkpoint(self) -> Checkpoint:
        """The revision that the signature names, on a cluster's worker too."""
        return Checkpoint.find(_ROLE, f"{self.name}@{self.revision}")

    def notices(self, texts: list[str]) -> list[str]:
        """About how well the model reads the corpus, whose original `texts` these are."""
        return letter_notices(f"hf:{self.name}", self._checkpoint().load_tokenizer(), texts)

    def fit_predict(
        self, task: TaskName, train: list[str], labels: np.ndarray, test: list[str]
    ) -> np.ndarray:
        from torch.nn import functional

        if task == "classes":
            outputs = int(labels.max()) + 1
            return self._logits(train, labels, outputs, functional.cross_entropy, test).argmax(1)
        if task == "multi-label":
            loss = functional.binary_cross_entropy_with_logits
            return self._logits(train, labels.astype(np.float32), labels.shape[1], loss, test) > 0
        # A new head starts near 0, whatever the scale of the numbers.
        mean, spread = labels.mean(), labels.std() or 1
        standard = ((labels - mean) / spread).astype(np.float32)[:, np.newaxis]
        return mean + spread * self._logits(train, standard, 1, functional.mse_loss, test)[:, 0]

    def _logits(
        self, train: list[str], labels: np.ndarray, outputs: int, loss: Any, test: list[str]
    ) -> np.ndarray:
        device = pick_device(self.device)
        # Both sides start from the same head.
        with device_errors(device), _seeded(self.seed, device):
            model, tokenizer = _with_new_head(self._checkpoint(), outputs)
            network = _Network(model, tokenizer, device, self.precision)
            self._train(network, train, labels, loss)
            return self._predict(network, test)

    def _train(self, network: _Network, texts: list[str], labels: np.ndarray, loss: Any) -> None:
        import torch

        model = network.model.train()
        steps = math.ceil(self.epochs * math.ceil(len(texts) / self.batch_size))
        optimizer = torch.optim.AdamW(
            model.parameters(), self.learning_rate, weight_decay=0, fused=True
        )
        decay = torch.optim.lr_scheduler.LinearLR(
            optimizer, start_factor=1, end_factor=0, total_iters=steps
        )
        scaler = torch.amp.GradScaler(network.device.type, enabled=self.precision == "fp16")
        for rows in islice(self._batches(len(texts)), steps):
            targets = torch.tensor(labels[rows], device=network.device)
            logits = network.logits([texts[row] for row in rows])
            scaler.scale(loss(logits, targets)).backward()
            scaler.unscale_(optimizer)
            torch.nn.utils.clip_grad_norm_(model.parameters(), max_norm=1)
            scaler.step(optimizer)
            scaler.update()
            decay.step()
            optimizer.zero_grad()

    def _predict(self, network: _Network, texts: list[str]) -> np.ndarray:
        import torch

        network.model.eval()
        with torch.no_grad():
            starts = range(0, len(texts), self.batch_size)
            logits = [network.logits(texts[start : start + self.batch_size]) for start in starts]
        return torch.cat(logits).cpu().numpy()

    def _batches(self, rows: int) -> Iterator[np.ndarray]:
        """Epoch after epoch without end, each in a new order."""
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
    _reset_head(model)
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    model.config.pad_token_id = tokenizer.pad_token_id
    return model, tokenizer


def _reset_head(model: Any) -> None:
    import torch

    body = set(model.base_model.modules())
    head = [layer for layer in model.modules() if layer not in body]
    for layer in head:
        for weight in layer.parameters(recurse=False):
            if weight.ndim > 1:
                torch.nn.init.normal_(weight, std=getattr(model.config, "initializer_range", 0.02))
            elif weight is getattr(layer, "bias", None):
                torch.nn.init.zeros_(weight)
            else:  # a layer norm's scale
                torch.nn.init.ones_(weight)


@contextmanager
def _seeded(seed: int, device: Any) -> Iterator[None]:
    """The caller gets their generators back, and may be inside `no_grad`."""
    import torch

    accelerators = [] if device.type == "cpu" else [device]
    forked = torch.random.fork_rng(accelerators, device_type=device.type)
    with pretrained.quiet(), forked, torch.inference_mode(False), torch.enable_grad():
        torch.default_generator.manual_seed(seed)
        for accelerator in accelerators:
            state = torch.Generator(accelerator).manual_seed(seed).get_state()
            torch.get_device_module(accelerator).set_rng_state(state, accelerator)
        yield
