"""The user's own search engine, as a function from passages and queries to rankings."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
import pyarrow as pa

from normeval_hf.core import records
from normeval_hf.core.errors import InputError, cause, counted
from normeval_hf.core.names import fingerprint, name_of
from normeval_hf.core.progress import reach
from normeval_hf.corpus.columns import as_list
from normeval_hf.corpus.corpus import Judgments
from normeval_hf.text.tokenized import Tokenized


class Engine:
    def __init__(self, search: Callable[[list[str], list[str]], Any]) -> None:
        self._search = search
        self._first_rankings = ""  # those on the original text

    def record(self) -> records.Engine:
        return records.Engine(name_of(self._search), self._first_rankings)

    def sees(self, passages: Tokenized, queries: pa.ChunkedArray) -> str:
        return fingerprint(queries, passages.text_fingerprint())

    def ranks(
        self, passages: Tokenized, queries: pa.ChunkedArray, relevant: list[Judgments]
    ) -> list[np.ndarray]:
        """A relevant passage that the engine does not return has an infinite rank."""
        reach(0, "searching")
        rankings = self._rankings(passages.texts_at(np.arange(passages.row_count)), queries)
        self._first_rankings = self._first_rankings or fingerprint(rankings)[:8]
        ranks = []
        for ranking, judgments in zip(rankings, relevant, strict=True):
            answers = (passage for passage in ranking if passage != judgments.itself)
            rank_of = {passage: rank for rank, passage in enumerate(answers, 1)}
            ranks.append(np.array([rank_of.get(passage, np.inf) for passage in judgments.grades]))
        return ranks

    def _rankings(self, passages: list[str], queries: pa.ChunkedArray) -> list[list[int]]:
        texts = queries.to_pylist()
        size = len(passages)
        try:
            answer = self._search(passages, list(texts))
            if getattr(answer, "ndim", 1) == 2:
                answer = answer.tolist()
            rankings = as_list(answer, "its answer")
        except (Exception, SystemExit) as error:
            raise InputError(f"retriever failed: {cause(error)}.") from error
        if len(rankings) != len(texts):
            sentence = (
                f"retriever gave {counted(len(rankings), 'ranking')} for "
                f"{counted(len(texts), 'query')}. Give one for each, also if it is empty."
            )
            if len(rankings) < len(texts):
                sentence += f" The list ends before {_query(len(rankings), texts)}."
            raise InputError(sentence)
        return [
            _checked(ranking, size, f"retriever: the ranking for {_query(number, texts)}")
            for number, ranking in enumerate(rankings)
        ]


def _query(number: int, texts: list[str]) -> str:
    return f"query {number + 1} ({texts[number][:60]!r})"


def _checked(ranking: Any, size: int, place: str) -> list[int]:
    passages: dict[int, None] = {}
    for passage in as_list(ranking, place):
        if not isinstance(passage, Integral) or isinstance(passage, bool):
            raise InputError(f"{place} has {passage!r:.40}, which is not a passage's number.")
        number = int(passage)
        if not 0 <= number < size:
            raise InputError(f"{place} has passage {number}, and the passages are 0 to {size - 1}.")
        if number in passages:
            raise InputError(f"{place} has passage {number} twice.")
        passages[number] = None
    return list(passages)
