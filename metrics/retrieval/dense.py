"""Exact dense search. Only the relevant passages' vectors and one block of others are held."""

import os
from contextlib import nullcontext
from importlib.metadata import version
from typing import Any

import numpy as np
import pyarrow as pa

from normeval_hf.core.cache import Cache
from normeval_hf.core.errors import DeviceFailed, InputError, cause
from normeval_hf.core.names import fingerprint, name_of
from normeval_hf.core.options import Options
from normeval_hf.core.progress import track, waiting
from normeval_hf.core.records import DenseRetriever
from normeval_hf.corpus.corpus import Judgments
from normeval_hf.models.devices import device_errors, device_name
from normeval_hf.models.embedder import as_float32, vector_bytes
from normeval_hf.models.pretrained import LIBRARIES, Checkpoint
from normeval_hf.text.tokenized import Tokenized

from . import ranks
from .prompts import prompts_of

_BLOCK = 256


class Dense:
    def __init__(self, model: Any, options: Options) -> None:
        self._model = model
        self._batch_size = options.batch_size
        self._name = name_of(self._model)
        self._revision: str | None = None
        self._device_name: str | None = None
        self._cache = Cache(False)  # nothing tells whether an object has changed
        if isinstance(self._model, str | os.PathLike):
            checkpoint = Checkpoint.find("retriever", os.fspath(self._model))
            device, precision = options.device, options.precision
            with waiting("loading the retriever"):
                from normeval_hf.models.encoder import load_encoder

                self._model = load_encoder(
                    checkpoint, device, precision, through_library=True
                ).model
            self._name = checkpoint.name
            self._revision = checkpoint.revision
            self._device_name = device_name(options)
            scope = "search", self._name, self._revision, self._device_name, precision
            self._cache = Cache(options.cache, *scope, packages=LIBRARIES)
        elif not callable(getattr(self._model, "encode", None)):
            raise InputError(
                "retriever must be bm25, a Hub id, a folder, an object with .encode, or a function."
            )
        self._prompts = prompts_of(self._model, self._name)
        self._similarity = getattr(self._model, "similarity_fn_name", None) or "cosine"
        if self._similarity not in ("cosine", "dot"):
            raise InputError(
                f"retriever ranks by {self._similarity}; cosine and dot are supported."
            )

    def record(self) -> DenseRetriever:
        return DenseRetriever(
            model=self._name,
            revision=self._revision,
            similarity=self._similarity,
            library_version=version("sentence-transformers"),
            prompts=(self._prompts.query, self._prompts.passage) if self._prompts else None,
            device=self._device_name,
        )

    def sees(self, passages: Tokenized, queries: pa.ChunkedArray) -> str:
        return fingerprint(queries, passages.text_fingerprint())

    def _encode(self, texts: list[str], kind: str) -> np.ndarray:
        """`kind` is "query" or "document"."""
        encode = getattr(self._model, f"encode_{kind}", self._model.encode)
        settings: dict[str, Any] = {}
        if self._batch_size and hasattr(self._model, "encode_query"):
            settings["batch_size"] = self._batch_size
        if self._prompts:
            settings["prompt"] = self._prompts.query if kind == "query" else self._prompts.passage
        # The device option does not move an object of the user's.
        with device_errors(self._model.device) if self._device_name else nullcontext():
            return as_float32(encode(texts, **settings))

    def _embed(self, texts: list[str], kind: str) -> np.ndarray:
        text_by_key = {f"{kind}:{text}": text for text in texts}

        def encoded(keys: list[str]) -> list[bytes]:
            try:
                vectors = self._encode([text_by_key[key] for key in keys], kind)
            except DeviceFailed:
                raise
            except Exception as error:
                raise InputError(f"retriever failed: {cause(error)}.") from error
            return vector_bytes(vectors, len(keys), "retriever", self._similarity == "cosine")

        stored = self._cache.through([f"{kind}:{text}" for text in texts], encoded)
        return np.frombuffer(b"".join(stored), np.float32).reshape(len(texts), -1)

    def ranks(
        self, passages: Tokenized, queries: pa.ChunkedArray, relevant: list[Judgments]
    ) -> list[np.ndarray]:
        """A relevant passage's rank follows from how many other passages score as high."""
        query_vectors = self._embed(queries.to_pylist(), "query").astype(np.float64)
        judged = np.unique([row for judgments in relevant for row in ranks.set_aside(judgments)])
        judged_blocks = _in_blocks(judged)
        other_blocks = _in_blocks(np.setdiff1d(np.arange(passages.bounds[-1][1]), judged))
        every_block = [*judged_blocks, *other_blocks]
        embedded = (self._embed(passages.texts_at(rows), "document") for rows in every_block)
        blocks = track(embedded, "embedding passages", len(every_block))

        judged_vectors = np.concatenate([next(blocks) for _ in judged_blocks]).astype(np.float64)
        relevant_scores, rivals_ahead = [], []  # for each query
        for query, judgments in zip(query_vectors, relevant, strict=True):
            scores = _rounded(judged_vectors @ query)
            aside = np.searchsorted(judged, ranks.set_aside(judgments))
            relevant_scores.append(scores[aside[: len(judgments.grades)]])
            rivals_ahead.append(ranks.rivals_ahead(relevant_scores[-1], np.delete(scores, aside)))

        # The other passages go by once, and are counted for all relevant passages together.
        sizes = list(map(len, relevant_scores))
        query_of_score = np.repeat(np.arange(len(sizes)), sizes)
        thresholds = np.concatenate(relevant_scores)[:, np.newaxis]
        ahead = np.concatenate(rivals_ahead)
        for vectors in blocks:
            ahead += (_rounded(query_vectors @ vectors.T)[query_of_score] >= thresholds).sum(axis=1)
        ahead_by_query = np.split(ahead, np.cumsum(sizes)[:-1])
        return list(map(ranks.ranks, relevant_scores, ahead_by_query, relevant, strict=True))


def _in_blocks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]


def _rounded(scores: Any) -> np.ndarray:
    """So that equal passages tie, whichever product gave their scores."""
    return scores.astype(np.float32)
