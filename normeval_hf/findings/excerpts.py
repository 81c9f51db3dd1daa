"""The part of a row that shows an entry, before and after, with the change marked."""

import regex

from normeval_hf.findings.results import Example
from normeval_hf.scoring.metric import Entry
from normeval_hf.text.alignment.marks import Spans, marks
from normeval_hf.text.words import Tokenizer

_GRAPHEME = regex.compile(r"\X")
# In characters:
_ALIGNED = 4000  # the rest of a longer row is too far from the word to matter
_EXCERPT = 260
_LEAST_AFTER_CENTRE = 40
_LONGEST_GRAPHEME = 30


def example(
    row: int, original: str, normalized: str, entry: Entry, tokenizer: Tokenizer
) -> Example:
    """A long row is cut to the part around its first mark."""
    original, normalized = _near_word(original, normalized, entry)
    original_marks, normalized_marks = marks(
        original, normalized, entry.words, entry.form, tokenizer
    )
    original_centre = 0
    normalized_centre = 0
    if entry.words and original_marks:
        original_centre = original_marks[0][0]
        # An erased word has no mark in the output, so its place there is estimated.
        normalized_centre = round(original_centre / len(original) * len(normalized))
    if entry.words and normalized_marks:
        normalized_centre = normalized_marks[0][0]
    before, before_marks = _excerpt(original, original_marks, original_centre)
    after, after_marks = _excerpt(normalized, normalized_marks, normalized_centre)
    source = "query" if entry.query else "row"
    return Example(row + 1, before, after, (before_marks, after_marks), source)


def _near_word(original: str, normalized: str, entry: Entry) -> tuple[str, str]:
    """As much of both texts as is worth aligning."""
    start = 0
    normalized_start = 0
    if len(original) > _ALIGNED:
        word = regex.escape(entry.words[-1] if entry.words else "")
        if found := regex.search(rf"(?i)(?<!\w){word}(?!\w)", original):
            start = max(0, found.start() - _ALIGNED // 2)
            normalized_start = start * len(normalized) // len(original)
    return (
        original[start : start + _ALIGNED],
        normalized[normalized_start : normalized_start + _ALIGNED],
    )


def _excerpt(text: str, spans: Spans, centre: int) -> tuple[str, Spans]:
    """The text around `centre`, cut at spaces where there are any, and the spans inside it."""
    if len(text) <= _EXCERPT:
        return text, spans
    start = max(0, centre - _EXCERPT // 2)
    stop = start + _EXCERPT
    if start > 0:
        start = max(start, text.find(" ", start, centre) + 1)
    last_space = text.rfind(" ", centre + _LEAST_AFTER_CENTRE, stop)
    if stop < len(text) and last_space > 0:
        stop = last_space
    start = _grapheme_start(text, start)
    stop = _grapheme_start(text, stop)

    opening = "… " if start > 0 else ""
    closing = " …" if stop < len(text) else ""
    shift = len(opening) - start
    inside = [
        (left + shift, right + shift) for left, right in spans if start <= left and right <= stop
    ]
    return opening + text[start:stop] + closing, inside


def _grapheme_start(text: str, position: int) -> int:
    """So that no cut comes between a Bangla letter and its signs."""
    if position >= len(text):
        return position
    graphemes = _GRAPHEME.finditer(text, max(0, position - _LONGEST_GRAPHEME), position + 1)
    return max((grapheme.start() for grapheme in graphemes), default=position)
