import unicodedata

from normeval_hf.languages.bangla_stems import known_stem
from normeval_hf.languages.bangla_verbs import negated_verb

_NEGATORS = set(unicodedata.normalize("NFC", "না নয় নেই নাই নি নন নও নহে নাহ নাহি নয়তো নেইতো").split())


class Bangla:
    negating_endings = ("না", "নি", "নাই")

    def negates(self, word: str) -> bool:
        return word in _NEGATORS or (
            word.endswith(self.negating_endings) and negated_verb(word) is not None
        )

    def uninflected(self, word: str) -> str:
        return known_stem(word) or known_stem(word.rstrip("ইও")) or word
