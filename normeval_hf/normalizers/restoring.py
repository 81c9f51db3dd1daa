"""Running a step that restores words.

A text is cut into pieces, and each piece gets its form: what the earlier steps made of it.
`_restore` then writes the step's output for the pieces that concern it, and the form for the rest.
Earlier steps that need no context are asked for each piece's form. If one of them reads whole
texts, the forms are found by aligning its output with the original.
"""

from collections.abc import Iterable, Iterator

import regex

from normeval_hf.normalizers.keeping import RestoringStep
from normeval_hf.text.alignment.marks import row_links
from normeval_hf.text.rewrite import Stage
from normeval_hf.text.words import WORD, Tokenizer

# Plain tuples, because each fold makes one for every word of the vocabulary.
Cut = tuple[str, bool]  # a stretch of the original, and whether it concerns the step
Piece = tuple[str, bool, str]  # the same, and its form


def _restore(step: RestoringStep, pieces: Iterable[Piece], tokenizer: Tokenizer) -> list[str]:
    return [
        step.output(original, form, tokenizer) if concerned else form
        for original, concerned, form in pieces
    ]


def restore_by_piece(
    step: RestoringStep, earlier: Stage, tokenizer: Tokenizer, texts: list[str]
) -> list[str]:
    """After steps that need no context."""
    cut = _cut_at_spans if tokenizer.in_place else _cut_into_tokens
    rows = [cut(step, text, tokenizer) for text in texts]
    distinct = list(dict.fromkeys(original for row in rows for original, _ in row))
    form_of = dict(zip(distinct, earlier(distinct), strict=True))

    restored = []
    for text, row in zip(texts, rows, strict=True):
        if tokenizer.in_place and len(row) == 1:  # nothing in it concerns the step, as is usual
            restored.append(form_of[text])
            continue
        pieces = [(original, concerned, form_of[original]) for original, concerned in row]
        outputs = _restore(step, pieces, tokenizer)
        if tokenizer.in_place:
            restored.append("".join(outputs))
        else:  # tokens stand one space apart, also where one was erased
            restored.append(" ".join(" ".join(outputs).split()))
    return restored


def _cut_at_spans(step: RestoringStep, text: str, tokenizer: Tokenizer) -> list[Cut]:
    cuts = []
    done = 0
    for start, stop in step.spans(text, tokenizer):
        cuts.append((text[done:start], False))
        cuts.append((text[start:stop], True))
        done = stop
    cuts.append((text[done:], False))
    return cuts


def _cut_into_tokens(step: RestoringStep, text: str, tokenizer: Tokenizer) -> list[Cut]:
    return [(token, step.concerns(token, tokenizer)) for token in tokenizer.spellings(text)]


def restore_by_alignment(
    step: RestoringStep, original: str, normalized: str, tokenizer: Tokenizer
) -> str:
    """After a step that reads whole texts."""
    pieces = _aligned_pieces(step, original, normalized, tokenizer)
    return "".join(_restore(step, pieces, tokenizer))


def _aligned_pieces(
    step: RestoringStep, original: str, normalized: str, tokenizer: Tokenizer
) -> Iterator[Piece]:
    spans = step.spans(original, tokenizer)
    if not spans:
        yield _filler(normalized)
        return
    concerned = {position for start, stop in spans for position in range(start, stop)}
    words = list(WORD.finditer(original))
    forms = list(WORD.finditer(normalized))

    done = 0  # how much of the normalized text has been given out
    stop = 0  # where the latest form ends, or where the latest erased word belongs
    last = " "  # the last character that has been given out; the start needs no space either
    links = _links([word[0] for word in words], [form[0] for form in forms], tokenizer)
    for word_range, form_range in links:
        sources = words[word_range]
        targets = forms[form_range]
        if targets:
            start = targets[0].start()
            stop = targets[-1].end()
        else:  # an erased word belongs after the marks that stood before it, such as those of C++
            marks = original[_gap_before(word_range.start, words, original)]
            gap = _gap_before(form_range.start, forms, normalized)
            stop += _end_of_marks(marks, normalized[stop : gap.stop])
            start = stop
        if not any(word.start() in concerned for word in sources):
            continue
        first = sources[0].start()
        end = sources[-1].end()
        yield _filler(normalized[done:start])
        if start > done:
            last = normalized[start - 1]
        if not targets and not last.isspace() and not original.endswith(last, 0, first):
            yield _filler(" ")
        yield original[first:end], True, normalized[start:stop]
        last = original[end - 1]
        if not targets:
            following = original[end : end + 1].strip()  # a mark, as in "it."
            if following and normalized.startswith(f" {following}", stop):
                stop += 1
            elif normalized[stop : stop + 1].strip() not in ("", following):
                yield _filler(" ")
                last = " "
        done = stop
    yield _filler(normalized[done:])


def _gap_before(index: int, words: list[regex.Match[str]], text: str) -> slice:
    """What stands between this word and the one before it. The index can be past the last."""
    start = words[index - 1].end() if index else 0
    stop = words[index].start() if index < len(words) else len(text)
    return slice(start, stop)


def _end_of_marks(marks: str, gap: str) -> int:
    """Where in the gap those of the marks end that are still there."""
    end = 0
    for mark in "".join(marks.split()):
        rest = gap[end:].lstrip()
        if rest.startswith(mark):
            end = len(gap) - len(rest) + 1
    return end


def _filler(text: str) -> Piece:
    """Output that the step leaves as it is, so that its original does not matter."""
    return "", False, text


def _links(words: list[str], forms: list[str], tokenizer: Tokenizer) -> list[tuple[slice, slice]]:
    """Which words became which forms. If there are as many of each, they pair by position."""
    if len(words) == len(forms):
        positions = [slice(index, index + 1) for index in range(len(words))]
        return [(position, position) for position in positions]
    folded_words = list(map(tokenizer.fold, words))
    folded_forms = list(map(tokenizer.fold, forms))
    return list(row_links(folded_words, folded_forms, tokenizer))
