"""The inflected forms of common Bangla verbs in the standard colloquial language.

A Bangla root has a high and a low vowel grade (লিখ, লেখ), and the ending picks the grade.
Conjugating known roots is safer than stripping verb endings, most of which also end nouns.
"""

import unicodedata
from collections.abc import Iterator
from functools import cache

Paradigm = tuple[str, list[str]]  # a verb's stem, and all its forms

# Roots that end in a consonant, in the high grade.
_CLOSED = """
কর বল চল পড় ধর মর গড় বস ভর সর লড় চড় নড় ঝর জম কম ঘট জ্বল পচ
দেখ খেল ফেল বেচ ঠেল
লিখ শিখ কিন চিন ফির জিত মিল মিশ মিট ছিঁড় টিক গিল ভিজ নিভ টিপ
শুন বুঝ উঠ তুল খুল ভুল ঘুর ছুট ফুট খুঁজ ডুব ঢুক পুড় উড় ভুগ মুছ জুট ছুঁড় ঝুল বুন
থাক রাখ জান পার লাগ আন ভাব ডাক কাট হাস কাঁদ নাচ বাঁচ মার ছাড় বাড় নাম থাম টান হাঁট
ভাঙ ভাঙ্গ বাঁধ মান হার জাগ আঁক ঢাল মাপ ভাস বাজ সাজ রাঁধ খাট ঘাঁট কাঁপ চাপ ফাট ভাজ আস
ভালোবাস ভালবাস ঢাক বাছ জুড়
"""
# Causatives and other roots in -া, whose vowel stays.
_LONG = """
করা দেখা শেখা শোনা বোঝা বুঝা জানা চালা বানা পাঠা দাঁড়া ঘুমা বেড়া লাগা বাড়া কমা বসা নামা থামা
হারা পালা পৌঁছা সাজা বাজা ছড়া জড়া এড়া তাকা কাটা বাঁচা পড়া সরা মেটা ফেরা ঘটা দৌড়া লুকা শুকা
পোড়া ওড়া খাওয়া বদলা আটকা সামলা জ্বালা ঢোকা ওঠা ভাসা ঘোরা কামা চেঁচা এগো গোছা
"""
# Roots that end in a vowel: verbal noun, then the stems of the present, the -চ্ছ- tenses, the
# past, the future and the infinitive, then the participle and the irregular forms.
_OPEN = """
হওয়া হ হ হ হ হ হয়ে হোক হোন হন হয় হইছে হইল হইলো হইবে
খাওয়া খা খা খে খা খে খেয়ে খাক খান খায়
পাওয়া পা পা পে পা পে পেয়ে পায়
যাওয়া যা যা গে যা যে গিয়ে যাক যান যায় গেছি গেছ গেছো গেছে গেছেন গেছিস গেছিল গেছিলাম
চাওয়া চা চা চাই চাই চাই চেয়ে চান চায় চাইছি চাইছে চাইছেন চাইছিল
গাওয়া গা গা গাই গাই গাই গেয়ে গাইছি গাইছে গাইছেন গাইছিল
দেওয়া দি দি দি দে দি দিয়ে দেয় দেন দিন দাও দেই দিক দিব দিবে দিবেন দিবো দেয়া
নেওয়া নি নি নি নে নি নিয়ে নেয় নেন নিন নাও নিক নিব নিবে নিবেন নিবো নেয়া
ধোয়া ধু ধু ধু ধো ধু ধুয়ে ধোয়
শোয়া শু শু শু শো শু শুয়ে শোয়
"""
_IRREGULAR = {
    "আস": "এল এলো এলাম এলে এলেন এলি আসো আয়",
    "আছ": "আছি আছ আছো আছে আছেন আছিস ছিল ছিলো ছিলাম ছিলে ছিলেন ছিলি",
    "রওয়া": "রয়েছে রয়েছেন রয়েছি রয়ে রইল রইলো",
}
# Spelled like a verb form, but far more often another word.
_OTHER_WORDS = """
মানব মানবে মানে দিন দিক গাই হল চালাক আয় হাসি ভাবি চিনি বাজি কমল কমলা জমি জমা পাল খান নাম নামে বাড়ি
ভাব ভাবে মান হার হারে চাপে দেব বাজার নিক দি নি পাস খাস চাস গাস কেন কেনো কিনা ছোট ছোটো বোন টেপ মেল শেখ
ঢাকা ঢাকার ঢাকায় বানান চালান কামান ছাড়া
"""
_NOT_NEGATED = ("করোনা", "পাওনা")  # the virus, and money owed

_PAST = ("ল", "লো", "লাম", "লে", "লেন", "লি")
_FUTURE = ("ব", "বো", "বে", "বেন", "বি")
_HABITUAL = ("ত", "তো", "তাম", "তে", "তেন", "তিস")
_ASPECT = ("ছি", "ছ", "ছো", "ছে", "ছেন", "ছিস", *(f"ছি{ending}" for ending in _PAST))
_LOWER = {"ি": "ে", "ু": "ো", "উ": "ও"}
_RAISE = {"া": "ে", "আ": "এ"}


def _graded(root: str, grades: dict[str, str]) -> str:
    """The root with its last vowel changed."""
    for place in reversed(range(len(root))):
        if root[place] in "ািুেোআউ":
            return root[:place] + grades.get(root[place], root[place]) + root[place + 1 :]
    return root


def _with(stem: str, *endings: str) -> list[str]:
    return [stem + ending for ending in endings]


def _paradigms() -> Iterator[Paradigm]:
    """Where two verbs share a form, the later one gets it."""
    yield from _long_paradigms()
    yield from _closed_paradigms()
    yield from _open_paradigms()
    for root, forms in _IRREGULAR.items():
        yield root, forms.split()


def _long_paradigms() -> Iterator[Paradigm]:
    for root in _LONG.split():
        participle = root[:-1]
        if participle != "দেখ":  # which keeps its vowel
            participle = _graded(participle, {"ে": "ি", "ো": "ু"})
        participle = participle.replace("ওঠ", "উঠ").replace("ওড়", "উড়") + "িয়ে"
        yield root + "নো", [
            *_with(root, "ই", "ও", "য়", "ন", "নো", "নোর", *_PAST, *_FUTURE, *_HABITUAL),
            *_with(root + "চ্", *_ASPECT),
            *_with(participle, "", *_ASPECT),
        ]  # fmt: skip


def _closed_paradigms() -> Iterator[Paradigm]:
    for root in _CLOSED.split():
        low = _graded(root, _LOWER)
        participle = _graded(root, _RAISE) + "ে"
        yield root, [
            *_with(root, "ি", "ে", "িস", "ুন", "ুক", *_PAST, *_FUTURE, *_HABITUAL, *_ASPECT),
            *_with(low, "", "ো", "ে", "েন", "া", "ার", "ায়", "াটা"),
            *_with(root, "ো", "েন", "া", "ার"),
            *_with(participle, "", *_ASPECT),
        ]  # fmt: skip


def _open_paradigms() -> Iterator[Paradigm]:
    for line in _OPEN.strip().splitlines():
        noun, present, running, past, future, infinitive, participle, *others = line.split()
        yield noun, [
            *_with(noun, "", "র", "য়", "টা"),
            *_with(present, "ই", "ও", "স"),
            *_with(running + "চ্", *_ASPECT),
            *_with(past, *_PAST),
            *_with(future, *_FUTURE, "বার"),
            *_with(infinitive, *_HABITUAL),
            *_with(participle, "", *_ASPECT),
            *others,
        ]  # fmt: skip


@cache
def verb_stems() -> dict[str, str]:
    """Each form's root, or its verbal noun where the root is a lone syllable."""
    others = set(unicodedata.normalize("NFC", _OTHER_WORDS).split())
    stems = {
        unicodedata.normalize("NFC", form): unicodedata.normalize("NFC", stem)
        for stem, forms in _paradigms()
        for form in forms
    }
    return {form: stem for form, stem in stems.items() if form not in others}


@cache
def verb_readings() -> dict[str, str]:
    """Also the forms that are more often other words, and those of everyday speech."""
    readings = {form: stem for stem, forms in _paradigms() for form in forms}
    for noun, present, *_ in map(str.split, _OPEN.strip().splitlines()):
        readings |= dict.fromkeys(_with(present, *_ASPECT) + _with(present + "ই", *_ASPECT), noun)
    suppletive = {"আছ": "থাক"}  # which lends it the tenses that it lacks
    return {
        unicodedata.normalize("NFC", form): unicodedata.normalize("NFC", suppletive.get(stem, stem))
        for form, stem in readings.items()
    }


def negated_verb(word: str) -> tuple[str, str] | None:
    """The stem and the negator of a verb that is written together with it: করেনি, পারিনা."""
    for negator in ("নি", "না", "নাই"):
        verb = word.removesuffix(negator)
        # A finite form has an ending; a bare root with না is a noun (রচনা, ভাবনা, ঘটনা).
        if (
            verb != word
            and word not in _NOT_NEGATED
            and verb in verb_stems()
            and verb.endswith(("ে", "ি", "ো", "য়", "ন", "ই", "ও", "ব", "াম"))
        ):
            return verb_stems()[verb], negator
    return None
