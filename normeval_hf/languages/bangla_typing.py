"""The ways in which one Bangla word is typed, brought to one."""

import re
import unicodedata
from itertools import product

_REPAIRS = [
    (re.compile(wrong), right)
    for wrong, right in {
        "অা": "আ",
        "ত্\u200d": "ৎ",  # khanda ta, from before it had a code point
        "র্\u200dয|র\u200c্য": "র\u200d্য",
        r"([\u0981\u09be-\u09cd])\1+": r"\1",  # a sign typed twice
        r"\u0981([\u09be-\u09cc])": "\\1\u0981",  # the chandrabindu follows the vowel sign
        r"(?<=[\u0985-\u09cc]):(?=[\u0995-\u09b9])": "ঃ",
    }.items()
]
_LAST_VISARGA = re.compile(r"([\u0981-\u09e3]*)ঃ(?![\u0981-\u09e3])")
# Interjections, abbreviations (মোঃ, ডাঃ) and Sanskrit adverbs (প্রধানতঃ) really end in a visarga.
_TAKES_VISARGA = re.compile(r".{0,3}|.*[তশ]|অন্ত|নম|মোছা|মোসা").fullmatch
_OTHER_WAY = {
    "\u09af\u09bc": "\u09df",
    "\u09a1\u09bc": "\u09dc",
    "\u09a2\u09bc": "\u09dd",
    "\u09cb": "\u09c7\u09be",
    "\u09cc": "\u09c7\u09d7",
}
_TYPED_TWO_WAYS = re.compile(f"({'|'.join(_OTHER_WAY)})")
_MOST_PLACES = 8  # each doubles the spellings, and no real word has so many


def repaired(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    for wrong, right in _REPAIRS:
        text = wrong.sub(right, text)
    text = _LAST_VISARGA.sub(_visarga_or_colon, text)
    return unicodedata.normalize("NFC", text)


def _visarga_or_colon(match: re.Match[str]) -> str:
    """A visarga at the end of a word is often typed for a colon."""
    word = match[1]
    return match[0] if _TAKES_VISARGA(word) else f"{word}:"


def spellings(word: str) -> set[str]:
    """An NFC word as it is also found: য়, ড়, ঢ়, ো and ৌ are each one code point or two."""
    ways = [{part, _OTHER_WAY.get(part, part)} for part in _TYPED_TWO_WAYS.split(word)]
    if sum(len(choices) > 1 for choices in ways) > _MOST_PLACES:
        return {word}
    return set(map("".join, product(*ways)))
