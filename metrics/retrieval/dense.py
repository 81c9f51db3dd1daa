"""Exact dense search. Only the relevant passages' vectors and one block of others are held."""

import os
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pyarrow as pa

from normeval_hf.core.cache import Cache
from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.names import fingerprint, name_of
from normeval_hf.core.options import Options
from normeval_hf.core.progress import track, waiting
from normeval_hf.corpus.corpus import Judgments
from normeval_hf.models.pretrained import LIBRARIES, Checkpoint
from normeval_hf.text.tokenized import Tokenized

from . import ranks

_BLOCK = 256


class Dense:
    def __init__(self, options: Options) -> None:
        self._model, self._batch, self._cache = options.retriever, options.batch_size, Cache(False)
        self.name = self._signed = name_of(self._model)
        if isinstance(self._model, str | os.PathLike):
            checkpoint = Checkpoint.find("retriever", os.fspath(self._model))
            how = options.device, options.precision
            with waiting("loading the retriever"):
                from normeval_hf.models.encoder import load_encoder

                self._model = load_encoder(checkpoint, *how, through_library=True).model
            self.name, self._signed = checkpoint.name, f"{checkpoint.name}@{checkpoint.revision}"
            self._cache = Cache(options.cache, "search", self._signed, *how, packages=LIBRARIES)
        elif not callable(getattr(self._model, "encode", None)):
            raise InputError(
                "retriever must be bm25, a Hub id, a folder or an object with .encode."
            )
        self._similarity = getattr(self._model, "similarity_fn_name", None) or "cosine"
        if self._similarity not in ("cosine", "dot"):
            raise InputError(
                f"retriever ranks by {self._similarity}; cosine and dot are supported."
            )

    def settings(self) -> dict[str, object]:
        library = {"sentence-transformers": version("sentence-transformers")}
        return {"retriever": self._signed, "similarity": self._similarity} | library

    def sees(self, passages: Tokenized, queries: pa.ChunkedArray) -> str:
        batches = (passages.texts_at(np.arange(*bound)) for bound in passages.bounds)
        return fingerprint(queries, *map(fingerprint, batches))

    def _embed(self, texts: list[str], kind: str) -> np.ndarray:
        """`encode_query` and `encode_document` add the prompts that the model declares."""
        encode = getattr(self._model, f"encode_{kind}", self._model.encode)
        if self._batch and hasattr(self._model, "encode_query"):
            encode = partial(encode, batch_size=self._batch)

        def made(keys: list[str]) -> list[bytes]:
            try:
                vectors = np.array(encode([key[1:] for key in keys]), np.float32)
            except Exception as error:
                raise InputError(f"retriever failed: {cause(error)}.") from error
            if vectors.ndim != 2 or len(vectors) != len(keys) or not np.isfinite(vectors).all():
                raise InputError("retriever must give one finite vector for each text.")
            if self._similarity == "cosine":
                vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
            return [vector.tobytes() for vector in vectors]

        stored = self._cache.through([kind[0] + text for text in texts], made)
        return np.frombuffer(b"".join(stored), np.float32).reshape(len(texts), -1)

    def ranks(
        self, passages: Tokenized, queries: pa.ChunkedArray, relevant: list[Judgments]
    ) -> list[np.ndarray]:
        asked = self._embed(queries.to_pylist(), "query").astype(np.float64)
        judged = np.unique([row for one in relevant for row in ranks.set_aside(one)])
        others = np.setdiff1d(np.arange(passages.bounds[-1][1]), judged)
        first, rest = (
            [rows[at : at + _BLOCK] for at in range(0, len(rows), _BLOCK)]
            for rows in (judged, others)
        )
        embedded = (self._embed(passages.texts_at(rows), "document") for rows in (*first, *rest))
        blocks = track(embedded, "embedding passages", len(first) + len(rest))
        vectors = np.concatenate([next(blocks) for _ in first]).astype(np.float64)
        own, ahead = [], []
        for query, one in zip(asked, relevant, strict=True):
            scores, aside = _rounded(vectors @ query), np.searchsorted(judged, ranks.set_aside(one))
            own.append(scores[aside[: len(one.grades)]])
            ahead.append(ranks.rivals_ahead(own[-1], np.delete(scores, aside)))
        owner = np.repeat(np.arange(len(own)), list(map(len, own)))
        beaten, thresholds = np.concatenate(ahead), np.concatenate(own)[:, None]
        for block in blocks:
            beaten += (_rounded(asked @ block.T)[owner] >= thresholds).sum(axis=1)
        ahead = np.split(beaten, np.cumsum(list(map(len, own)))[:-1])
        return list(map(ranks.ranks, own, ahead, relevant))


def _rounded(scores: Any) -> np.ndarray:
    """So that equal passages tie, whichever product gave their scores."""
    return scores.astype(np.float32)
