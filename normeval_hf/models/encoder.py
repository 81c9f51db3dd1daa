"""Texts of any length to vectors, through a pretrained model."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import torch

from normeval_hf.models import onednn, pretrained
from normeval_hf.models.devices import device_errors, pick_device
from normeval_hf.models.pretrained import Checkpoint
from normeval_hf.models.sentence_files import SentenceLayout, read_layout

_BATCH_TOKENS = {"cpu": 2048, "accelerator": 32768}
_PADDING = 0.025  # of a full batch: about what one more call of the model costs
# Padding does not move these models' vectors. Others get batches of exactly one length.
_BLIND_TO_PADDING = ("bert", "distilbert", "electra", "mpnet", "roberta", "xlm-roberta")
Tokens = tuple[int, ...]
_loading = threading.Lock()


class Encoder:
    """The mean of a transformer's last layer."""

    def __init__(self, checkpoint: Checkpoint, window: int | None, device: Any, dtype: Any) -> None:
        self.tokenizer = checkpoint.load_tokenizer()
        self.model = _load_transformer(checkpoint, dtype).eval()
        with device_errors(device):
            self.model.to(device)
        self._device = device
        self._window = window or pretrained.window(self.tokenizer, self.model.config)
        special = self.tokenizer("a", return_special_tokens_mask=True)["special_tokens_mask"]
        # How many special tokens stand before a text, and how many after it.
        self._opening = special.index(0)
        self._closing = special[::-1].index(0)

    def _chunks(self, ids: list[int]) -> list[list[int]]:
        """Runs that fit the window, each between the special tokens."""
        if len(ids) <= self._window:
            return [ids] if ids else []
        end = len(ids) - self._closing
        size = self._window - self._opening - self._closing
        return [
            ids[: self._opening] + ids[start : min(start + size, end)] + ids[end:]
            for start in range(self._opening, end, size)
        ]

    def encode(self, texts: list[str], batch_size: int | None = None) -> np.ndarray:
        """Each distinct token sequence runs once, beside others of about its length."""
        rows_with: dict[Tokens, list[int]] = defaultdict(list)
        for row, ids in enumerate(self.tokenizer(texts, verbose=False)["input_ids"]):
            for chunk in self._chunks(ids):
                rows_with[tuple(chunk)].append(row)
        sums = np.zeros((len(texts), self.model.config.hidden_size), np.float32)
        token_counts = np.zeros((len(texts), 1), np.float32)
        shortest_first = sorted(rows_with, key=lambda ids: (len(ids), ids))
        for batch in self._batches(shortest_first, batch_size):
            with device_errors(self._device):
                totals = self._summed(batch)
            for sequence, total in zip(batch, totals, strict=True):
                for row in rows_with[sequence]:
                    sums[row] += total
                    token_counts[row] += len(sequence)
        return sums / np.maximum(token_counts, 1)

    def _batches(self, sequences: list[Tokens], size: int | None) -> Iterator[list[Tokens]]:
        """Sequences come shortest first. A batch ends when full, or before too much padding."""
        budget = _BATCH_TOKENS.get(self._device.type, _BATCH_TOKENS["accelerator"])
        can_pad = self.model.config.model_type in _BLIND_TO_PADDING
        most_padding = budget * _PADDING if can_pad else 0
        batch: list[Tokens] = []
        tokens_in_batch = 0
        for ids in sequences:
            is_full = len(batch) >= (size or budget // len(ids))
            padding = len(batch) * len(ids) - tokens_in_batch
            if batch and (is_full or padding > most_padding):
                yield batch
                batch = []
                tokens_in_batch = 0
            batch.append(ids)
            tokens_in_batch += len(ids)
        if batch:
            yield batch

    @torch.inference_mode()
    def _summed(self, batch: list[Tokens]) -> np.ndarray:
        """The sum of each sequence's last hidden states."""
        longest = len(batch[-1])
        pad = (self.tokenizer.pad_token_id or 0,)
        padded = [sequence + pad * (longest - len(sequence)) for sequence in batch]
        ids = torch.tensor(padded, device=self._device)
        lengths = torch.tensor([len(sequence) for sequence in batch])
        mask = (torch.arange(longest) < lengths[:, None]).to(ids)
        inputs = {"input_ids": ids}
        if len(batch[0]) < longest:
            inputs["attention_mask"] = mask
        states = self.model(**inputs).last_hidden_state
        return (mask[:, None].float() @ states.float())[:, 0].cpu().numpy()


class SentenceEncoder:
    """A model with its own pooling, dense layers or prompt, run by sentence-transformers."""

    def __init__(
        self, checkpoint: Checkpoint, layout: SentenceLayout, device: Any, dtype: Any
    ) -> None:
        self.tokenizer = None
        if layout.transformer:  # the library checks neither the tokenizer nor these weights
            inner = replace(checkpoint, folder=layout.transformer)
            self.tokenizer = inner.load_tokenizer()
            _load_transformer(inner, dtype)
        with pretrained.loading(checkpoint.role, checkpoint.name):
            from sentence_transformers import SentenceTransformer

            self.model = SentenceTransformer(
                str(checkpoint.folder), device="cpu", model_kwargs={"dtype": dtype}
            ).to(dtype)
        with device_errors(device):
            self.model.to(device)
        self._running = threading.Lock()  # a call sets its tokenizer's truncation

    def _pieces(self, text: str) -> list[tuple[str, int]]:
        """Parts that fit the window, which the library would cut off, and their weights."""
        if self.tokenizer is None:
            return [(text, 1)]
        prompt = self.model.prompts.get(self.model.default_prompt_name) or ""
        tokens = len(self.tokenizer(prompt + text, verbose=False)["input_ids"])
        if tokens <= self.model.max_seq_length or len(text) < 2:
            return [(text, tokens)]
        middle = len(text) // 2
        space = text.rfind(" ", middle // 2, middle)
        cut = space if space > 0 else middle
        return self._pieces(text[:cut]) + self._pieces(text[cut:])

    def encode(self, texts: list[str], batch_size: int | None = None) -> np.ndarray:
        """Each text gets the mean of its pieces' vectors, weighted by their tokens."""
        pieces: list[str] = []
        token_counts = []
        starts = []  # each text's first piece
        for text in texts:
            starts.append(len(pieces))
            for piece, tokens in self._pieces(text):
                pieces.append(piece)
                token_counts.append(tokens)
        with self._running, device_errors(self.model.device):
            vectors = self.model.encode(pieces, batch_size=batch_size or 32)
        weights = np.maximum(token_counts, 1)[:, None]
        return np.add.reduceat(vectors * weights, starts) / np.add.reduceat(weights, starts)


def _load_transformer(checkpoint: Checkpoint, dtype: Any) -> Any:
    """Without a decoder or a pooler, which no embedding uses."""
    from transformers import MODEL_FOR_TEXT_ENCODING_MAPPING

    encodes = type(checkpoint.load_config()) in MODEL_FOR_TEXT_ENCODING_MAPPING
    model = checkpoint.load_model(
        "AutoModelForTextEncoding" if encodes else "AutoModel",
        may_lack=lambda _, weight: weight.startswith(("pooler.", "decoder.")),
        dtype=dtype,
    )
    return model.get_encoder() if hasattr(model, "decoder") else model


def load_encoder(
    checkpoint: Checkpoint, device: str | None, precision: str, through_library: bool = False
) -> Encoder | SentenceEncoder:
    with _loading:
        return _load(checkpoint, device, precision, through_library)


@lru_cache(maxsize=3)  # a folder that was written again has another revision, and is read again
def _load(
    checkpoint: Checkpoint, device: str | None, precision: str, through_library: bool = False
) -> Encoder | SentenceEncoder:
    torch_device = pick_device(device)
    dtype = pretrained.torch_type(precision)
    with pretrained.loading(checkpoint.role, checkpoint.name):
        layout = read_layout(checkpoint.folder)
    encoder: Encoder | SentenceEncoder
    with torch.random.fork_rng(devices=[]):  # unused heads draw random weights
        if layout.mean_only and layout.transformer and not through_library:
            transformer = replace(checkpoint, folder=layout.transformer)
            encoder = Encoder(transformer, layout.window, torch_device, dtype)
        else:
            encoder = SentenceEncoder(checkpoint, layout, torch_device, dtype)
        onednn.accelerate(encoder.model)
    return encoder
