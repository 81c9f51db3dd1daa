"""Where in one text and its output a change stands."""

from collections.abc import Iterator

from rapidfuzz.distance import Indel

from normeval_hf.text.alignment.gaps import Word, cheapest
from normeval_hf.text.words import WORD, Tokenizer

Spans = list[tuple[int, int]]  # of characters
_SHORT_ROW = 400  # words × forms; a longer row is first cut at the words that begin alike


def marks(
    original: str, normalized: str, words: list[str], form: str | None, tokenizer: Tokenizer
) -> tuple[Spans, Spans]:
    """The places where one of `words` became `form`; with no words, every change."""

    def folded(text: str) -> list[str]:
        return list(map(tokenizer.fold, WORD.findall(text)))

    before = folded(original)
    after = folded(normalized)
    sought_words = set(folded(" ".join(words)))
    sought_form = folded(form or "")

    def is_sought(source: list[str], target: list[str]) -> bool:
        if form is not None and target != sought_form:
            return False
        return not sought_words.isdisjoint(source) if words else source != target

    word_places = [place for place, word in enumerate(before) if word in sought_words]
    form_places = [place for place, word in enumerate(after) if word in sought_form]
    # A word and a form that each occur once need no alignment.
    is_evident = form is not None and len(word_places) == 1 and len(form_places) == len(sought_form)
    if not is_evident:
        links = [
            (sources, targets)
            for sources, targets in row_links(before, after, tokenizer)
            if is_sought(before[sources], after[targets])
        ]
        if links or not words:  # otherwise every occurrence is marked
            word_places = _places_in([sources for sources, _ in links])
            form_places = _places_in([targets for _, targets in links])
    return _spans(original, word_places), _spans(normalized, form_places)


def _places_in(runs: list[slice]) -> list[int]:
    return sorted(place for run in runs for place in range(run.start, run.stop))


def _spans(text: str, places: list[int]) -> Spans:
    """The characters of the words with these numbers."""
    spans = [match.span() for match in WORD.finditer(text)]
    return [spans[place] for place in places]


def row_links(
    before: list[str], after: list[str], tokenizer: Tokenizer
) -> Iterator[tuple[slice, slice]]:
    """Runs of words with the runs of forms that they became, in reading order."""
    words = [Word.of(word, tokenizer) for word in before]
    forms = [Word.of(form, tokenizer) for form in after]
    word_start = 0
    form_start = 0
    for word_stop, form_stop in [*_cuts(before, after), (len(words), len(forms))]:
        links = cheapest(words[word_start:word_stop], forms[form_start:form_stop])
        for sources, targets in sorted(links, key=lambda link: link[0].stop + link[1].stop):
            yield (
                slice(word_start + sources.start, word_start + sources.stop),
                slice(form_start + targets.start, form_start + targets.stop),
            )
        word_start = word_stop
        form_start = form_stop


def _cuts(words: list[str], forms: list[str]) -> list[tuple[int, int]]:
    """Where a long row can be cut: inside the runs of words and forms that begin alike."""
    if len(words) * len(forms) <= _SHORT_ROW:
        return []
    edits = Indel.editops([word[:3] for word in words], [form[:3] for form in forms])
    return [
        (block.a + inside, block.b + inside)
        for block in edits.as_matching_blocks()
        for inside in range(1, block.size - 1)
    ]


def counterpart(
    original: str, span: tuple[int, int], normalized: str, tokenizer: Tokenizer
) -> tuple[int, int]:
    """The characters of the output that come from a span of the original."""
    words = list(WORD.finditer(original))
    forms = list(WORD.finditer(normalized))
    before = [tokenizer.fold(word[0]) for word in words]
    after = [tokenizer.fold(form[0]) for form in forms]
    start, stop = span
    places: list[int] = []
    is_inside = False  # an inserted word goes with the word before it
    for sources, targets in row_links(before, after, tokenizer):
        if words[sources]:
            is_inside = start <= words[sources.start].start() < stop
        if is_inside:
            places += range(targets.start, targets.stop)
    if not places:
        return 0, 0
    starts = [*(form.start() for form in forms), len(normalized)]
    return starts[min(places)], starts[max(places) + 1]


def word_links(original: str, normalized: str, tokenizer: Tokenizer) -> list[tuple[str, str]]:
    """Each word of a text with what it became, as both are written."""
    words = WORD.findall(original)
    forms = WORD.findall(normalized)
    links = row_links(list(map(tokenizer.fold, words)), list(map(tokenizer.fold, forms)), tokenizer)
    return [
        (" ".join(words[sources]), " ".join(forms[targets]))
        for sources, targets in links
        if words[sources]
    ]
