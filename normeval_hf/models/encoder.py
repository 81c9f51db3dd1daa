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
from normeval_hf.models.pretrained import Checkpoint
from normeval_hf.models.sentence_files import SentenceLayout, read_layout

_BATCH_TOKENS = {"cpu": 2048, "accelerator": 32768}
_PADDING = 0.025  # of a full batch: about what one more call of the model costs
_BLIND_TO_PADDING = ("bert", "distilbert", "electra", "mpnet", "roberta", "xlm-roberta")
Tokens = tuple[int, ...]
_loading = threading.Lock()


class Encoder:
    """The mean of a transformer's last layer."""

    def __init__(self, checkpoint: Checkpoint, window: int | None, device: Any, dtype: Any) -> None:
        self.tokenizer = checkpoint.load_tokenizer()
        self.model = _load_transformer(checkpoint, dtype).to(device).eval()
        self._device = device
        self._window = window or pretrained.window(self.tokenizer, self.model.config)
        special = self.tokenizer("a", return_special_tokens_mask=True)["special_tokens_mask"]
        self._opening, self._closing = special.index(0), special[::-1].index(0)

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
        owners: dict[Tokens, list[int]] = defaultdict(list)
        for text, ids in enumerate(self.tokenizer(texts, verbose=False)["input_ids"]):
            for chunk in self._chunks(ids):
                owners[tuple(chunk)].append(text)
        sums = np.zeros((len(texts), self.model.config.hidden_size), np.float32)
        tokens = np.zeros((len(texts), 1), np.float32)
        for batch in self._batches(sorted(owners, key=lambda ids: (len(ids), ids)), batch_size):
            for sequence, total in zip(batch, self._summed(batch), strict=True):
                for text in owners[sequence]:
                    sums[text] += total
                    tokens[text] += len(sequence)
        return sums / np.maximum(tokens, 1)

    def _batches(self, sequences: list[Tokens], size: int | None) -> Iterator[list[Tokens]]:
        budget = _BATCH_TOKENS.get(self._device.type, _BATCH_TOKENS["accelerator"])
        padding = budget * _PADDING if self.model.config.model_type in _BLIND_TO_PADDING else 0
        batch, used = list[Tokens](), 0
        for ids in sequences:
            full = len(batch) >= (size or budget // len(ids))
            if batch and (full or len(batch) * len(ids) - used > padding):
                yield batch
                batch, used = [], 0
            batch.append(ids)
            used += len(ids)
        yield from [batch] * bool(batch)

    @torch.inference_mode()
    def _summed(self, batch: list[Tokens]) -> np.ndarray:
        longest, pad = len(batch[-1]), (self.tokenizer.pad_token_id or 0,)
        ids = torch.tensor([one + pad * (longest - len(one)) for one in batch], device=self._device)
        mask = torch.tensor([[at < len(one) for at in range(longest)] for one in batch]).to(ids)
        padded = {"attention_mask": mask} if len(batch[0]) < longest else {}
        states = self.model(input_ids=ids, **padded).last_hidden_state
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
                str(checkpoint.folder), device=str(device), model_kwargs={"dtype": dtype}
            ).to(dtype)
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
        cut = max(text.rfind(" ", middle // 2, middle), 0) or middle
        return self._pieces(text[:cut]) + self._pieces(text[cut:])

    def encode(self, texts: list[str], batch_size: int | None = None) -> np.ndarray:
        by_text = list(map(self._pieces, texts))
        pieces, tokens = zip(*(piece for own in by_text for piece in own), strict=True)
        with self._running:
            vectors = self.model.encode(list(pieces), batch_size=batch_size or 32)
        starts, weights = np.cumsum([0, *map(len, by_text[:-1])]), np.maximum(tokens, 1)[:, None]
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
    how = pretrained.pick_device(device), pretrained.torch_type(precision)
    with pretrained.loading(checkpoint.role, checkpoint.name):
        layout = read_layout(checkpoint.folder)
    encoder: Encoder | SentenceEncoder
    with torch.random.fork_rng(devices=[]):  # unused heads draw random weights
        if layout.mean_only and layout.transformer and not through_library:
            encoder = Encoder(replace(checkpoint, folder=layout.transformer), layout.window, *how)
        else:
            encoder = SentenceEncoder(checkpoint, layout, *how)
        onednn.accelerate(encoder.model)
    return encoder
