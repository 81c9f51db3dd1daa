"""Language tags and names to one short code."""

from normeval_hf.core.errors import InputError

# Bangla, and the languages of Snowball under the names that it uses.
NAMES = {
    "arabic": "ar", "armenian": "hy", "bangla": "bn", "basque": "eu", "bengali": "bn",
    "catalan": "ca", "czech": "cs", "danish": "da", "dutch": "nl", "english": "en",
    "esperanto": "eo", "estonian": "et", "finnish": "fi", "french": "fr", "german": "de",
    "greek": "el", "hindi": "hi", "hungarian": "hu", "indonesian": "id", "irish": "ga",
    "italian": "it", "lithuanian": "lt", "nepali": "ne", "norwegian": "nb", "persian": "fa",
    "polish": "pl", "portuguese": "pt", "romanian": "ro", "russian": "ru", "serbian": "sr",
    "sesotho": "st", "spanish": "es", "swedish": "sv", "tamil": "ta", "turkish": "tr",
    "yiddish": "yi",
}  # fmt: skip


def language_code(tag: object) -> str:
    """`ben_Beng`, `bn-BD` and `Bangla` all give `bn`."""
    import langcodes

    name = str(tag).strip().lower()
    name = NAMES.get(name, name)
    if langcodes.tag_is_valid(name):
        language = langcodes.Language.get(name).prefer_macrolanguage().language
        if language:
            return "nb" if language == "no" else language
    raise InputError(f"Unknown language {tag!r}. Give a code such as 'bn', 'en' or 'ben_Beng'.")
