"""Built-in stop words, users' word lists, and the steps that read them.

The sentences and words of each language are model-written.
"""

import gzip
import json
import random
import re
import unicodedata
import warnings
from collections import Counter
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from rapidfuzz.distance import Levenshtein

from normeval_hf import InputError, Normalizer, compare, normalize
from normeval_hf.core.options import Options
from normeval_hf.corpus.readers.word_list import read_word_list
from normeval_hf.languages.stop_words import listed_languages, stop_words
from normeval_hf.normalizers.choose import Chooser
from normeval_hf.normalizers.runner import Runner

# For each language: a word that is dropped, its negators, and words such as good and bad.
LANGUAGES = {
    "ar": (
        "في",
        "لا لم لن ما وما فما ليس ليست لست غير بدون دون بلا ولا ولم فلا ألا إلا أبدا",
        "جيد سيء",
    ),
    "bn": ("এবং", "না নয় নেই নাই নি নন নই নও নহে হয়নি হবেনা ছিলনা ছাড়া বিনা", "ভালো ভাল খারাপ কম বেশি"),
    "ca": ("amb", "no ni mai res cap ningú tampoc sense pas gens", "bo bé dolent malament"),
    "cs": (
        "nebo",
        "ne ani nikdy nic nikdo není nejsem nebyl nebyla nebude nemá bez žádný",
        "dobrá špatná",
    ),
    "da": ("og", "ikke ej nej ingen intet aldrig uden hverken", "god godt dårlig"),
    "de": (
        "und",
        "nicht nichts nie niemals niemand nein kein keine keinen ohne weder kaum",
        "gut gute schlecht",
    ),
    "el": ("και", "δεν δε μη μην όχι ούτε ποτέ χωρίς κανείς καμία τίποτα", "καλός καλά κακός"),
    "en": (
        "the",
        "no not nor never none neither cannot without don't isn't don isn won t nt",
        "good bad up down",
    ),
    "es": (
        "los",
        "no ni nunca jamás nada nadie ningún ninguna tampoco sin",
        "bueno buena bien malo mal",
    ),
    "fi": ("ja", "ei en et emme ette eivät eikä enkä ettei älä ilman koskaan mitään", "hyvä huono"),
    "fr": (
        "les",
        "ne n n'est n'a pas non ni jamais rien personne aucun nul sans plus guère",
        "bon bien mauvais",
    ),
    "hi": ("और", "नहीं नही न ना मत बिना बगैर", "अच्छा बुरा खराब"),
    "hu": ("és", "nem ne sem se nincs nincsen sincs soha semmi senki nélkül", "jó jól rossz"),
    "id": (
        "dan",
        "tidak tak bukan bukannya belum jangan tanpa enggak nggak gak tiada kurang",
        "baik enak buruk",
    ),
    "it": (
        "gli",
        "non no né mai niente nulla nessuno neanche nemmeno senza mica",
        "buono bene cattivo male",
    ),
    "nb": ("og", "ikke ikkje ei nei ingen intet aldri uten verken", "god bra dårlig"),
    "nl": ("het", "niet geen nee nooit niets niks niemand nergens noch zonder", "goed slecht waar"),
    "pl": ("oraz", "nie ani nigdy nic nikt bez żaden żadna żadnych", "dobry dobrze zły źle"),
    "pt": ("os", "não nao nem nunca jamais nada ninguém nenhum nenhuma sem", "bom boa bem mau mal"),
    "ro": ("și", "nu n nici niciodată nimic nimeni niciun fără fara ba", "bun bine rău"),
    "ru": ("или", "не нет ни никогда ничего никто никакой нигде нельзя некого без", "хорошо плохо"),
    "sv": (
        "och",
        "inte ej icke nej ingen inget inga ingenting aldrig utan varken",
        "bra god dålig",
    ),
    "tr": (
        "ve",
        "değil yok hayır hiç hiçbir ne asla olmadı olmaz olmayan olmadığı",
        "iyi kötü başarılı",
    ),
}


@pytest.mark.parametrize("language", listed_languages())
def test_a_built_in_list_keeps_negators_and_judgments(language):
    dropped, negators, judgments = LANGUAGES[language]
    kept = f"{negators} {judgments}"
    assert normalize([f"{dropped} {kept}"], "stopwords", language=language) == [kept]


@pytest.mark.parametrize("language", listed_languages())
def test_every_built_in_word_is_dropped(language):
    words = stop_words(language)
    decomposed = [unicodedata.normalize("NFD", word) for word in words]
    assert set(normalize(words + decomposed, "stopwords", language=language)) == {""}


def test_a_language_without_a_list_asks_for_a_file():
    with pytest.raises(InputError, match=r"no list for the language 'fa'.*stopwords:PATH"):
        normalize(["کتاب"], "stopwords", language="fa")


def test_a_pronoun_goes_with_each_of_its_contractions():
    texts = [f"{word}'{end}" for word in ("we", "You", "they") for end in ("re", "ve", "d", "ll")]
    texts += [f"{word}’{end}" for word in ("he", "she", "It", "that") for end in ("s", "d", "ll")]
    texts += [re.sub("['’]", " ", text) for text in texts]
    assert set(normalize(texts, "stopwords", language="en")) == {""}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("an out-of-the-way inn, a to\u2011do list", "out-of-the-way inn, to\u2011do list"),
        ("the in- and outputs", "in- outputs"),
        ("cats--the dogs - the mice", "cats-- dogs - mice"),
        ("she doesn t know it", "doesn t know"),
    ],
)
def test_hyphenated_words_and_split_negations_stay_whole(text, expected):
    assert normalize([text], "stopwords", language="en") == [expected]


def hyphenated_texts():
    draw = random.Random(0)
    words = ["the", "Of", "in", "cats", "dog", "7"]
    between = [" ", " ", " ", "-", "-", "--", ", ", "- ", "/", "  "]
    return [
        "".join(draw.choice(words) + draw.choice(between) for _ in range(6)) + "end"
        for _ in range(200)
    ]


def test_the_table_of_forms_knows_which_uses_are_hyphenated():
    texts = hyphenated_texts()
    links = Counter()
    for text in texts:
        for match in re.finditer(r"(-?)(\w+)(?=(-?))", text.lower().replace("--", " ")):
            before, word, after = match.groups()
            is_dropped = word in ("the", "of", "in") and not before and not after
            links[word, "" if is_dropped else word.removesuffix("s")] += 1
    distance = sum(Levenshtein.distance(*link) / len(link[0]) * n for link, n in links.items())

    report = compare(texts, "stopwords+porter", language="en", metrics="anld")
    assert report.results["stopwords+porter"]["anld_tokens"] == pytest.approx(
        distance / links.total()
    )


@pytest.mark.parametrize("tokenizer", ["words", "exact", "whitespace"])
@pytest.mark.parametrize(
    "spec",
    ["stopwords", "lower+stopwords+porter", "punctuation+stopwords", "stopwords+keep-original"],
)
def test_hyphenated_text_is_scored_as_it_is_shipped(spec, tokenizer):
    texts = hyphenated_texts()
    how = {"language": "en", "tokenizer": tokenizer}
    shipped = normalize(texts, spec, **how)
    scored = compare(texts, {"steps": spec, "text": shipped}, metrics="cr,divergence", **how)
    assert scored.results["steps"] == pytest.approx(scored.results["text"])

    options = Options.of(**how)
    rewriter = Runner(options).rewriter(Chooser(None, options).pipeline(spec))
    assert rewriter.rewrite_few(texts) == shipped
    assert rewriter.rewrite(pa.chunked_array([texts], pa.large_string())).to_pylist() == shipped


def test_stop_words_stay_on_the_vocabulary_path():
    options = Options.of(language="en")
    rewriter = Runner(options).rewriter(Chooser(None, options).pipeline("stopwords+porter"))
    assert rewriter.by_word
    assert rewriter.links("the in-laws") == [("the", ""), ("in", "in"), ("laws", "law")]


@pytest.fixture
def listed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(content, name="list.txt"):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Path(name)

    return write


PUBLISHED = [
    ("a.txt", " | animals, more or less\ncats   | plural\ndogs| too\n | mice\n\nbirds\n"),
    ("a.txt", "#---\n#Standard list of words\n# mice\ncats # plural\ndogs\nbirds\n#\n"),
    ("a.txt", "cats, dogs;\r\nbirds,\r\n"),
    ("a.txt", "cats\tdogs\rbirds".encode("utf-16")),
    ("a.txt", '"cats" "dogs"\n"birds"\n'),
    ("a.txt", '[\n "cats", "dogs",\n "birds"\n]'),
    ("a.json", '\ufeff["cats", "dogs", "birds"]'),
    ("a.json", '{"source": "ours", "stopwords": ["cats", "dogs", "birds"]}'),
    ("a.csv", "Animals,\n,\nall,of them\ncount,Word\n3,cats\n,\n2,dogs\n,birds\n"),
    ("a.txt.gz", gzip.compress(b"cats\ndogs\nbirds\n", mtime=0)),
]


@pytest.mark.filterwarnings("ignore:a\\.(txt|csv)")
@pytest.mark.parametrize(("name", "content"), PUBLISHED)
def test_a_published_list_is_read_whole_by_all_three(listed, name, content):
    path = listed(content, name)
    texts = ["cats dogs birds mice plurals"]
    assert read_word_list(path).entries == ["cats", "dogs", "birds"]
    assert normalize(texts, f"stopwords:{name}") == ["mice plurals"]
    assert normalize(texts, f"porter+keep:{name}") == ["cats dogs birds mice plural"]
    findings = compare(texts, "porter", metrics="cr", protected=name).to_dict()["findings"]
    assert findings["porter"]["protected"] == {"lost": 3, "total": 3}


def test_a_list_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("term", "note"), ("C#", "a language"), ("cats", None)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_word_list(tmp_path / "a.xlsx").entries == ["C#", "cats"]


def test_a_table_without_a_heading(listed):
    assert read_word_list(listed("cats\nword\ndogs\n", "a.csv")) == (["cats", "word", "dogs"], ())
    entries, (notice,) = read_word_list(listed("cats,dogs\nbirds,mice\n", "a.csv"))
    assert (len(entries), "every cell is an entry" in notice) == (4, True)


def test_terms_with_symbols_are_no_comments(listed):
    terms = ["C#", "C++", "#MeToo", "New York", "1,000", "a|b", "[CLS]", ",", 'צה"ל', "D.C., # 1"]
    path = listed("\n".join([*terms[:-1], '"D.C., # 1" # in quotes']))
    assert read_word_list(path, phrases=True).entries == terms


def test_several_words_on_a_line(listed):
    listed("cats\nLos Angeles\n")
    texts = ["cats of Los Angeles sleeping"]
    with pytest.warns(UserWarning, match="'Los Angeles' on line 2. Each word is an entry"):
        assert normalize(texts, "stopwords:list.txt") == ["of sleeping"]
    with pytest.warns(UserWarning, match="'Los Angeles' on line 2"):
        assert normalize(texts, "porter+keep:list.txt") == ["cats of Los Angeles sleep"]
    report = compare(["Angeles and cats"], "porter", metrics="cr", protected="list.txt")
    assert "'Los Angeles'. Words with spaces between them are one term" in " ".join(report.notices)


def test_entries_that_can_never_match_are_named(listed):
    listed(json.dumps(["the", "as well as", "e.g.", "so-so", "10", "don’t"]), "a.json")
    named = "4 entries can never match: 'as well as', 'e.g.', 'so-so', '10'."
    with pytest.warns(UserWarning, match=named):
        assert normalize(["the well, e.g. 10 don't"], "stopwords:a.json") == ["well, e.g. 10"]
    with pytest.warns(UserWarning, match="1 entry can never match: 'as well as'"):
        assert normalize(["so-so 10 cats"], "stopwords:a.json", tokenizer="whitespace") == ["cats"]
    with pytest.warns(UserWarning, match="list.txt has no words"):
        normalize(["cats"], f"stopwords:{listed('# nothing')}")


def test_the_language_chooses_among_the_lists_of_a_json_file(listed):
    listed('{"de": ["die"], "en": ["the"]}', "a.json")
    assert normalize(["the die"], "stopwords:a.json", language="en") == ["die"]
    with pytest.raises(InputError, match="has 2 lists"):
        normalize(["the die"], "stopwords:a.json")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("['the', 'and']", "not valid JSON"),
        ('["the", null]', "item 2 is None"),
        ('{"the": 1}', "must hold a list of words"),
    ],
)
def test_json_that_is_no_list_of_words(listed, content, cause):
    with pytest.raises(InputError, match=cause):
        read_word_list(listed(content))


def test_a_stemmer_before_the_stop_list_gets_a_notice(listed):
    listed("was\nthe\nvery\n")
    with pytest.warns(UserWarning, match="changes 2 stop words .* 'very' into 'veri'. Put stop"):
        assert normalize(["was the cat"], "porter+stopwords:list.txt") == ["wa cat"]
    listed("was\tthe\n", "forms.tsv")
    with warnings.catch_warnings(action="error"):
        normalize(["cats"], "stopwords:list.txt+porter")
        normalize(["cats"], "lower+table:forms.tsv:word,form+stopwords:list.txt")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fell -5.2% or −3, (+$4) x=-.5", "fell -5.2 or −3 +$4 x -.5"),
        ("B-52 5-10 5%-9% --7 - 8 end...9", "B 52 5 10 5 9 7 8 end 9"),
        ("এসো৷ যাও ৷ থামো৷৷আবার ৩৷", "এসো যাও থামো আবার ৩৷"),
    ],
)
def test_punctuation_keeps_signs_and_knows_the_typed_danda(text, expected):
    assert normalize([text], "punctuation") == [expected]


def singular(text):
    return re.sub(r"s\b", "", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++ and the cats", "C++ the cat"),
        ("The cats (the dogs) ate it.", "The cat (the dog) ate it."),
        ("the, it; dogs, and the 5% of it", "the, it; dog, the 5% it"),
        ("the it cats", "the it cat"),
    ],
)
def test_an_erased_word_comes_back_between_its_marks(listed, text, expected):
    listed("the\nit\nC++\n")
    steps = Normalizer("stopwords", singular, "keep:list.txt", language="en")
    assert steps.transform([text]) == [expected]


@pytest.mark.parametrize(
    "step",
    [
        {"step": "punctuation", "version": "punctuation"},
        {"step": "stopwords", "version": "stopwords-bc145f55", "words": ["the"]},
    ],
)
def test_a_step_that_was_saved_before_it_changed_says_so(listed, step):
    old = {"format": 1, "language": "en", "tokenizer": "words", "steps": [step]}
    with pytest.warns(UserWarning, match=f"{step['step']} has changed since it was saved"):
        Normalizer.load(listed(json.dumps(old), "old.json")).save("new.json")
    with warnings.catch_warnings(action="error"):
        Normalizer.load("new.json")


def test_keep_original_leaves_a_number_its_sign():
    steps = "punctuation+porter+keep-original"
    assert Normalizer(steps, language="en").transform(["cats -5.2 .5"]) == ["cats cat -5.2 .5"]
