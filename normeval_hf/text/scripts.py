"""Whether a corpus is written in its language's script."""

import numpy as np
import regex

from normeval_hf.core.errors import InputError
from normeval_hf.core.language_tags import usual_script
from normeval_hf.core.messages import Remedy
from normeval_hf.text.tokenized import Tokenized

_WORDS = 1000  # the most frequent ones decide
_MIXED = 0.75
# Scripts in everyday use beside the likeliest one, and codes that stand for several.
_ALSO = {
    "az": "Cyrl Arab", "bs": "Cyrl", "grc": "Grek", "kk": "Latn", "ks": "Deva", "ku": "Arab",
    "mni": "Mtei", "ms": "Arab", "pa": "Arab", "sd": "Deva", "sr": "Latn", "uz": "Cyrl",
}  # fmt: skip
_PARTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani"}
NAMES = {
    "Latn": "Latin", "Beng": "Bengali", "Deva": "Devanagari", "Arab": "Arabic", "Cyrl": "Cyrillic",
    "Grek": "Greek", "Hebr": "Hebrew", "Hani": "Han", "Hang": "Hangul", "Taml": "Tamil",
    "Thai": "Thai", "Armn": "Armenian", "Geor": "Georgian", "Telu": "Telugu", "Mlym": "Malayalam",
}  # fmt: skip


def check_script(texts: Tokenized, language: str | None, script: str | None) -> str | None:
    """An error if most letters are of another script, and a notice if many are."""
    if language is None or not (usual := script or usual_script(language)):
        return None
    own = f"{_PARTS.get(usual, usual)} {'' if script else _ALSO.get(language, '')}".split()
    frequent = np.argpartition(-texts.counts, min(_WORDS, len(texts.counts)) - 1)[:_WORDS]
    words, uses = texts.lexicon.spell(frequent), texts.counts[frequent]

    def letters(pattern: str) -> int:
        find = regex.compile(rf"(?=[\p{{L}}\p{{M}}])[{pattern}]").findall
        return int(uses @ [len(find(word)) for word in words])

    try:
        ours = "".join(rf"\p{{Script={code}}}" for code in own)
        written, foreign = letters(ours), letters(rf"^{ours}\p{{Common}}\p{{Inherited}}")
    except regex.error:  # a script code that Unicode does not use
        return None
    if written >= _MIXED * (written + foreign):
        return None
    others = {code: letters(rf"\p{{Script={code}}}") for code in NAMES if code not in own}
    code = max(others, key=others.__getitem__)
    name = f"the {NAMES[code]}" if others[code] > foreign / 2 else "another"
    fact = (
        f"{foreign / (written + foreign):.0%} of the letters are in {name} script, and the "
        f"language {language!r} is written in {NAMES.get(own[0], own[0])}."
    )
    if foreign <= written:
        return fact
    tag = f"{language}-{code if name != 'another' else 'Xxxx'}"
    raise InputError(
        f"{fact} Check the language.",
        Remedy("If that script is meant, say so with {option}.", "language", tag),
    )
