"""A light Bangla stemmer that needs no install. It never erases a word or a negator."""

import unicodedata

import regex

from normeval_hf.languages.bangla_verbs import negated_verb, verb_readings, verb_stems

MIN_SYLLABLES = 2  # of a stem, counted as written: কাজ and বই have two, মা has one

_PRONOUNS = {
    "আমি": "আমার আমাকে আমায় আমারে আমরা আমাদের আমাদেরকে",
    "তুমি": "তোমার তোমাকে তোমায় তোমারে তোমরা তোমাদের তোমাদেরকে",
    "তুই": "তোর তোকে তোরা তোদের",
    "আপনি": "আপনার আপনাকে আপনারা আপনাদের আপনাদেরকে",
    "সে": "তার তাকে তারা তাদের তাদেরকে",
    "তিনি": "তাঁর তাঁকে তাঁরা তাঁদের",
    "উনি": "উনার উনাকে উনারা উনাদের ওনার ওনাকে",
    "যে": "যার যাকে যারা যাদের",
    "কে": "কার কাকে কারা কাদের",
    "ও": "ওর ওকে ওরা ওদের",
    "এ": "এর একে এরা এদের",
    "এটা": "এটি এটার এটির এটাকে এটিকে এগুলো এগুলি এগুলোর এগুলা",
    "সেটা": "সেটি সেটার সেটির সেটাকে সেগুলো সেগুলি সেগুলোর",
    "ওটা": "ওটি ওটার ওগুলো",
    "সব": "সবার সবারই",
    "মা": "মায়ের মাকে মায়েরা মায়েদের",
    "পা": "পায়ের পায়ে",
    "চা": "চায়ের চায়ে",
}
# Words that only look inflected. Their own inflections stop here too.
_WHOLE = """
না নয় নেই নাই নি নন নও নয়তো কিন্তু তাই তবে যদি যদিও থেকে জন্য সাথে সঙ্গে কাছে দিকে মধ্যে আগে পরে
ছেলে মেয়ে বিয়ে সবাই লড়াই যাচাই বাছাই সেলাই জুলাই ভাই রেডিও ভিডিও অডিও ধোলাই জামাই মিঠাই
সরকার দরকার বাজার হাজার খাবার পরিবার ব্যবহার অধিকার বিচার প্রচার ডাক্তার কম্পিউটার উপকার প্রকার
আকার শিকার স্বীকার চমৎকার পরিষ্কার আবিষ্কার পুরস্কার সংস্কার অন্ধকার উদ্ধার উপহার সংসার ব্যাপার আবার
এবার একবার ডলার মিটার কিলোমিটার লিটার চেয়ার শেয়ার অফিসার তারপর শরীর গভীর মন্দির কুমির বাহির
স্থির প্রচুর দুপুর পুকুর কুকুর ঠাকুর মজুর কঠোর কিশোর ভেতর ভিতর বিস্তার অত্যাচার গ্রেফতার গ্রেপ্তার
শুক্রবার শনিবার রবিবার সোমবার মঙ্গলবার বুধবার বৃহস্পতিবার
সময় বিষয় উপায় অন্যায় অধ্যায় পর্যায় সম্প্রদায় আদায় বিদায় অসহায় ব্যবসায়
মাটি কোটি ছুটি রুটি কমিটি পার্টি খাঁটি ত্রুটি ঘাঁটি সিটি ঘণ্টা ঘন্টা মোটা গোটা ডেটা কাঁটা ফোঁটা
এই সেই ওই যেই যাতে তাতে এতে তাহলে বাইরে সামনে সবচেয়ে সত্ত্বেও কোথায় কোথাও জনগণ মেঝে
অর্ডার সাঁতার পাচার চিৎকার গিটার বাটপার জানোয়ার ডিনার স্যার পরিপাটি কেনাকাটা বজায়
চেহারা ক্যামেরা পাহারা ইশারা দ্বারা কারখানা পায়খানা চিড়িয়াখানা ঠিকানা প্রয়োজন আয়োজন ভোজন ওজন
"""
_VOWELS = "ংািীুূৃেৈোৌআইঈউঊএঐওঔ"
_syllables = regex.compile(r"(?<!্)\p{L}").findall
_BANGLA = regex.compile(r"[\u0981-\u09e3][\u0981-\u09e3\u200c\u200d]*")
_JOINERS = regex.compile(r"[\u200c\u200d]")

# From the outside in: emphasis, case, then number or classifier. "V" marks an ending that
# follows only a vowel and "C" one that follows only a consonant.
_EMPHASIS = ("ই", "ও")
_CASE = "দেরকে দের Vয়ের Cের Vর কে Vতে Cেতে Vয়ে Vয় Cে"
_NUMBER = "গুলো গুলি গুলা সমূহ Cেরা Vরা টুকু খানা খানি টা টি জন গণ"
# Tense endings long enough to mark a verb whose root is not listed.
_VERB = "েছিলাম েছিলেন েছিলে েছিল েছেন েছে েছি চ্ছিলাম চ্ছিলেন চ্ছিল চ্ছেন চ্ছে চ্ছি ছিলাম ছিলেন ছিল ছেন"


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


_KNOWN = {word: word for word in _nfc(_WHOLE).split()} | {
    form: head for head, forms in _PRONOUNS.items() for form in (head, *_nfc(forms).split())
}
_ADJECTIVE = _nfc("ীয়")  # স্থানীয় is no locative
_CASES = _nfc(_CASE).split()
_NUMBERS = _nfc(_NUMBER).split()
_TENSES = _nfc(_VERB).split()


def known_stem(word: str) -> str | None:
    """The stem of a listed word, pronoun or verb form."""
    if word in _KNOWN:
        return _KNOWN[word]
    if negated := negated_verb(word):
        return "".join(negated)
    return verb_stems().get(word)


def _strip(word: str, endings: list[str]) -> str:
    """The word without the first of these endings that it can have."""
    stems = []
    for ending in endings:
        suffix = ending.lstrip("VC")
        stem = word.removesuffix(suffix)
        if stem == word or len(_syllables(stem)) < MIN_SYLLABLES or stem.endswith("্"):
            continue
        ruled_out = "C" if stem[-1] in _VOWELS else "V"
        if not ending.startswith(ruled_out):
            stems.append(stem)
    # ছেলের is ছেলে + র, though it also reads as ছেল + ের.
    for stem in stems:
        if stem in _KNOWN:
            return stem
    return stems[0] if stems else word


def _has_emphasis(word: str) -> bool:
    if not word.endswith(_EMPHASIS):
        return False
    return bool(known_stem(word[:-1])) or len(_syllables(word)) > MIN_SYLLABLES


def _stem(word: str) -> str:
    if known := known_stem(word):
        return known
    if _has_emphasis(word):
        word = word[:-1]
        if known := known_stem(word):
            return known
    if word.endswith(_ADJECTIVE):
        return word
    if (root := _strip(word, _TENSES)) != word:
        return root
    for endings in (_CASES, _NUMBERS):
        word = _strip(word, endings)
        if word in _KNOWN:
            return _KNOWN[word]
    return word


def possible_bases(word: str) -> set[str]:
    """Under every reading of its endings, where `stem` settles on one."""
    bases = {word}
    for endings in (_EMPHASIS, _TENSES, _CASES, _NUMBERS):
        suffixes = [ending.lstrip("VC") for ending in endings]
        unlisted = [base for base in bases if base not in _KNOWN]
        bases |= {base.removesuffix(suffix) or base for base in unlisted for suffix in suffixes}
    bases = {base for base in bases if base == word or len(_syllables(base)) >= MIN_SYLLABLES}

    # These may be shorter than a stem is otherwise allowed to be.
    bases.add(word.rstrip("".join(_EMPHASIS)) or word)
    bases.add(word.removesuffix("ে"))
    if negated := negated_verb(word):
        verb, _ = negated
        bases.add(verb)

    stems = [known_stem(base) for base in bases]
    verbs = [verb_readings().get(base) for base in bases if _KNOWN.get(base) != base]
    return bases | {lemma for lemma in stems + verbs if lemma}


def _stem_as_written(match: regex.Match[str]) -> str:
    """The rules read NFC without joiners, so that every spelling gets one stem."""
    written = _nfc(match[0])
    plain = _JOINERS.sub("", written)
    form = _stem(plain)
    if form == plain:
        return match[0]
    if plain == written or not plain.startswith(form):
        return form
    # Cut the written word after the stem's last letter, which keeps the joiners inside the stem.
    letters = [place for place, sign in enumerate(written) if not _JOINERS.match(sign)]
    return written[: letters[len(form) - 1] + 1]


def stem(token: str) -> str:
    return _BANGLA.sub(_stem_as_written, token)
