"""Bangla mixed with English, negation in both, and words that are split or glued."""

import re

import pytest

from normeval_hf import InputError, compare, normalize, words


def findings(report):
    return next(iter(report.to_dict()["findings"].values()))


def dropping(*dropped):
    return {"it": lambda word: "" if word in dropped else word}


def test_mixed_text_runs_with_a_notice(command, tmp_path):
    text = "Parcel আসতে late হল"  # 10 Latin letters, and 6 Bangla letters and signs
    fact = "62% of the letters are in the Latin script"
    assert fact in " ".join(compare([text], "bangla-light", language="bn", metrics="cr").notices)
    (tmp_path / "a.txt").write_text(f"{text}\n", "utf-8")
    how = [tmp_path / "a.txt", "--language", "bn", "-o", tmp_path / "b.txt"]
    status, _, error = command("apply", "stopwords", *how)
    assert (status, "62%" in error) == (0, True)
    assert (tmp_path / "b.txt").read_text("utf-8") == "Parcel আসতে late\n"


def test_only_a_script_that_is_nearly_absent_is_refused():
    compare(["abcdefghij " * 3 + "বই"], "none", language="bn", metrics="cr")  # 2 letters of 32
    with pytest.raises(InputError, match=r"96% of the letters are in the Latin script.*bn-Latn"):
        compare(["abcdefghij " * 5 + "বই"], "none", language="bn", metrics="cr")


@pytest.mark.parametrize("language", ["bn", "en", None])
def test_the_negators_of_both_languages_are_checked(language):
    texts = ["চা not hot", "service ভালো না", "আর never আসব", "নয় দিন late, ঠিক নেই"]
    report = compare(texts, dropping("not", "না", "নয়"), language=language, metrics="cr")
    assert findings(report)["negation"] == {"lost": 2, "total": 4}


def test_a_negation_that_was_split_at_its_apostrophe_counts():
    texts = ["we can t go", "it doesn t fit", "a t shirt, model t", "they won", "t minus ten"]
    how = {"language": "en", "metrics": "cr"}
    assert findings(compare(texts, dropping("t"), **how))["negation"] == {"lost": 2, "total": 2}
    assert findings(compare(texts, "stopwords", **how))["negation"] == {"lost": 0, "total": 2}


def regrouped(texts, tool):
    listing = findings(compare(texts, {"it": tool}, metrics="cr"))["lists"]["split_or_glued"]
    return [(entry["words"], entry["form"], entry["note"]) for entry in listing["entries"]]


def test_glued_words_are_listed():
    texts = ["we like tea,milk too", "buy tea,milk now", "cats, dogs"]
    assert regrouped(texts, lambda text: text.replace(",", "")) == [
        (["tea", "milk"], "teamilk", "glued 2 times")
    ]


def test_split_words_are_listed():
    def cut(text):
        return re.sub("['.]", " ", text)

    def cut_word(word):
        return cut(word)

    texts = ["we don't pay 2.50", "they don't"]
    expected = [(["don't"], "don t", "split 2 times")]
    assert regrouped(texts, cut_word) == expected  # which is given no number
    assert regrouped(texts, cut) == [*expected, (["2.50"], "2 50", "split 1 time")]
    assert regrouped(texts, "porter+keep-original") == []


def test_the_steps_of_both_languages_can_be_named():
    steps = "stopwords+stopwords:en+bangla-light+snowball:english"
    text = "The deliveries খুব slow ছিল, ছেলেরা not happy"
    (output,) = normalize([text], steps, language="bn")
    assert words(output) == ["deliveri", "slow", "ছেলে", "not", "happi"]
