"""Each language's stop words, less its negators."""

from unicodedata import normalize

from normeval_hf.core.errors import InputError
from normeval_hf.languages import language_of

# For the languages that have no file here. The lists are model-written.
_NEGATORS = {
    "ar": "لا لم لن ما ليس ليست ليسوا لست غير بدون دون ولا ولم فلا أبدا",
    "ca": "no ni mai res cap ningú tampoc sense pas",
    "cs": "ne ani nikdy nic nikdo není nejsou nebyl nemá nemají nemáte nemůže bez žádný",
    "da": "ikke ej nej ingen intet aldrig uden hverken",
    "de": "nicht nichts nie niemals niemand niemandem niemanden nein kein keine keinem keinen "
    "keiner keines ohne weder",
    "el": "δεν δε μη μην όχι οχι ούτε ουτε ποτέ χωρίς χωρις κανείς τίποτα",
    "es": "no ni nunca jamás nada nadie ningún ninguno ninguna ningunos ningunas tampoco sin",
    "fa": "نه نیست نیستند نبود ندارد ندارند نمی نباید هیچ هرگز بدون بی",
    "fi": "ei en et emme ette eivät eikä älä ilman",
    "fr": "ne n pas non ni jamais rien personne aucun aucune nul sans plus",
    "hi": "नहीं नहिं न ना मत बिना",
    "hu": "nem ne sem se nincs nincsen soha semmi senki nélkül",
    "id": "tidak tak bukan belum jangan tanpa tidaklah bukanlah belumlah janganlah",
    "it": "non no né mai niente nulla nessuno nessuna nessun neanche nemmeno neppure senza",
    "nb": "ikke ikkje nei ingen intet aldri uten verken",
    "nl": "niet geen nee nooit niets niks niemand nergens noch zonder",
    "pl": "nie ani nigdy nic nikt bez żaden żadna żadne żadnych",
    "pt": "não nao nem nunca jamais nada ninguém nenhum nenhuma sem",
    "ro": "nu nici niciodată nimic nimeni fără fara",
    "ru": "не нет ни никогда ничего ничто никто нигде никуда нельзя без",
    "sv": "inte ej icke nej ingen inget inga ingenting aldrig utan varken",
    "tr": "değil yok hayır hiç hiçbir ne asla",
    "ur": "نہیں نہ مت بغیر",
}


def stop_words(code: str | None) -> list[str]:
    if code is None or code not in ("bn", "en", *_NEGATORS):
        raise InputError(
            f"stopwords needs a language, one of: bn, en, {', '.join(_NEGATORS)}. "
            "Or give your own list as stopwords:PATH."
        )
    if code == "en":  # stopwordsiso's has 1,300 words, "problem" and "big" among them
        from bm25s.stopwords import STOPWORDS_EN_PLUS as listed
    else:
        import stopwordsiso

        listed = stopwordsiso.stopwords("no" if code == "nb" else code)
    language = language_of(code)
    negators = _NEGATORS.get(code, "").split()
    return sorted(
        word
        for word in listed
        if word not in negators and not language.negates(normalize("NFC", word))
    )
