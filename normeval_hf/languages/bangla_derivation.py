"""How Bangla makes one word from another. A stemmer may undo this without being wrong.

`bangla-light` undoes none of it. The affixes that negate (অ-, নির্-, বে-, -হীন) are left out on
purpose, because a merge across them turns the meaning around. The lists are model-written.
"""

from collections.abc import Iterator

from normeval_hf.languages.bangla_stems import MIN_SYLLABLES, syllables

_SUFFIXES = """
তম তর ভাব রূপ বশত মাত্র সহ াদি বর্গ াবলি াবলী দ্বয় রাশি টে টো টুকুন
তা ত্ব ামি গিরি করণ ীকরণ ায়ন ীয় িক িত বান মান ময় শালী শীল কর জনক পূর্ণ মূলক যোগ্য গত স্থ াতুর
ালো োয়া কারী কারি দার দারি ওয়ালা বাসী কার ার্থ িনী িণী িকা
"""
# These end many plain words too, so only a long base counts: লক্ষণ does not come from লক্ষ.
_SHORT_SUFFIXES = "ি ী া ো ন ণ ক ত ্য"
_PREFIXES = ("সু", "স")
# Some suffixes also strengthen the first vowel (vriddhi): ধর্ম gives ধার্মিক, and দিন gives দৈনিক.
_STRENGTHENING = ("িক", "্য")
_PLAIN_VOWELS = {"া": [""], "ৈ": "িীে", "ৌ": "ুূো", "আ": "অ", "ঐ": "ইএ", "ঔ": "উ"}
_FINAL_VOWELS = ("", "া", "ি", "ী", "ু")  # that a suffix may have replaced


def source_words(word: str) -> Iterator[str]:
    """The words from which an uninflected word could be made, in one step."""
    for suffix in _SUFFIXES.split():
        yield from _without(suffix, word, MIN_SYLLABLES)
    for suffix in _SHORT_SUFFIXES.split():
        yield from _without(suffix, word, MIN_SYLLABLES + 1)
    for prefix in _PREFIXES:
        base = word.removeprefix(prefix)
        if base != word and base[:1].isalpha() and syllables(base) > MIN_SYLLABLES:
            yield base
    half = word[: len(word) // 2 - 1]
    if half and word == f"{half}া{half}ি":  # a mutual action: টানাটানি
        yield from (half, half + "া")


def _without(suffix: str, word: str, least_syllables: int) -> Iterator[str]:
    base = word.removesuffix(suffix)
    if base == word or syllables(base) < least_syllables:
        return
    yield base
    if suffix in _STRENGTHENING:
        for plain in (base, *_weakened(base)):
            yield from (plain + vowel for vowel in _FINAL_VOWELS)


def _weakened(base: str) -> Iterator[str]:
    for place, sign in enumerate(base):
        if sign in _PLAIN_VOWELS:
            yield from (base[:place] + plain + base[place + 1 :] for plain in _PLAIN_VOWELS[sign])
            return
