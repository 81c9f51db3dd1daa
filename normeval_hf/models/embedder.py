"""The encoder that the options name, with a bounded memo so that a text is embedded once."""

import inspect
import os
from collections.abc import Iterator
from functools import lru_cache
from importlib.metadata import version
from typing import Any

import numpy as np
import pyarrow as pa

from normeval_hf.core.cache import Cache
from normeval_hf.core.errors import DeviceFailed, InputError, cause, row_at
from normeval_hf.core.names import fingerprint
from normeval_hf.core.options import Options
from normeval_hf.core.parallel import on_cluster
from normeval_hf.core.progress import waiting
from normeval_hf.core.records import Encoder
from normeval_hf.models.devices import cluster_device_name
from normeval_hf.models.letters import letter_loss
from normeval_hf.models.pretrained import LIBRARIES, Checkpoint, named_errors
from normeval_hf.models.sentence_files import read_layout

ENGLISH = "distilbert/distilbert-base-uncased"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PAPER_BANGLA = "csebuetnlp/banglabert"

_MEMO_BYTES = 512_000_000
_SHARD = 256  # texts in one task of a cluster


def default_encoder(options: Options) -> str:
    if options.language == "bn" and options.protocol == "paper":
        return PAPER_BANGLA
    return ENGLISH if options.language == "en" else MULTILINGUAL


@lru_cache(maxsize=2)
def _vectors_of(model: str, device: str, precision: str, texts: str) -> dict[str, np.ndarray]:
    """Shared by the modules of a `combine`. Keyed by content alone, so it cannot go stale."""
    return {}


class Embedder:
    """A pretrained model is loaded only when a text is in neither the memo nor the cache."""

    def __init__(self, options: Options, corpus: pa.ChunkedArray) -> None:
        self._options = options
        source = default_encoder(options) if options.encoder is None else options.encoder
        self._source = os.fspath(source) if isinstance(source, os.PathLike) else source
        self._checkpoint = None
        self._loaded = None
        self._memo = {}
        self._cache = Cache(False)  # nothing tells whether an object has changed
        if isinstance(self._source, str):
            self._checkpoint = Checkpoint.find("encoder", self._source)
            self.name = f"{self._checkpoint.name}@{self._checkpoint.revision}"
            self._device_name = cluster_device_name(options)
            how = self.name, self._device_name, options.precision
            self._memo = _vectors_of(*how, fingerprint(corpus))
            self._cache = Cache(options.cache, "vectors", *how, self.record(), packages=LIBRARIES)
        elif callable(getattr(source, "encode", None)):
            self.name = type(source).__name__
        else:
            raise InputError(
                "encoder must be a Hub id, a folder, or an object with .encode(texts)."
            )

    def _encoder(self) -> Any:
        if self._checkpoint and not self._loaded:
            with waiting("loading the encoder"):
                self._loaded = _load(
                    self._checkpoint, self._options.device, self._options.precision
                )
        return self._loaded or self._source

    def record(self) -> Encoder:
        if self._checkpoint is None:
            return Encoder(self.name)
        with named_errors("encoder", self._source):
            mean_only = read_layout(self._checkpoint.folder).mean_only
        pooling = "mean" if mean_only else "sentence-transformers"
        precision = self._options.precision
        return Encoder(self.name, pooling, precision, version("transformers"), self._device_name)

    def embed(self, texts: list[str]) -> np.ndarray:
        """Unit vectors, a row for each text."""
        new = [text for text in dict.fromkeys(texts) if text not in self._memo]
        stored = self._cache.through(new, self._unit_vectors)
        vectors = (np.frombuffer(vector, np.float32) for vector in stored)
        fresh = dict(zip(new, vectors, strict=True))
        if new and len(self._memo) * len(stored[0]) < _MEMO_BYTES:
            self._memo.update(fresh)
        return np.stack([fresh[text] if text in fresh else self._memo[text] for text in texts])

    def _unit_vectors(self, texts: list[str]) -> list[bytes]:
        vectors = np.concatenate(list(self._encode(texts)))
        return vector_bytes(vectors, len(texts), f"encoder {self.name}", unit_length=True)

    def _encode(self, texts: list[str]) -> Iterator[np.ndarray]:
        options = self._options
        # A cluster's workers load a pretrained model themselves, at the same revision.
        source = self.name if options.scheduler and self._checkpoint else self._encoder()
        how = (source, options.device, options.precision, options.batch_size)
        if options.scheduler:
            shards = [texts[start : start + _SHARD] for start in range(0, len(texts), _SHARD)]
            yield from on_cluster(_encode, [(shard, *how) for shard in shards], options.scheduler)
        else:
            yield _encode(texts, *how)

    def check_reads(self, texts: list[str], rows: np.ndarray) -> None:
        """A model that drops a script's letters would call any two of its texts alike."""
        passed = f"\0{fingerprint(texts)}"
        if self._checkpoint and not self._cache.read([passed]):
            if tokenizer := self._encoder().tokenizer:
                self._check_letters(tokenizer, texts, rows)
            self._cache.write({passed: b""})

    def _check_letters(self, tokenizer: Any, texts: list[str], rows: np.ndarray) -> None:
        if loss := letter_loss(tokenizer, texts):
            raise InputError(
                f"encoder {self._source!r} cannot read this text's script: it loses "
                f"{loss.share:.0%} of the letters, most in {row_at(int(rows[loss.worst]))}. "
                "Check language, or choose another encoder."
            )


def as_float32(vectors: Any) -> np.ndarray:
    """From an array, a tensor or a list of either. NumPy cannot read a tensor of bf16."""
    if hasattr(vectors, "detach"):
        vectors = vectors.detach().cpu().float().numpy()
    elif isinstance(vectors, list | tuple):
        vectors = [as_float32(row) if hasattr(row, "detach") else row for row in vectors]
    return np.array(vectors, np.float32)


def vector_bytes(vectors: np.ndarray, texts: int, model: str, unit_length: bool) -> list[bytes]:
    """A model's vectors for so many texts, checked, as the cache keeps them."""
    if vectors.ndim != 2 or len(vectors) != texts or not np.isfinite(vectors).all():
        raise InputError(f"{model} must give one finite vector for each text.")
    if unit_length:
        vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
    return [vector.tobytes() for vector in vectors]


def _load(checkpoint: Checkpoint, device: str | None, precision: str) -> Any:
    from normeval_hf.models.encoder import load_encoder  # which imports torch

    return load_encoder(checkpoint, device, precision)


def _encode(
    texts: list[str], source: Any, device: str | None, precision: str, batch_size: int | None
) -> np.ndarray:
    if isinstance(source, str):
        source = _load(Checkpoint.find("encoder", source), device, precision)
    sized = batch_size and "batch_size" in inspect.signature(source.encode).parameters
    try:
        vectors = source.encode(texts, batch_size=batch_size) if sized else source.encode(texts)
        return as_float32(vectors)
    except DeviceFailed:
        raise
    except Exception as error:
        raise InputError(f"encoder failed: {cause(error)}.") from error
