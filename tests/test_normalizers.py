import multiprocessing
import pickle
import unicodedata

import pyarrow as pa
import pytest
import Stemmer
from conftest import need, words_in

import normeval_hf
from normeval_hf import InputError, normalize
from normeval_hf.core.language_tags import NAMES
from normeval_hf.languages import bangla_stems
from normeval_hf.normalizers import choose
from normeval_hf.normalizers.building import TOOLS
from normeval_hf.normalizers.runner import Runner

ENGLISH = "The Geese don’t like 2.50 apples, see https://x.org/Cats 👨\u200d👩"
TAIL = "2.50 {}, see https://x.org/Cats 👨\u200d👩"


@pytest.mark.parametrize(
    ("tool", "start", "apples"),
    [
        ("snowball", "the gees don't like", "appl"),
        ("porter", "the gees don't like", "appl"),
        ("simplemma", "the goose do like", "apple"),
        ("wordnet", "The Geese don’t like", "apple"),
        ("spacy", "the Geese don’t like", "apple"),
    ],
)
def test_english_tools_replace_words_in_place(tool, start, apples):
    need(tool)
    assert normalize([ENGLISH], tool, language="en") == [f"{start} {TAIL.format(apples)}"]


@pytest.mark.parametrize("tool", ["bangla-light", "bnltk"])
def test_bangla_tools_replace_words_in_place(tool):
    need(tool)
    assert normalize(["মানুষের বইগুলো, ২.০ www.x.bd"], tool) == ["মানুষ বই, ২.০ www.x.bd"]


def test_other_tokenizers_pass_tokens_as_they_are():
    assert normalize(["The  Cats, 12345"], "truncate:3", tokenizer="whitespace") == ["The Cat 123"]
    assert normalize(["abc|def"], "truncate:2", tokenizer=lambda text: text.split("|")) == ["ab de"]


def test_every_snowball_language_is_reachable():
    for algorithm in Stemmer.algorithms():
        spec, language = (
            ("snowball", NAMES[algorithm])
            if algorithm in NAMES
            else (f"snowball:{algorithm}", None)
        )
        assert normalize(["nationalen"], spec, language=language) == [
            Stemmer.Stemmer(algorithm).stemWord("nationalen")
        ]


@pytest.mark.parametrize(
    "family",
    [
        "বই বইটি বইটা বইগুলো বইগুলোতে বইয়ের বইটিও",
        "ছেলে ছেলের ছেলেরা ছেলেদের ছেলেটিকে",
        "মানুষ মানুষের মানুষেরা মানুষকে মানুষই",
        "করি করছে করেছিলাম করবেন করতে করা",
        "লিখি লেখে লিখেছে",
        "যাই যাচ্ছে গেলাম গিয়েছে যাবে",
        "আমি আমার আমাকে",
    ],
)
def test_bangla_light_joins_a_paradigm(family):
    assert len({bangla_stems.stem(word) for word in family.split()}) == 1


def test_bangla_light_keeps_apart_what_differs():
    words = ["না", "নয়", "নেই", "করে", "করেনি", "কেন", "কিনে", "মা", "মাটি", "সরকার", "ছোট", "ছুটে"]
    assert len({bangla_stems.stem(word) for word in words}) == len(words)


def test_bangla_light_never_erases_a_word_or_a_negation(real):
    corpus = real("bangla_sentiment")
    for word in {word for text in corpus["text"][:] for word in words_in(text)}:
        form = bangla_stems.stem(word)
        assert form
        other = bangla_stems.stem(word.replace("\u09af\u09bc", "\u09df"))
        assert form == unicodedata.normalize("NFC", other)
    findings = normeval_hf.compare(corpus, ["bangla-light"], metrics="cr").to_dict()["findings"]
    assert findings["bangla-light"]["negation"]["lost"] == 0


def test_a_word_level_tool_runs_once_per_distinct_word(sample, trigrams):
    class Tool:
        asked = []

        def stem(self, word):
            self.asked.append(word)
            return word[:5]

    normeval_hf.compare(sample[0], [Tool()], labels=sample[2], encoder=trigrams, folds=2, repeats=1)
    assert len(Tool.asked) == len(set(Tool.asked)) > 1000


@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
def test_a_named_tool_scores_as_its_own_output_does(sample, trigrams, tokenizer):
    options = {"language": "en", "tokenizer": tokenizer}
    tools = {"named": "snowball", "ready": normalize(sample[0], "snowball", **options)}
    results = normeval_hf.compare(
        sample[0], tools, labels=sample[2], encoder=trigrams, folds=2, repeats=1, **options
    ).results
    assert results["named"] == pytest.approx(results["ready"])


def test_python_normalizers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_rules.py").write_text(
        "def shout(text): return text.upper()\nclass Cut:\n  def stem(self, word): return word[:2]"
    )
    assert (
        normalize(["cats"], "python:my_rules.shout")
        == normalize(["cats"], "python:my_rules.py:shout")
        == ["CATS"]
    )
    assert normalize(["Cats nap."], "python:my_rules.Cut") == ["Ca na."]


@pytest.mark.parametrize(
    "content",
    [
        "Cats\tcat\nthe\t\n",
        "word,lemma\ncats,cat\nthe,\n",
        "\ufefflemma;word\r\ncat;cats\r\n;the\r\n",
    ],
)
def test_word_tables(tmp_path, content):
    (tmp_path / "t.csv").write_text(content, "utf-8")
    assert normalize(["The cats nap"], f"table:{tmp_path}/t.csv") == ["cat nap"]


def test_a_seq2seq_model_gets_one_word_at_a_time(tiny):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    model, tokenizer = (
        AutoModelForSeq2SeqLM.from_pretrained(tiny["t5"]),
        AutoTokenizer.from_pretrained(tiny["t5"]),
    )
    made = [
        model.generate(tokenizer(word, return_tensors="pt").input_ids, max_new_tokens=64)[0]
        for word in ("River", "flooded")
    ]
    assert normalize(["River, flooded"], f"hf:{tiny['t5']}") == [
        ", ".join(tokenizer.decode(ids, skip_special_tokens=True).strip() for ids in made)
    ]


@pytest.mark.parametrize(
    ("spec", "language", "cause"),
    [
        ("snowbal", "en", "Did you mean 'snowball'"),
        ("snowball", None, "needs the language"),
        ("snowball", "bn", "has no language 'bn'"),
        ("truncate:0", None, "1 or more"),
        ("python:nowhere.f", None, "could not be loaded"),
        ("table:nowhere.tsv", None, "Cannot read"),
        (lambda text: None, None, r"row 1 .* returned None"),
        (lambda text: 1 / 0, None, "row 1 .* ZeroDivisionError"),
        (7, None, "neither a function"),
    ],
)
def test_refusals(spec, language, cause):
    with pytest.raises(InputError, match=cause):
        normalize(["cats"], spec, language=language)


def test_a_missing_tool_gives_its_install_command(monkeypatch, command):
    monkeypatch.setattr("normeval_hf.normalizers.tools.tool.find_spec", lambda _: None)
    assert (
        "pip install --no-deps bnltk"
        in command("compare", "sample", "--language", "bn", "-n", "bnltk")[2]
    )
    assert "To add bnltk: pip install --no-deps bnltk" in command("list")[1]
    assert choose.defaults("bn") == ["bangla-light", "truncate:4"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_normalize_works_in_a_forked_child(sample):
    normeval_hf.compare(sample[0], ["porter"], metrics="cr,anld")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(normalize, (["cats"], "porter")).get(20) == ["cat"]


def test_two_versions_of_a_stemmer_keep_their_own_modules(tmp_path):
    for length in (2, 3):
        (tmp_path / f"v{length}").mkdir()
        (tmp_path / f"v{length}/rules.py").write_text(f"LENGTH = {length}")
        (tmp_path / f"v{length}/mine.py").write_text(
            "def stem(word):\n  import rules\n  return word[:rules.LENGTH]"
        )
    names = [f"python:{tmp_path}/v{length}/mine.py:stem" for length in (2, 3)]
    report = normeval_hf.compare(["cats cars"], names, metrics="cr")
    assert [result["cr"] for result in report.results.values()] == [2, 1]


def test_a_function_of_one_word_is_used_as_one_or_refused(sample):
    stemmer = Stemmer.Stemmer("english")
    lower = [text.lower() for text in sample[0]]
    assert normalize(sample[0], lambda word: stemmer.stemWord(word.lower())) == sample[1]
    assert normalize(lower, stemmer) == sample[1]
    with pytest.raises(InputError, match="call its parameter `word`"):
        normalize(sample[0], lambda w: w.removesuffix("s"))


def test_spacy_takes_a_row_past_its_own_limit():
    need("spacy")
    padding = " " * 1_000_000
    assert normalize(["cats", f"dogs{padding}mice", ""], "spacy") == [
        "cat",
        f"dog{padding}mouse",
        "",
    ]


@pytest.mark.parametrize(
    "spec", [*TOOLS, "truncate:3", "table:t.tsv", "python:mine.py:stem", "hf:", str.upper]
)
def test_every_kind_of_normalizer_pickles(spec, tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.tsv").write_text("cats\tcat\n")
    (tmp_path / "mine.py").write_text("def stem(word): return word[1:]")
    if spec in TOOLS:
        need(spec)
    language = "bn" if spec in TOOLS and "bn" in TOOLS[spec].languages() else "en"
    options = normeval_hf.Options.of(language=language)
    pipeline = choose.Chooser(None, options).pipeline(spec + tiny["t5"] if spec == "hf:" else spec)
    monkeypatch.chdir("/")
    texts = pa.chunked_array([["cats মানুষের"]], pa.large_string())
    again = pickle.loads(pickle.dumps(pipeline))
    assert Runner(options).run(again, texts) == Runner(options).run(pipeline, texts) != texts
    assert again.steps[0].fingerprint == pipeline.steps[0].fingerprint


def test_the_signature_tells_corpora_and_functions_apart():
    def signature(texts=("cats nap", "dogs"), tool="porter", **given):
        return normeval_hf.compare(texts, {"it": tool}, metrics="cr", **given).signature

    def cut(length):
        return lambda word: word[:length]

    signatures = [
        signature(),
        signature(["cats na", "pdogs"]),
        signature(labels=[0, 1]),
        signature(labels=[1, 0]),
        signature(tool="truncate:2"),
        signature(tool="truncate:3"),
        signature(tool=cut(2)),
        signature(tool=cut(3)),
        signature(tool=["cat nap", "dog"]),
        signature(tool=["cat nap", "dogs"]),
        signature(tool=lambda text: text),
    ]
    assert len(set(signatures)) == len(signatures)
    assert "it=words@" in signature(tool=cut(2)) in signatures
    assert "it=texts@" in signatures[-1]
    assert signature(pa.chunked_array([["spare", "cats nap"], [], ["dogs"]])[1:]) == signatures[0]
