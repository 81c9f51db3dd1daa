"""A light Bangla stemmer that needs no install. It never erases a word or a negator."""

import unicodedata
from collections.abc import Iterator
from functools import cache

import regex

from normeval_hf.languages import bangla_words as words
from normeval_hf.languages.bangla_verbs import (
    negated_verb,
    possible_roots,
    related_verbs,
    unlisted_verb_endings,
    verb_stem,
)

MIN_SYLLABLES = 2  # of a stem, counted as written: কাজ and বই have two, মা has one

_VOWELS = "ংািীুূৃেৈোৌআইঈউঊএঐওঔ"
_BANGLA = regex.compile(r"[\u0981-\u09e3][\u0981-\u09e3\u200c\u200d]*")
_LETTERS = frozenset(map(chr, [*range(0x0985, 0x09BA), 0x09CE]))
_JOINERS = "\u200c\u200d"

# From the outside in: emphasis, case, then number or classifier. The likelier ending is first.
_EMPHASIS = ("ই", "ও")
_CASES = (
    *("দেরকে", "দিগকে", "দিগের", "েদের", "দের"),
    *("য়ের", "এর", "ের", "র", "কে", "তে", "েতে", "য়ে", "য়", "ে"),
)
_PLURALS = ("গুলো", "গুলি", "গুলা", "সমূহ", "বৃন্দ")
_NUMBERS = (*_PLURALS, "গণ", "য়েরা", "েরা", "রা", "টুকু", "খানা", "খানি", "টা", "টি", "জন")
_ONLY_AFTER_VOWELS = ("য়ের", "এর", "র", "তে", "য়ে", "য়", "য়েরা")
# These follow so many other things that they are taken off listed words only: আমিতো, থাক্.
_CLITICS = (*_EMPHASIS, "তো", "্")
_WHOLE_ENDS = tuple(words.WHOLE_ENDS.split())


@cache
def _whole() -> dict[str, str]:
    """The listed words at which stripping stops, each with its stem."""
    stems = {word: word for word in [*words.NEGATORS, *words.WITH_NEGATOR, *words.WHOLE.split()]}
    for head, forms in words.VARIANTS.items():
        stems |= dict.fromkeys([head, *forms.split()], head)
    return stems


@cache
def _listed() -> dict[str, str]:
    """Also the pronouns. Those take no further ending: তারের is of a wire, not of তার."""
    stems = dict(_whole())
    for head, starts in words.DEMONSTRATIVES.items():
        for start in starts.split():
            for number in ("টা", "টি", "গুলো", "গুলি", "গুলা"):
                stems |= {start + number + case: head for case in ("", "র", "কে", "তে", "য়")}
    for head, forms in words.PRONOUNS.items():
        stems |= dict.fromkeys([head, *_with_spoken_forms(forms.split())], head)
    return stems


def _with_spoken_forms(pronouns: list[str]) -> Iterator[str]:
    for pronoun in pronouns:
        yield pronoun
        if pronoun.endswith("দের"):
            yield pronoun + "কে"
        if pronoun.endswith(("মার", "নার", "দের")):  # with ই and ও: আমারি, আমারো
            yield from (pronoun + "ি", pronoun + "ো")


def known_stem(word: str) -> str | None:
    """The stem of a listed word, pronoun or verb form."""
    if listed := _listed().get(word):
        return listed
    if negated := negated_verb(word):
        return "".join(negated)
    return verb_stem(word)


def syllables(word: str) -> int:
    """A hasanta joins two letters into one syllable."""
    return sum(map(_LETTERS.__contains__, word)) - word.count("্", 0, -1)


def _is_long_enough(stem: str) -> bool:
    return not stem.endswith("্") and syllables(stem) >= MIN_SYLLABLES


def _can_take(stem: str, ending: str) -> bool:
    if not _is_long_enough(stem):
        return False
    if stem[-1] in _VOWELS:
        return not ending.startswith("ে")
    if ending == "রা":  # শিক্ষকরা and ছাত্ররা are plurals, and টুকরা is not
        return syllables(stem) > MIN_SYLLABLES or stem[-2] == "্"
    return ending not in _ONLY_AFTER_VOWELS


def _is_whole(word: str) -> bool:
    return word in _whole() or word.endswith(_WHOLE_ENDS)


def _strip(word: str, endings: tuple[str, ...]) -> str:
    """The word without the first of these endings that it can have."""
    if not word.endswith(endings) or _is_whole(word):
        return word
    stems = [
        word.removesuffix(ending)
        for ending in filter(word.endswith, endings)
        if _can_take(word.removesuffix(ending), ending)
    ]
    # ছেলের is ছেলে + র, though it also reads as ছেল + ের.
    for stem in stems:
        if _is_whole(stem):
            return stem
    return stems[0] if stems else word


def _unlisted_verb(word: str) -> str | None:
    """The stem of a word with an ending that only verbs have."""
    for ending, replacement in unlisted_verb_endings().get(word[-3:], ()):
        if word.endswith(ending) and _is_long_enough(root := word.removesuffix(ending)):
            return root + replacement
    return None


def _stem(word: str) -> str:
    if known := known_stem(word):
        return known
    if word.endswith(_CLITICS):
        clitic = next(filter(word.endswith, _CLITICS))
        host = word.removesuffix(clitic)
        if known := known_stem(host):
            return known
        if clitic in _EMPHASIS and _is_long_enough(host):
            word = host
    if verb := _unlisted_verb(word):
        return verb
    base = _strip(_strip(word, _CASES), _NUMBERS)
    if base in words.NEGATORS:  # নয়টি is "nine", and must not become "is not"
        return word
    return _whole().get(base, base)


def possible_bases(word: str) -> set[str]:
    """Under every reading of its endings, where `stem` settles on one."""
    listed = _listed()
    bases = {word}
    for endings in (_CLITICS, _CASES, _NUMBERS):
        unlisted = [base for base in bases if base not in listed]
        bases |= {base.removesuffix(ending) for base in unlisted for ending in endings}
    bases = {base for base in bases if base == word or base in listed or _is_long_enough(base)}

    # These may be shorter than a stem is otherwise allowed to be.
    plain = word.rstrip("".join(_EMPHASIS)) or word
    bases |= {plain, plain.removesuffix("ে")}
    bases |= {plain.removesuffix(plural) or word for plural in _PLURALS}
    return bases.union(*map(_lemmas, bases))


def _lemmas(word: str) -> Iterator[str]:
    listed = _listed().get(word)
    if listed:
        yield listed
    if listed == word:
        return
    if negated := negated_verb(word):
        yield negated[0]
    yield from related_verbs(word)
    if not listed:
        yield from filter(_is_long_enough, possible_roots(word))
    if verb := _unlisted_verb(word):
        yield verb


def _stem_as_written(match: regex.Match[str]) -> str:
    """The rules read NFC without joiners, so that every spelling gets one stem."""
    written = unicodedata.normalize("NFC", match[0])
    plain = written.replace("\u200c", "").replace("\u200d", "")
    form = _stem(plain)
    if form == plain:
        return match[0]
    if plain == written or not plain.startswith(form):
        return form
    # Cut the written word after the stem's last letter, which keeps the joiners inside the stem.
    letters = [place for place, sign in enumerate(written) if sign not in _JOINERS]
    return written[: letters[len(form) - 1] + 1]


def stem(token: str) -> str:
    return _BANGLA.sub(_stem_as_written, token)
