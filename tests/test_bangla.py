"""bangla-light and the suspicious merges, against paradigms that a model wrote from grammar."""

import json
import unicodedata
from itertools import combinations, product

import pytest
from conftest import ROOT

from normeval_hf import Normalizer, compare
from normeval_hf.languages import bangla_roots, language_of
from normeval_hf.languages.bangla_stems import stem

BANGLA = language_of("bn")
# Each has its standard forms, then its literary ones, then spoken spellings.
VERBS = [
    """করা করার করাকে করি করে করেন করছে করেছিলাম করল করবে করত করতে করুন করবার
    করিয়া করিল করিলেন করিব করিবে করিত করিতে করিতেছে করিতেছিলেন করিয়াছে করিয়াছিল করিবার করিয়াও
    করলুম করতুম করেছিলুম করতেছে করতাছে করসে করেচে করমু কইরা""",
    """হওয়া হয় হন হচ্ছে হয়েছে হল হলো হবে হত হোক হয়ে
    হইল হইলেন হইবে হইত হইয়া হইয়াছে হইতেছে হইবার হউক হইলেও হইছে হইসে হচ্চে হলুম""",
    """যাওয়া যাই যায় যাচ্ছে গেল গেছে গিয়েছিল যাবে যেতে গিয়ে
    যাইতে যাইবে যাইত যাইতেছে গিয়া গিয়াছে গিয়াছিলাম গেসে যামু যাচ্ছিলুম""",
    "দেওয়া দেয়া দেয় দিচ্ছে দিল দেবে দিতে দিয়ে দিয়া দিয়াছে দিতেছেন দিবার দিছে দিসে দিলুম",
    "খাওয়া খায় খাচ্ছে খেলাম খাবে খেয়ে খাইল খাইয়া খাইতেছে খাইছি",
    "লেখা লেখাগুলো লিখি লেখে লিখেছে লিখবে লিখিয়া লিখিলেন লিখিতেছি লিখসি",
    "ওঠা ওঠে উঠল উঠেছে উঠিল উঠিয়া উঠিয়াছিলেন উইঠা",
    "রাখা রাখে রেখে রেখো রেখেছিল রাখিয়া রাখিবেন রাইখা",
    "আসা আসে এল এলেন এসে এসো এসেছে আসিল আসিয়াছে আসতেছে",
    "চাওয়া চায় চাইল চাইছিলেন চেয়েছে চাহিল চাহিয়া চাহে",
    "রয়েছে রইল রহিল রহিয়াছে রহিলেন",
    "নামা নেমে নামল নামিয়া",
    "দেখানো দেখায় দেখাচ্ছে দেখিয়ে দেখিয়েছে দেখাল দেখাইল দেখাইয়া দেখাইতেছে",
    "দেখা দেখে দেখল দেখিয়া দেখিল দ্যাখো",
    "বোঝানো বুঝানো বোঝায় বুঝিয়ে বুঝাইতে বোঝালেন",
    "দাঁড়ানো দাঁড়ায় দাঁড়িয়ে দাঁড়াইয়া দাঁড়াইলেন দাড়িয়ে",
    "পৌঁছানো পৌঁছনো পৌঁছায় পৌঁছয় পৌঁছল পৌঁছে পৌঁছেছে পৌঁছিল পৌছাতে",
    "আটকানো আটকায় আটকে আটকেছে আটকাইয়া",
    # These two are in no list.
    "চিল্লানো চিল্লাচ্ছে চিল্লিয়েছে চিল্লাইয়া চিল্লাইতেছিল",
    "ফুঁকছিল ফুঁকেছে ফুঁকিয়াছে ফুঁকিতেছিল ফুঁকিলেন",
]
PRONOUNS = [
    "আমি আমার আমারি আমাকে আমরা আমাদেরকে আমাদিগকে আমিতো",
    "সে তার তাকে তারা তাহার তাহাকে তাহারা তাহাদের তাহাদিগকে তাহারই",
    "তিনি তাঁর তাঁকে তাঁহার তাঁহাকে তাঁহারা",
    "যে যার যারা যাহার যাহাদের",
    "তা তাহা তাতে তাহাতে",
    "কেউ কেহ কাউকে কারও কাহারও",
    "সেটা সেটি সেটার সেগুলো সেগুলিকে",
    "নিজ নিজে নিজের নিজেকে নিজেদের",
]
NOUNS = [
    "শিক্ষক শিক্ষকরা শিক্ষকেরা শিক্ষকদের শিক্ষকগণ শিক্ষকবৃন্দের শিক্ষকদিগকে",
    "ছাত্র ছাত্ররা ছাত্রের ছাত্রটিকে",
    "লোক লোকে লোকেরা লোকেদের",
    "ভাই ভাইয়ের ভাইয়েরা ভাইকে",
    "স্ত্রী স্ত্রীর স্ত্রীকে",
    "নাম নামে নামের নামটি",
    "সড়ক সড়কে সড়কের",
    "প্রতিবাদ প্রতিবাদে প্রতিবাদের",
    "দিনাজপুর দিনাজপুরে দিনাজপুরের",
    "বিদ্যুৎ বিদ্যুতের বিদ্যুতে",
    "পরিবার পরিবারে পরিবারের",
    "কাক কাকের",
    "গ্যাস গ্যাসে",
]
FAMILIES = [unicodedata.normalize("NFC", text).split() for text in VERBS + PRONOUNS + NOUNS]
NEGATORS = "না নয় নেই নাই নি নন নও নই নহে নহেন নাহি"


def nfc(text):
    return unicodedata.normalize("NFC", text)


def suspicious_pairs(words, form="ক", language="bn", **given):
    """Of a tool that gives all these words one form."""
    tool = {"it": lambda word: form}
    report = compare([" ".join(words)], tool, language=language, metrics="cr", **given)
    entries = report.to_dict()["findings"]["it"]["lists"]["suspicious"]["entries"]
    return [set(entry["words"]) for entry in entries]


@pytest.mark.parametrize("family", FAMILIES, ids=range(len(FAMILIES)))
def test_every_register_of_a_word_has_one_stem(family):
    assert {word: stem(word) for word in family} == dict.fromkeys(family, stem(family[0]))


def test_different_words_have_different_stems():
    assert len({stem(family[0]) for family in FAMILIES}) == len(FAMILIES)


@pytest.mark.parametrize(
    "pair",
    [
        *("সরল সরে", "আসল আসে", "মানব মেনে", "লিখিত লিখে", "জানালা জানায়", "নিচে নিয়ে", "বইতে বয়ে"),
        *("তারের তার", "ঘটনা ঘটেনা", "ভাবনা ভাবেনা", "খেলা খাওয়া", "টুকরা টুক", "এশিয়া এশ"),
    ],
)
def test_a_word_that_looks_like_a_form_of_another_stays_apart(pair):
    first, second = pair.split()
    assert stem(first) != stem(second)


@pytest.mark.parametrize("negator", nfc(NEGATORS).split())
def test_a_negator_stays_as_it_is(negator):
    assert BANGLA.negates(negator)
    assert stem(negator) == negator


def test_a_negated_verb_never_joins_a_positive_one():
    positive = [word for family in FAMILIES[: len(VERBS)] for word in family]
    positive_stems = set(map(stem, positive))
    for verb, negator, emphasis in product(positive, ("না", "নি", "নাই", "নে"), ("", "ও")):
        assert stem(verb + negator + emphasis) not in positive_stems, verb + negator + emphasis


@pytest.mark.parametrize(
    "word", nfc("করেনি করিলনা হইলনা হয়নাই জানিনে যাসনে পারতেছিনা ছিলনা দেখায়নি মানেনা").split()
)
def test_a_joined_negator_is_known_and_kept(word):
    assert BANGLA.negates(word)
    assert stem(word).endswith(("না", "নি", "নাই"))


@pytest.mark.parametrize(
    "word", nfc("ঘটনা ভাবনা খেলনা তুলনা কেননা আয়না পাওনা হাসিনা দেনা আইনে কিনে দিনে চিনি").split()
)
def test_a_word_that_ends_like_a_negator_negates_nothing(word):
    assert not BANGLA.negates(word)


@pytest.mark.parametrize("word", nfc("সমস্যানেই দরকারনাই ভালোনা পারিনারে হবেনাগো করিনিতো").split())
def test_a_negator_in_casual_typing_is_known_and_kept(word):
    assert BANGLA.negates(word)
    assert stem(word).endswith(("না", "নি", "নাই", "নেই"))


@pytest.mark.parametrize("word", nfc("নয়টি নয়জন নয়ের দোকানেই কিনারে হাসিনারে আপনারে").split())
def test_no_negator_is_made(word):
    assert not BANGLA.negates(word)
    assert not BANGLA.negates(stem(word))


def test_no_word_is_erased():
    pieces = ["", *"কইওরয়তদ", *"ািে্ং", "টা", "গুলো", "দের", "তো", "না", "িয়াছে", "\u200d"]
    for word in filter(None, map("".join, product(pieces, repeat=3))):
        assert stem(word), word


def test_both_spellings_of_the_dotted_letters_have_one_stem():
    one_sign = {"\u09af\u09bc": "\u09df", "\u09a1\u09bc": "\u09dc", "\u09a2\u09bc": "\u09dd"}
    for word in [word for family in FAMILIES for word in family] + [nfc("আষাঢ়ের")]:
        other = word
        for two_signs, letter in one_sign.items():
            other = other.replace(two_signs, letter)
        assert nfc(stem(other)) == stem(word)


def test_the_lists_are_spelled_as_the_rules_read_them():
    for file in (ROOT / "normeval_hf" / "languages").glob("bangla_*.py"):
        assert unicodedata.is_normalized("NFC", file.read_text("utf-8")), file.name
    assert set(bangla_roots.NOUN_LIKE.split()) <= set(bangla_roots.CLOSED.split())
    assert set(bangla_roots.SHORT_PARTICIPLES.split()) <= set(bangla_roots.LONG.split())


def test_a_normalizer_saved_with_the_earlier_rules_says_so(tmp_path):
    path = tmp_path / "normalizer.json"
    Normalizer("bangla-light", language="bn").save(path)
    saved = json.loads(path.read_text("utf-8"))
    saved["steps"][0]["version"] = "0.2.0"
    path.write_text(json.dumps(saved), "utf-8")
    with pytest.warns(UserWarning, match=r"bangla-light has changed .*\(0\.2\.0, now 0\.3\.0\)"):
        Normalizer.load(path)


def test_the_forms_of_one_word_share_a_base():
    for family in FAMILIES:
        for first, second in combinations(family, 2):
            assert BANGLA.bases(first) & BANGLA.bases(second), (first, second)


@pytest.mark.parametrize(
    "pair",
    [
        "করে করিয়া",
        "তার তাহার",
        "না নহে",
        "পাড়িয়া পেড়ে",
        "জানে জানাইল",
        "ধর্মে ধার্মিক",
        "গন্ধ সুগন্ধি",
        "শক্তি শক্তিশালী",
    ],
)
def test_a_merge_that_grammar_explains_is_not_suspicious(pair):
    assert suspicious_pairs(nfc(pair).split()) == []


@pytest.mark.parametrize(
    "pair",
    ["করা কেন", "ভরা ভার", "অধিক অধিকার", "নেই নেওয়া", "স্বামী স্বাস্থ্য", "শান্ত অশান্ত", "অর্থ অর্থহীন"],
)
def test_a_merge_of_unrelated_or_opposite_words_is_suspicious(pair):
    words = nfc(pair).split()
    assert suspicious_pairs(words) == [set(words)]


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", ["pls", "please"]), ("bn", ["ধন্যবাদ", "থ্যাংকস"]), ("de", ["gegangen", "gehst"])],
)
def test_a_merge_that_gold_forms_confirm_is_never_suspicious(language, words):
    form = words[1]
    assert suspicious_pairs(words, form, language) == [set(words)]
    assert suspicious_pairs(words, form, language, lemmas=[" ".join(words)]) == [set(words)]
    assert suspicious_pairs(words, form, language, lemmas=[f"{form} {form}"]) == []


def test_a_rarer_gold_form_confirms_a_merge_too():
    words = ["bat", "bat", "bat", "battery"]
    assert suspicious_pairs(words, "bat", "en", lemmas=["bat bat battery battery"]) == []


@pytest.mark.parametrize("word", ["নারে", "নাইরে", "নেইরে", "নয়রে", "বাজে", "যশোর"])
def test_spoken_negators_and_look_alikes_stay_whole(word):
    assert stem(word) == word
