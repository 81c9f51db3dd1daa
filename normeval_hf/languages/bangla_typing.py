"""The ways in which one Bangla word is typed, brought to one."""

import re
import unicodedata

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


def repaired(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    for wrong, right in _REPAIRS:
        text = wrong.sub(right, text)
    text = _LAST_VISARGA.sub(lambda end: end[0] if _TAKES_VISARGA(end[1]) else f"{end[1]}:", text)
    return unicodedata.normalize("NFC", text)


def spellings(word: str) -> set[str]:
    """An NFC word as it is also found: য়, ড় and ঢ় have a code point each, which NFC undoes."""
    single = word
    for letter in "\u09df\u09dc\u09dd":
        single = single.replace(unicodedata.normalize("NFC", letter), letter)
    return {word, single}
