"""Whether a corpus is written in its language's script."""

import numpy as np
import regex

from normeval_hf.core.errors import InputError
from normeval_hf.core.language_tags import usual_script
from normeval_hf.core.messages import Remedy
from normeval_hf.text.tokenized import Tokenized

_DECIDING_WORDS = 1000  # the most frequent ones
_EXPECTED_SHARE = 0.75  # of the letters; with fewer in the language's script, the text is mixed
_LEAST_SHARE = 0.05  # with fewer still, the language is taken to be a mistake
# Scripts in everyday use beside a language's likeliest one.
_ALSO = {
    "az": "Cyrl Arab", "bs": "Cyrl", "grc": "Grek", "kk": "Latn", "ks": "Deva", "ku": "Arab",
    "mni": "Mtei", "ms": "Arab", "pa": "Arab", "sd": "Deva", "sr": "Latn", "uz": "Cyrl",
}  # fmt: skip
# Codes that stand for other scripts, or for several.
_PARTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani"}
NAMES = {
    "Latn": "Latin", "Beng": "Bengali", "Deva": "Devanagari", "Arab": "Arabic", "Cyrl": "Cyrillic",
    "Grek": "Greek", "Hebr": "Hebrew", "Hani": "Han", "Hang": "Hangul", "Taml": "Tamil",
    "Thai": "Thai", "Armn": "Armenian", "Geor": "Georgian", "Telu": "Telugu", "Mlym": "Malayalam",
}  # fmt: skip


def check_script(texts: Tokenized, language: str | None, script: str | None) -> str | None:
    """An error if nearly all letters are of another script, and a notice if many are."""
    if language is None:
        return None
    expected = _expected_scripts(language, script)
    if not expected:
        return None
    top = min(_DECIDING_WORDS, len(texts.counts))
    frequent = np.argpartition(-texts.counts, top - 1)[:top]
    words = texts.lexicon.spell(frequent)
    uses = texts.counts[frequent]

    def count_letters(character_class: str) -> int:
        find = regex.compile(rf"(?=[\p{{L}}\p{{M}}])[{character_class}]").findall
        return int(uses @ [len(find(word)) for word in words])

    in_expected = "".join(map(_in_script, expected))
    try:
        native = count_letters(in_expected)
        foreign = count_letters(rf"^{in_expected}\p{{Common}}\p{{Inherited}}")
    except regex.error:  # a script code that Unicode does not use
        return None
    if native >= _EXPECTED_SHARE * (native + foreign):
        return None

    others = {code: count_letters(_in_script(code)) for code in NAMES if code not in expected}
    found = max(others, key=others.__getitem__)
    if others[found] > foreign / 2:
        name = f"the {NAMES[found]}"
        tag = f"{language}-{found}"
    else:
        name = "another"
        tag = f"{language}-Xxxx"
    fact = (
        f"{foreign / (native + foreign):.0%} of the letters are in {name} script, and the "
        f"language {language!r} is written in {NAMES.get(expected[0], expected[0])}."
    )
    if native >= _LEAST_SHARE * (native + foreign):
        return (
            f"{fact} The text is taken to be mixed, and tools for {language!r} get all its words. "
            "If it is not mixed, check the language."
        )
    raise InputError(
        f"{fact} Check the language.",
        Remedy("If that script is meant, say so with {option}.", "language", tag),
    )


def _expected_scripts(language: str, script: str | None) -> list[str]:
    """Unicode's codes, the main one first. A script that the user named is the only one."""
    main = script or usual_script(language)
    if not main:
        return []
    codes = _PARTS.get(main, main).split()
    if not script:
        codes += _ALSO.get(language, "").split()
    return codes


def _in_script(code: str) -> str:
    return rf"\p{{Script={code}}}"
