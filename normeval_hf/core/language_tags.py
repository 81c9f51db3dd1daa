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


def script_code(tag: object) -> str | None:
    """The script that a tag states: `Latn` for `bn-Latn` and `ben_Latn`."""
    parts = str(tag).replace("_", "-").split("-")[1:]
    return next((part.title() for part in parts if len(part) == 4 and part.isalpha()), None)


def usual_script(code: str) -> str | None:
    from langcodes.data_dicts import LIKELY_SUBTAGS

    return LIKELY_SUBTAGS[code].split("-")[1] if code in LIKELY_SUBTAGS else None


def tag_with_script(tag: str) -> str:
    """The short code, with the script only if it is not the usual one: `bn`, `ar-Latn`."""
    code = language_code(tag)
    script = script_code(tag)
    return code if script in (None, usual_script(code)) else f"{code}-{script}"
