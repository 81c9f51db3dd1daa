import unicodedata

from normeval_hf.languages.language import Language


class Turkish(Language):
    """Azerbaijani too: I and İ are two letters."""

    def lower(self, text: str) -> str:
        return unicodedata.normalize("NFC", text).replace("İ", "i").replace("I", "ı").lower()
