"""Whether one Bangla word looks made from another. A lemmatizer may undo that and be right.

Bangla derives and compounds so freely that no list of suffixes covers it. But the first word stays
at the front, and keeps its consonants even where its vowels change: ধর্ম, ধার্মিক.
"""

from normeval_hf.languages.bangla_stems import MIN_SYLLABLES, known_stem, stem, syllables

# None that negates (অ-, নির্-, বে-) belongs here: a merge across those turns the meaning around.
_PREFIXES = ("", "সু", "স")
_NEGATING_SUFFIXES = ("হীন", "শূন্য", "রহিত", "মুক্ত", "বিরোধী")
_TELLING_CONSONANTS = 3  # fewer match by chance, as in ভরা and ভার


def is_made_from(word: str, base: str) -> bool:
    uninflected = stem(word)
    # A listed word only looks made from another: অধিকার is not from অধিক.
    if known_stem(word) or known_stem(uninflected) or syllables(base) < MIN_SYLLABLES:
        return False
    if uninflected.endswith(_NEGATING_SUFFIXES):
        return False
    return any(_starts_like(word.removeprefix(prefix), base) for prefix in _PREFIXES)


def share_root(first: str, second: str) -> bool:
    """They start with the same letter and the same two consonants, as রাগ and রেগে do."""
    if stem(first).endswith(_NEGATING_SUFFIXES) or stem(second).endswith(_NEGATING_SUFFIXES):
        return False
    root = _consonants(first)[:2]
    return len(root) == 2 and first[0] == second[0] and _consonants(second).startswith(root)


def _starts_like(word: str, base: str) -> bool:
    consonants = _consonants(base)
    if len(consonants) < _TELLING_CONSONANTS:
        return word.startswith(base)
    if len(consonants) > _TELLING_CONSONANTS:
        consonants = consonants.rstrip("নণ")  # a noun of action loses it: উৎপাদন, উৎপাদক
    # A vowel at the front may be the negating অ-.
    return word[:1] == base[0] and _consonants(word).startswith(consonants)


def _consonants(word: str) -> str:
    return "".join(sign for sign in word if "ক" <= sign <= "হ")
