"""Where in one text and its output a change stands."""

from collections.abc import Iterator

from rapidfuzz.distance import Indel

from normeval_hf.text.alignment.gaps import Word, cheapest
from normeval_hf.text.words import WORD, Tokenizer

Spans = list[tuple[int, int]]  # of characters
_SHORT = 400  # words × forms; a longer row is first cut at the words that begin alike


def marks(
    original: str, normalized: str, words: list[str], form: str | None, tokenizer: Tokenizer
) -> tuple[Spans, Spans]:
    """The places where one of `words` became `form`; with no words, every change."""

    def folded(text: str) -> list[str]:
        return list(map(tokenizer.fold, WORD.findall(text)))

    before, after = folded(original), folded(normalized)
    sought, made = set(folded(" ".join(words))), folded(form or "")
    at = [i for i, word in enumerate(before) if word in sought]
    to = [j for j, word in enumerate(after) if word in made]
    if not (len(at) == 1 and form is not None and len(to) == len(made)):  # not the only way
        links = [
            (range(len(before))[sources], range(len(after))[targets])
            for sources, targets in row_links(before, after, tokenizer)
            if (sought & {*before[sources]} if words else before[sources] != after[targets])
            and (form is None or after[targets] == made)
        ]
        if links or not words:
            at, to = (sorted(i for link in links for i in link[side]) for side in (0, 1))
    old, new = ([match.span() for match in WORD.finditer(text)] for text in (original, normalized))
    return [old[i] for i in at], [new[j] for j in to]


def row_links(before: list[str], after: list[str], by: Tokenizer) -> Iterator[tuple[slice, slice]]:
    words, forms = ([Word.of(word, by) for word in side] for side in (before, after))
    anchors = []
    if len(words) * len(forms) > _SHORT:
        heads = ([word[:3] for word in side] for side in (before, after))
        blocks = Indel.editops(*heads).as_matching_blocks()
        anchors = [(block.a + k, block.b + k) for block in blocks for k in range(1, block.size - 1)]
    i = j = 0
    for i_end, j_end in [*anchors, (len(words), len(forms))]:
        links = cheapest(words[i:i_end], forms[j:j_end])
        for one, other in sorted(links, key=lambda link: link[0].stop + link[1].stop):
            yield slice(i + one.start, i + one.stop), slice(j + other.start, j + other.stop)
        i, j = i_end, j_end


def word_links(original: str, normalized: str, by: Tokenizer) -> list[tuple[str, str]]:
    """Each word of a text with what it became, as both are written."""
    old, new = WORD.findall(original), WORD.findall(normalized)
    links = row_links(list(map(by.fold, old)), list(map(by.fold, new)), by)
    return [(" ".join(old[a]), " ".join(new[b])) for a, b in links if old[a]]
