"""Checks that also run on the public corpora, here on the bundled sample and on small files."""

import random
import unicodedata
from collections import Counter

import pytest
from conftest import score, words_in
from test_anld import SNOWBALL, dropping, known_change

import normeval_hf
from normeval_hf.languages import bangla_stems


def sample_texts(language):
    return normeval_hf.load_corpus("sample", language)["text"][:]


@pytest.mark.parametrize(
    ("language", "change", "tolerance"),
    [
        ("en", SNOWBALL, 0.002),
        ("en", lambda word: word[:3], 0.01),
        ("bn", bangla_stems.stem, 0.002),
        ("bn", lambda word: word[:3], 0.01),
    ],
    ids=["snowball", "en truncated", "bangla-light", "bn truncated"],
)
def test_alignment_with_the_commonest_words_dropped(language, change, tolerance):
    texts = sample_texts(language)
    counts = Counter(word for text in texts for word in words_in(text))
    commonest = {word for word, _ in counts.most_common(50)}
    original, normalized, exact = known_change(texts, dropping(commonest, change))
    result = score("anld", original, normalized, tokenizer="whitespace")
    assert result["anld"] == pytest.approx(exact, abs=tolerance)
    order = random.Random(0).sample(range(len(texts)), len(texts))
    shuffled = [[side[row] for row in order] for side in (original, normalized)]
    assert score("anld", *shuffled, tokenizer="whitespace") == result


def test_case_and_punctuation_are_not_compression():
    texts = sample_texts("en")
    cleaned = [" ".join(words_in(text)) for text in texts]
    assert score("cr", texts, cleaned)["cr"] == 1
    tokens, cleaned_tokens = (set(" ".join(side).split()) for side in (texts, cleaned))
    by_spaces = score("cr", texts, cleaned, tokenizer="whitespace")["cr"]
    assert by_spaces == len(tokens) / len(cleaned_tokens) > 1.1


def test_bangla_light_never_erases_a_word_or_a_negation():
    texts = [*sample_texts("bn"), "সে করেনি, যায়নি, টাকা নেই, এটা নয়, তিনি যাবেন না"]
    for word in {word for text in texts for word in words_in(text)}:
        form = bangla_stems.stem(word)
        assert form
        of_other_spelling = bangla_stems.stem(word.replace("\u09af\u09bc", "\u09df"))
        assert form == unicodedata.normalize("NFC", of_other_spelling)
    report = normeval_hf.compare(texts, "bangla-light", metrics="cr")
    negation = report.to_dict()["findings"]["bangla-light"]["negation"]
    assert negation["lost"] == 0 < negation["total"]


def test_a_changed_corpus_file_is_read_again_and_said_to_differ(tmp_path):
    folder = tmp_path / "eng_Latn"
    folder.mkdir()
    for split in ("train", "dev", "test"):
        (folder / f"{split}.tsv").write_text(f"index_id\tcategory\ttext\n0\tsports\tIn {split}.\n")
    with pytest.warns(UserWarning, match="differs from the published file"):
        assert len(normeval_hf.load_corpus("sib200", "en", tmp_path)) == 3
    with (folder / "dev.tsv").open("a") as file:
        file.write("1\tsports\tOne more.\n")
    with pytest.warns(UserWarning, match="differs from the published file"):
        assert len(normeval_hf.load_corpus("sib200", "en", tmp_path)) == 4
