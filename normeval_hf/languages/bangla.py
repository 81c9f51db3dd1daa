import unicodedata

from normeval_hf.languages.bangla_stems import known_stem
from normeval_hf.languages.bangla_verbs import negated_verb
from normeval_hf.languages.language import Language


def _words(text: str) -> frozenset[str]:
    return frozenset(unicodedata.normalize("NFC", text).split())


_NEGATORS = _words("না নয় নেই নাই নি নন নও নহে নাহ নাহি নয়তো নেইতো")
_UNITS = _words("""
টি টা টায় টার জন জনের জনকে বছর বছরের বছরে মাস মাসের মাসে দিন দিনের দিনে সপ্তাহ ঘণ্টা ঘন্টা মিনিট সেকেন্ড
বার টাকা শ শত শো হাজার লাখ লক্ষ কোটি মিলিয়ন কেজি মাইল মিটার কিলোমিটার শতাংশ নম্বর তলা
""")


class Bangla(Language):
    has_negators = True
    negating_endings = ("না", "নি", "নাই")
    homonyms = dict.fromkeys(_words("নয়"), _UNITS)  # nine

    def negates(self, word: str) -> bool:
        return word in _NEGATORS or (
            word.endswith(self.negating_endings) and negated_verb(word) is not None
        )

    def irregular_lemma(self, word: str) -> str | None:
        return known_stem(word)

    def uninflected(self, word: str) -> str:
        return known_stem(word) or known_stem(word.rstrip("ইও")) or word
