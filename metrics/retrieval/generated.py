"""Queries for a corpus that has none. A sentence leaves its row, and must find the rest of it.

This is the inverse cloze task (Lee, Chang and Toutanova 2019).
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from normeval_hf.core import progress
from normeval_hf.core.errors import NotApplicable
from normeval_hf.core.records import Generated
from normeval_hf.corpus.columns import as_texts
from normeval_hf.corpus.corpus import Corpus, Judgments
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.steps import ReadyStep
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.alignment.marks import counterpart
from normeval_hf.text.words import Tokenizer

MOST_ROWS = 5000
MOST_CHARACTERS = 3_000_000
MOST_QUERIES = 2000
LEAST_QUERIES = 20
LEAST_WORDS = 5  # in a query, and in the rest of its row
QUERY_WORDS = 10  # as in a real question; a long sentence finds its row whatever its endings
LEAST_SHARE = 0.25  # of the rows must give a query, or the queries would not stand for the corpus
_SENTENCE_END = re.compile(r"""[.!?؟۔…]["'”’)]*\s+|[।॥。！？]\s*|৷\s+|\n\s*\n""")

Span = tuple[int, int]  # of characters
Shingle = tuple[str, ...]  # LEAST_WORDS words that follow each other


class _Sentence(NamedTuple):
    span: Span
    words: list[str]


class _Row(NamedTuple):
    number: int
    text: str
    sentences: list[_Sentence]


class GeneratedQueries:
    """A search corpus of its own, in `original`, from a sample of another's rows."""

    def __init__(self, source: Original) -> None:
        self._tokenizer = source.lexicon.tokenizer
        rows, uses = _without_copies(_sampled(source))
        self._rows = rows
        self._query_spans = _query_spans(rows, uses)
        passages, queries = _cut([row.text for row in rows], self._query_spans)
        relevant = [Judgments({place: 1.0}) for place in self._query_spans]
        corpus = Corpus(passages, queries=queries, relevant=relevant)
        with progress.part(0):
            self.original = Original(corpus, source.options)
        self.record = Generated(len(rows), source.options.seed)

    def pair(self, pair: Pair) -> Pair:
        """The same normalizer on this corpus. Ready-made text is cut where its original was."""
        if not pair.normalizer.is_ready_made:
            return Pair(self.original, pair.normalizer)
        numbers = sorted(row.number for row in self._rows)
        output_of = dict(zip(numbers, pair.normalized.texts_at(np.array(numbers)), strict=True))
        outputs = [output_of[row.number] for row in self._rows]
        spans = {
            place: counterpart(self._rows[place].text, span, outputs[place], self._tokenizer)
            for place, span in self._query_spans.items()
        }
        ready = ReadyStep(*_cut(outputs, spans))
        return Pair(self.original, Pipeline(pair.normalizer.name, (ready,)))


def _sampled(source: Original) -> list[_Row]:
    """In an order that the texts and the seed decide."""
    numbers = source.sample(source.has_text, source.options.max_rows or MOST_ROWS)
    by_text = sorted(zip(source.texts_at(numbers), numbers.tolist(), strict=True))
    order = np.random.default_rng(source.options.seed).permutation(len(by_text))
    rows: list[_Row] = []
    characters = 0
    for text, number in (by_text[place] for place in order):
        characters += len(text)
        if characters > MOST_CHARACTERS and len(rows) >= 2 * LEAST_QUERIES:
            break
        rows.append(_Row(number, text, _sentences(text, source.lexicon.tokenizer)))
    return rows


def _sentences(text: str, tokenizer: Tokenizer) -> list[_Sentence]:
    stops = [end.end() for end in _SENTENCE_END.finditer(text)]
    spans = zip([0, *stops], [*stops, len(text)], strict=True)
    return [_Sentence((start, stop), tokenizer.words(text[start:stop])) for start, stop in spans]


def _shingles(words: list[str]) -> list[Shingle]:
    return list(zip(*(words[start:] for start in range(LEAST_WORDS)), strict=False))


def _without_copies(rows: list[_Row]) -> tuple[list[_Row], Counter[Shingle]]:
    """A row is left out if the rows before it have most of its text. Also each shingle's uses."""
    kept = []
    uses: Counter[Shingle] = Counter()
    for row in rows:
        shingles = _shingles([word for sentence in row.sentences for word in sentence.words])
        if sum(shingle in uses for shingle in shingles) <= len(shingles) / 2:
            kept.append(row)
            uses.update(shingles)
    return kept, uses


def _query_spans(rows: list[_Row], uses: Counter[Shingle]) -> dict[int, Span]:
    """By the row's place. A sentence that mostly stands elsewhere too would only find itself."""

    def is_repeated(sentence: _Sentence) -> bool:
        shingles = _shingles(sentence.words)
        return sum(uses[shingle] > 1 for shingle in shingles) > len(shingles) / 2

    long_rows = 0
    spans = {}
    for place, row in enumerate(rows):
        most_words = sum(len(sentence.words) for sentence in row.sentences) - LEAST_WORDS
        fitting = [part for part in row.sentences if LEAST_WORDS <= len(part.words) <= most_words]
        long_rows += bool(fitting)
        if usable := [sentence for sentence in fitting if not is_repeated(sentence)]:
            spans[place] = min(usable, key=lambda part: abs(len(part.words) - QUERY_WORDS)).span
    if long_rows < LEAST_SHARE * len(rows):
        raise NotApplicable(
            "The rows are too short to make queries from, so bring labels, queries, or rows of "
            "two or more sentences."
        )
    if len(spans) < LEAST_QUERIES:
        raise NotApplicable(
            f"Queries can be made from only {len(spans)} of the rows, so bring labels, queries, or "
            f"at least {LEAST_QUERIES} different rows of two or more sentences."
        )
    return dict(list(spans.items())[:MOST_QUERIES])


def _cut(texts: list[str], query_spans: dict[int, Span]) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    """The passages and the queries."""
    passages = list(texts)
    queries = []
    for place, (start, stop) in query_spans.items():
        text = texts[place]
        passages[place] = f"{text[:start].rstrip()} {text[stop:].lstrip()}".strip()
        queries.append(text[start:stop].strip())
    return as_texts(passages, "passages"), as_texts(queries, "queries")
