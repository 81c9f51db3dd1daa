"""Texts to mean-pooled vectors through a transformers model."""

import threading
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch

from normeval_hf.errors import InputError
from normeval_hf.models import onednn, pretrained

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
_BATCH_TOKENS = {"cpu": 2048, "accelerator": 32768}
_loading = threading.Lock()


class Encoder:
    def __init__(self, name: str, device: str | None, precision: str) -> None:
        self.device = pretrained.pick_device(device)
        with torch.random.fork_rng(devices=[]):  # unused heads draw random weights
            model = pretrained.load("AutoModel", name, "encoder", dtype=_DTYPES[precision])
            self.revision = pretrained.revision(name)
            self.tokenizer = pretrained.load("AutoTokenizer", name, "encoder")
            self._window = pretrained.window(self.tokenizer, model.config)
            model = model.get_encoder() if model.config.is_encoder_decoder else model
            self._model = model.to(self.device).eval()
            onednn.accelerate(self._model)
        self._tokenizing = threading.Lock()  # a call sets the tokenizer's truncation

    def encode(self, texts: list[str], batch_size: int | None = None) -> np.ndarray:
        """Each distinct token sequence runs once, beside others of its length, with no padding."""
        with self._tokenizing:
            chunks = self.tokenizer(
                texts,
                truncation=True,
                max_length=self._window,
                return_overflowing_tokens=True,
                return_attention_mask=False,
                return_token_type_ids=False,
            )
        owners: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for ids, text in zip(
            chunks["input_ids"], chunks["overflow_to_sample_mapping"], strict=True
        ):
            owners[tuple(ids)].append(text)
        by_length = defaultdict(list)
        for ids in sorted(filter(None, owners)):
            by_length[len(ids)].append(ids)
        sums = np.zeros((len(texts), self._model.config.hidden_size), np.float32)
        tokens = np.zeros((len(texts), 1), np.float32)
        budget = _BATCH_TOKENS.get(self.device.type, _BATCH_TOKENS["accelerator"])
        for length, sequences in by_length.items():
            size = batch_size or max(1, budget // length)
            for start in range(0, len(sequences), size):
                batch = sequences[start : start + size]
                for ids, total in zip(batch, self._summed(batch), strict=True):
                    for text in owners[ids]:
                        sums[text] += total
                        tokens[text] += length
        return sums / np.maximum(tokens, 1)

    @torch.inference_mode()
    def _summed(self, batch: list[tuple[int, ...]]) -> np.ndarray:
        states = self._model(input_ids=torch.tensor(batch, device=self.device)).last_hidden_state
        return states.float().sum(dim=1).cpu().numpy()

    def echo(self, texts: list[str]) -> list[str]:
        """What is left of the texts after the tokenizer has read them."""
        with self._tokenizing, pretrained.quiet():
            ids = self.tokenizer(texts, add_special_tokens=False)["input_ids"]
            return list(self.tokenizer.batch_decode(ids, skip_special_tokens=True))


def load_encoder(name: str, device: str | None, precision: str) -> Encoder:
    folder = Path(name)
    if folder.is_file():
        raise InputError(f"encoder {name!r} is a file. Give the folder that holds the model.")
    saved = pretrained.revision(name) if folder.is_dir() else None
    with _loading:
        return _load(name, device, precision, saved)


@lru_cache(maxsize=3)
def _load(name: str, device: str | None, precision: str, saved: str | None) -> Encoder:
    """`saved` is in the key so that a folder that was written again is read again."""
    return Encoder(name, device, precision)
