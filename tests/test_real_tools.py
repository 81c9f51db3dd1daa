"""A tool is scored as it really behaves, and the audit reads the corpus's own language."""

import pytest
import simplemma
import Stemmer
from conftest import need, score

import normeval_hf
from normeval_hf import InputError, compare, normalize
from normeval_hf.core.language_tags import NAMES
from normeval_hf.normalizers.building import TOOLS
from normeval_hf.text.words import WORD, has_letter

# For the languages of Snowball in which simplemma's dictionary gives no words.
WORDS = {
    "ar": "الكتاب والمدرسة يكتبون",
    "eo": "Libroj belaj hundojn",
    "eu": "Etxeetan mendiaren liburuak",
    "ne": "किताबहरू घरमा केटाले",
    "sr": "Knjigama књигама gradovi",
    "st": "Dibuka batho ratana",
    "ta": "புத்தகங்கள் வீட்டில் படித்தான்",
    "yi": "קינדער געזאגט שרייבן",
}


def words_of(language):
    """Some of every spelling: capitals, joiners, inner marks."""
    from simplemma.strategies.dictionaries.dictionary_factory import DefaultDictionaryFactory

    if language in WORDS and language not in TOOLS["simplemma"].languages():
        return WORDS[language].split()
    code = {"sr": "hbs", "hr": "hbs", "bs": "hbs", "fil": "tl"}.get(language, language)
    listed = DefaultDictionaryFactory(1).get_dictionary(code)
    some = [word for index, word in enumerate(listed) if not index % (len(listed) // 300 + 1)]
    some = [word for word in some if WORD.findall(word) == [word] and has_letter(word)]
    return [*some, *(word.title() for word in some[:50] if WORD.fullmatch(word.title()))], code


@pytest.mark.parametrize(
    "language", sorted({*TOOLS["snowball"].languages(), *TOOLS["simplemma"].languages()})
)
def test_our_forms_are_the_tools_own_in_every_language(language):
    words = words_of(language)
    if language in TOOLS["simplemma"].languages():
        words, code = words
        assert len(words) > 100
        expected = [simplemma.lemmatize(word, code) for word in words]
        assert normalize(words, "simplemma", language=language) == expected != words
    if language in TOOLS["snowball"].languages():
        algorithm = next(name for name in Stemmer.algorithms() if NAMES.get(name) == language)
        dotted = str.maketrans("İI", "iı") if language == "tr" else {}
        lower = [word.translate(dotted).lower().replace("’", "'") for word in words]
        expected = Stemmer.Stemmer(algorithm).stemWords(lower)
        assert normalize(words, "snowball", language=language) == expected != lower


def test_the_other_tools_give_their_own_forms(real):
    for tool in ("bnltk", "banlemma", "wordnet", "spacy"):
        need(tool)
    bangla = real("bangla_sentiment")["text"][:]
    words = sorted({w for text in bangla for w in WORD.findall(text) if has_letter(w)})
    english = real("sib200", "en")["text"][:100]
    nouns = sorted({w for text in english for w in WORD.findall(text) if has_letter(w)})
    lemmas = normalize(bangla[:200], "banlemma")

    import spacy
    from bkit.lemmatizer import lemmatize
    from bnltk.stemmer import BanglaStemmer
    from nltk.stem import WordNetLemmatizer

    assert normalize(words, "bnltk") == list(map(BanglaStemmer().stem, words))
    assert lemmas == list(map(lemmatize, bangla[:200]))
    assert normalize(nouns, "wordnet") == list(map(WordNetLemmatizer().lemmatize, nouns))
    assert normalize(nouns, "porter") == Stemmer.Stemmer("porter").stemWords(
        [word.lower().replace("’", "'") for word in nouns]
    )
    plain = [" ".join(w for w in text.split() if w.isalpha() and w != "cannot") for text in english]
    documents = spacy.load("en_core_web_sm").pipe(plain)
    assert normalize(plain, "spacy") == [" ".join(t.lemma_ for t in doc) for doc in documents]


def test_a_function_gets_each_word_as_written():
    seen = []

    def stem(word):
        seen.append(word)
        return word

    texts = ["Dogs dogs বাসা\u09df বাসা\u09af\u09bc র\u200d্যাপ"]
    assert normalize(texts, stem) == texts
    assert seen == texts[0].split()


def test_bangla_light_leaves_an_untouched_word_byte_for_byte():
    assert normalize(["র\u200d্যাগ আর ভ\u09df দেখেছে"], "bangla-light") == [
        "র\u200d্যাগ আর ভ\u09df দেখ"
    ]


@pytest.mark.parametrize(
    ("text", "language", "distinct"),
    [
        ("İzmir izmir Irmak ırmak", "tr", 2),
        ("İki iki Isıq ısıq", "az", 2),
        ("il·lusió paral·lel", "ca", 2),
        ("নি:শব্দ", "bn", 1),
        ("EU:n snake_case e.g", "fi", 3),
        ("می\u200cگویم", "fa", 1),
    ],
)
def test_words_follow_the_language(text, language, distinct):
    assert score("cr", [text], [text], language=language)["cr_vocabulary_original"] == distinct


def lost(report, kind):
    loss = next(iter(report.to_dict()["findings"].values()))[kind]
    return loss["lost"], loss["total"]


def test_protected_terms_with_symbols_or_from_a_file(tmp_path):
    texts = ["F# and F* run on Node.js", "AT&T sells in Los Angeles", "F is a letter"]
    clean = {"it": lambda text: "".join(c for c in text if c.isalnum() or c == " ")}
    terms = ["F#", "Node.js", "AT&T", "Los Angeles", "letter"]
    (tmp_path / "terms.txt").write_text("# ours\r\n" + "\r\n".join(terms), "utf-8-sig")
    for given in (terms, tmp_path / "terms.txt", str(tmp_path / "terms.txt")):
        assert lost(compare(texts, clean, metrics="cr", protected=given), "protected") == (3, 5)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("He needn't, mustn't, shan't and mayn't", "en", (4, 4)),
        ("ওরা নয় দিন ছিল, এটা ঠিক নয়", "bn", (1, 1)),
        ("Eu moro no centro", "pt", (0, 0)),
    ],
)
def test_negation_is_the_languages_own(text, language, expected):
    report = compare([text], {"it": lambda word: word[:1]}, metrics="cr", language=language)
    assert lost(report, "negation") == expected
    assert any("not checked" in notice for notice in report.notices) == (language == "pt")


@pytest.mark.parametrize("metrics", ["cr", "anld,divergence"])
def test_the_wrong_script_is_an_error_unless_it_is_meant(metrics):
    with pytest.raises(InputError, match=r"Bengali script.*'en'"):
        compare(["আমরা বাড়ি যাই"], "porter", language="en", metrics=metrics)
    with pytest.raises(InputError, match="'bn-Latn'"):
        compare(["amra bari jai"], "truncate:3", language="bn", metrics=metrics)
    assert compare(["amra bari jai"], "truncate:3", language="bn-Latn", metrics=metrics).results


def test_gold_lemmas_compare_without_compound_marks():
    result = score("paice", ["kirjakaupassa"], ["kirjakauppa"], lemmas=["kirja#kauppa"])
    assert result["paice_accuracy"] == 1


@pytest.mark.parametrize(
    ("original", "normalized", "links"),
    [
        ("icecreams r", "ice creams are", {"icecreams": "ice creams", "r": "are"}),
        ("The women were at the market.", "woman be market", {"were": "be", "at": ""}),
        ("A man bought it for his children", "man buy child", {"bought": "buy", "for": ""}),
    ],
)
def test_alignment_of_splits_and_irregular_lemmas(original, normalized, links):
    table = compare([original], {"it": [normalized]}, metrics="anld").word_table("it")
    assert links.items() <= {word: form for word, form, _ in table}.items()


def test_a_mark_sits_on_the_words_real_position():
    report = normeval_hf.compare(
        ["She left the left door"], {"it": ["She leave the left door"]}, metrics="anld"
    )
    (entry,) = report.to_dict()["findings"]["it"]["lists"]["distorted"]["entries"]
    assert entry["example"]["marks"] == [[[4, 8]], [[4, 9]]]
