"""Steps that set a word against what the earlier steps made of it: `keep` and `keep-original`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import regex

from normeval_hf.core.errors import counted
from normeval_hf.core.names import fingerprint
from normeval_hf.normalizers.steps import Step
from normeval_hf.text.alignment.marks import row_links
from normeval_hf.text.rewrite import Stage
from normeval_hf.text.words import EDGE, WORD, Tokenizer, words_of

Span = tuple[int, int]


@dataclass(frozen=True, eq=False, repr=False)
class Keep(Step):
    """Its `words`, which are folded, come out as they went in. None: not learned yet."""

    learned: bool = False

    @property
    def version(self) -> str:
        return "repair" if self.learned else f"keep-{fingerprint(self.words)[:8]}"

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self.words or ())

    @cached_property
    def _symbols(self) -> regex.Pattern[str] | None:
        """Finds the terms, such as C++, that are more than a word."""
        terms = [term for term in self._listed if words_of(term) != [term]]
        return regex.compile(rf"(?i){EDGE}\L<terms>{EDGE}", terms=terms) if terms else None

    @property
    def by_word(self) -> bool:
        return self._symbols is None

    def concerns(self, word: str, tokenizer: Tokenizer) -> bool:
        return tokenizer.fold(word) in self._listed

    def spans(self, text: str, tokenizer: Tokenizer) -> list[Span]:
        terms = [one.span() for one in self._symbols.finditer(text)] if self._symbols else []
        if not terms and self._listed.isdisjoint(map(tokenizer.fold, words_of(text))):
            return []
        words = [one.span() for one in WORD.finditer(text) if self.concerns(one[0], tokenizer)]
        free = [w for w in words if not any(w[0] < stop and start < w[1] for start, stop in terms)]
        return sorted(terms + free)

    def output(self, word: str, form: str, tokenizer: Tokenizer) -> str:
        return word


class KeepOriginal(Step):
    """Each word and, where that is another word, its form too."""

    by_word = True

    def concerns(self, word: str, tokenizer: Tokenizer) -> bool:
        return True

    def spans(self, text: str, tokenizer: Tokenizer) -> list[Span]:
        return [word.span() for word in WORD.finditer(text)]

    def output(self, word: str, form: str, tokenizer: Tokenizer) -> str:
        same = tokenizer.words(form) in ([], tokenizer.words(word))
        return word if same else f"{word} {form}"


Restoring = Keep | KeepOriginal


def keeping(terms: Iterable[str], tokenizer: Tokenizer, learned: bool = False) -> Keep:
    words = tuple(sorted(set(map(tokenizer.fold, terms))))
    phrases = [word for word in words if " " in word]
    notices = [
        f"keep has {counted(len(phrases), 'phrase')}, such as {phrase!r}; list each of their words."
        for phrase in phrases[:1]
    ]
    return Keep(learned, words=words, notices=tuple(notices))


def around(step: Restoring, earlier: Stage, tokenizer: Tokenizer) -> Stage:
    """For earlier steps that need no context: they get each piece of a text on its own."""

    def cut(text: str) -> list[str]:
        """Its pieces, of which every second one concerns the step."""
        ends = [0, *chain.from_iterable(step.spans(text, tokenizer)), len(text)]
        return [text[start:stop] for start, stop in pairwise(ends)]

    def in_place(texts: list[str]) -> list[str]:
        rows = list(map(cut, texts))
        form = _forms(earlier, rows)
        return [
            "".join(
                step.output(piece, form(piece), tokenizer) if at % 2 else form(piece)
                for at, piece in enumerate(row)
            )
            if len(row) > 1
            else form(row[0])
            for row in rows
        ]

    def by_token(texts: list[str]) -> list[str]:
        rows = list(map(tokenizer.spellings, texts))
        form = _forms(earlier, rows)

        def output(token: str) -> str:
            concerned = step.concerns(token, tokenizer)
            return step.output(token, form(token), tokenizer) if concerned else form(token)

        return [" ".join(" ".join(map(output, row)).split()) for row in rows]

    return in_place if tokenizer.in_place else by_token


def _forms(earlier: Stage, rows: list[list[str]]) -> Callable[[str], str]:
    pieces = list(dict.fromkeys(chain.from_iterable(rows)))
    return dict(zip(pieces, earlier(pieces), strict=True)).__getitem__


def restored(step: Restoring, before: str, after: str, tokenizer: Tokenizer) -> str:
    """For earlier steps that read the whole text: its words are aligned with their output."""
    spans = step.spans(before, tokenizer)
    if not spans:
        return after
    old, new = (list(WORD.finditer(text)) for text in (before, after))
    if len(old) == len(new):
        links = [(slice(at, at + 1),) * 2 for at in range(len(old))]
    else:
        words, forms = ([tokenizer.fold(word[0]) for word in side] for side in (old, new))
        links = list(row_links(words, forms, tokenizer))
    concerned = set(chain.from_iterable(range(*span) for span in spans))
    pieces, done, place = [], 0, 0
    for sources, targets in ((old[link[0]], new[link[1]]) for link in links):
        start, place = (targets[0].start(), targets[-1].end()) if targets else (place, place)
        if any(word.start() in concerned for word in sources):
            word = before[sources[0].start() : sources[-1].end()]
            output = step.output(word, after[start:place], tokenizer)
            spaced = output if targets else f" {output}" if place else f"{output} "
            pieces += [after[done:start], spaced]
            done = place
    return "".join([*pieces, after[done:]])
