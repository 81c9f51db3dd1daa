import re

_AUXILIARIES = "do does did is are was were has have had ca wo sha ai could would should must need"
# With the stems of nothing, nobody and nowhere, which still negate.
_WORDS = "not no never nor neither none cannot without nt nothing noth nobody nobodi nowhere nowher"
_NEGATORS = {*_WORDS.split(), *(f"{verb}nt" for verb in _AUXILIARIES.split())}
_ENDING = re.compile(r"(?<=..)(?:ies|ied|ying|ing|ed|es|(?<!s)s|e|(?<![aeiou])y)$")


class English:
    negating_endings = ()

    def negates(self, word: str) -> bool:
        return word in _NEGATORS

    def uninflected(self, word: str) -> str:
        return re.sub(r"(.)\1$", r"\1", _ENDING.sub("", word)) if word.isascii() else word
