import random

import numpy as np
import pytest
from conftest import words_in
from rapidfuzz.distance import Levenshtein

from normeval_hf import InputError, Normalizer, compare, normalize


def whole_text(text):
    return " ".join(word.removesuffix("s") for word in text.split() if word != "not")


@pytest.mark.filterwarnings("ignore:words.txt. 1 entry can never match")
@pytest.mark.parametrize(
    ("spec", "language", "text", "expected"),
    [
        ("none", None, " A  b ", " A  b "),
        ("lower", "tr", "IŞIK İÇİN", "ışık için"),
        ("nfc", None, "e\u0301²", "é²"),
        ("nfkc+lower", None, "Ｆｕｌｌ ﬁt", "full fit"),
        ("punctuation", None, "Don't, (a,b) - 2.5 www.x.org 👍।", "Don't a b 2.5 www.x.org 👍"),
        ("bangla-unicode", "bn", "অাজ বিদ্যুত্\u200d নি:শেষ নামগুলোঃ বাঃ", "আজ বিদ্যুৎ নিঃশেষ নামগুলো: বাঃ"),
        ("stopwords + snowball", "en", "The cats aren't in it, no.", "cat aren't , no."),
        ("stopwords", "bn", "আমি এবং বই না হয়নি", "বই না হয়নি"),
        ("stopwords", "de", "Das ist nicht Kunst", "nicht Kunst"),
        ("stopwords:words.txt", None, "the News cats", "the cats"),
        ("porter+keep:words.txt", None, "News, cats", "News, cat"),
        ("punctuation+porter+keep:words.txt+lower", None, "C++ (News) cats!", "c++ news cat"),
        ("porter+keep-original", None, "Cats run, dogs.", "Cats cat run, dogs dog."),
        ("python:mine.py:text+keep:words.txt", None, "news is not cats", "news i not cat"),
        ("python:mine.py:text+keep-original", None, "big cats", "big cats cat"),
        ("table:a+b.tsv+truncate:3", None, "mice", "mou"),
    ],
)
def test_steps(spec, language, text, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("news\nC++\nnot\n")
    (tmp_path / "a+b.tsv").write_text("mice\tmouse\n")
    (tmp_path / "mine.py").write_text("from test_pipelines import whole_text as text")
    assert normalize([text], spec, language=language) == [expected]


def stem(word):
    return "" if word == "not" else word.removesuffix("s")


@pytest.mark.parametrize(
    ("earlier", "tokenizer"), [(stem, "words"), (stem, "whitespace"), (whole_text, "words")]
)
@pytest.mark.parametrize(
    ("step", "text", "expected"),
    [
        ("keep:words.txt", "News cats", "News cat"),
        ("keep:words.txt", "not cats", "not cat"),
        ("keep:words.txt", "cats not dogs", "cat not dog"),
        ("keep:words.txt", "cats not", "cat not"),
        ("keep:words.txt", "cats and dogs", "cat and dog"),
        ("keep-original", "big cats not dogs", "big cats cat not dogs dog"),
    ],
)
def test_words_are_restored_alike_in_place_by_token_and_by_alignment(
    earlier, tokenizer, step, text, expected, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("news\nnot\n")
    assert Normalizer(earlier, step, tokenizer=tokenizer).transform([text]) == [expected]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("porter+repair", "not fitted"),
        ("porter+repair+lower+repair", "can have one repair"),
        ("repair", "as in snowball\\+repair"),
        ("porter+", "empty step"),
        ("porter+stopwrds", "Did you mean 'stopwords'"),
        ("stopwords", "needs a language"),
        ("porter+keep:nowhere.txt", "nowhere.txt"),
    ],
)
def test_refusals(spec, cause):
    with pytest.raises(InputError, match=cause):
        normalize(["cats"], spec)


def test_names_and_columns_with_a_plus():
    table = {"text": ["The cats"], "a+lower": ["THE CAT"], "a": ["X Y"], "b": ["The Cat"]}
    tools = ["column:a+lower", "Mine=column:b+lower+truncate:2"]
    report = compare(table, tools, metrics="cr", tokenizer="exact")
    assert [
        [form for _, form, _ in report.word_table(name)] for name in ("column:a+lower", "Mine")
    ] == [["THE", "CAT"], ["th", "ca"]]


@pytest.mark.parametrize("tokenizer", ["words", "exact", "whitespace"])
def test_what_is_shipped_is_what_was_scored(sample, tokenizer):
    draw = random.Random(0)
    pieces = ["x²", "(the)", "a,b", " ", "\t", "@Cats", "ＣＡＴＳ", "don’t", "!"]
    texts = [f"{text} {''.join(draw.choices(pieces, k=3))}" for text in sample[0]]
    steps = ["lower", "nfkc", "punctuation", "stopwords", "snowball", "keep-original", "repair"]
    for _ in range(8):
        spec = "+".join([draw.choice(steps[:5]), *draw.sample(steps, 3)])
        how = {
            "labels": sample[2],
            "language": "en",
            "tokenizer": tokenizer,
            "metrics": "cr,divergence",
        }
        report = compare(texts, spec, **how)
        shipped = report.normalizer(spec).transform(texts)
        again = compare(texts, {spec: shipped}, **how)
        assert again.results[spec] == pytest.approx(report.results[spec]), spec


def test_a_pipelines_anld_is_exact_and_a_shared_step_runs_once(sample):
    asked = []

    def stem(word):
        asked.append(word)
        return word[:2]

    tools = [Normalizer("lower", "stopwords", stem), Normalizer("lower", stem)]
    result = compare(sample[0], tools, language="en", metrics="anld").results[
        "lower+stopwords+stem"
    ]
    assert len(asked) == len(set(asked))
    words = sorted({word for text in sample[0] for word in words_in(text)})
    forms = ["".join(words_in(form)) for form in normalize(words, tools[0], language="en")]
    assert result["anld"] == pytest.approx(
        np.mean([Levenshtein.distance(w, f) / len(w) for w, f in zip(words, forms, strict=True)])
    )


def test_ablation_is_each_pipeline_against_itself_without_a_step(sample):
    how = {"labels": sample[2], "language": "en", "metrics": "mpd", "repeats": 1}
    report = compare(
        sample[0], ["lower+stopwords+snowball", "stopwords+snowball"], ablate=True, **how
    )
    rows = {row["against"]: row for row in report.to_dict()["ablation"]["rows"][:3]}
    direct = compare(sample[0], "stopwords+snowball", baseline="snowball", **how).results[
        "stopwords+snowball"
    ]
    assert [rows["stopwords"][key] for key in ("change", "low", "p_value")] == pytest.approx(
        [direct[key] for key in ("mpd", "mpd_low", "mpd_p_value")]
    )
    assert rows["stopwords"]["change"] < -0.1
    assert rows["lower"]["change"] == 0


def test_the_page_draws_an_ablation_and_shows_equal_findings_once(sample):
    tools = ["lower+stopwords+snowball", "stopwords+snowball"]
    how = {"labels": sample[2], "language": "en", "metrics": "mpd", "repeats": 1}
    page = compare(sample[0], tools, ablate=True, **how).render("html")
    assert page.count("Each step&#39;s share") >= 2  # the table and the chart
    assert page.count("<b>Largest groups</b>") == 1
    assert "findings with lower+stopwords+snowball, above" in page


def test_the_default_run_repairs_the_built_in_stemmer_if_there_are_labels(sample):
    how = {"language": "de", "metrics": "cr,mpd", "repeats": 1}
    assert "snowball+repair" in compare(sample[0], labels=sample[2], **how).results
    assert "snowball+repair" not in compare(sample[0], **how).results
    failed = compare(sample[0], ["snowball", "snowball+repair"], **how).failures
    assert "learns from a class for each row" in failed["snowball+repair"]


def test_keep_original_in_search_prefers_the_exact_word():
    given = {
        "queries": ["universe", "cat"],
        "relevant": [1, 2],
        "metrics": "retrieval",
        "measure": "mrr",
    }
    passages = ["university", "universe", "cats", *["filler"] * 12]
    results = compare(passages, ["porter", "porter+keep-original"], **given).results
    assert [result["retrieval_normalized"] for result in results.values()] == [0.75, 1]
