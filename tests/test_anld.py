import random
import unicodedata
from collections import Counter, defaultdict
from statistics import fmean

import pytest
import simplemma
import Stemmer
from conftest import score, words_in
from rapidfuzz.distance import Levenshtein
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from normeval_hf.languages.bangla_stems import stem

SNOWBALL = Stemmer.Stemmer("english").stemWord


def known_change(texts, form_of):
    """Both sides as text, and the ANLD worked out from the mapping itself."""
    rows = [words_in(text) for text in texts]
    forms = [[form_of(word) for word in row] for row in rows]
    distances = defaultdict(list)
    for row, changed in zip(rows, forms, strict=True):
        for word, form in zip(row, changed, strict=True):
            distances[word].append(Levenshtein.distance(word, form) / len(word))
    exact = fmean(map(fmean, distances.values()))
    return list(map(" ".join, rows)), list(map(" ".join, forms)), exact


def dropping(stop_words, change):
    return lambda word: "" if word in stop_words else change(word)


def test_values_worked_out_by_hand():
    result = score("anld", ["the cats ran", "cats nap"], ["cat ran", "cats nap now"])
    assert result == pytest.approx(
        {
            "anld": (1 + (1 / 4 + 0) / 2) / 4,
            "anld_changed": 1.5 / 4,
            "anld_deleted": 1 / 4,
            "anld_inserted": 1 / 5,
            "anld_tokens": (1 + 1 / 4) / 5,
        }
    )


@pytest.mark.parametrize(
    ("original", "normalized", "changes"),
    [
        ("lol so fun", "laughing out loud so fun", {"lol": ("laughing out loud", 14 / 3)}),
        (
            "in new york now",
            "in newyork now",
            {"new": ("newyork", 1 / 8), "york": ("newyork", 1 / 8)},
        ),
        (
            "ice cream cannot melt",
            "icecream can not melt",
            {
                "ice": ("icecream", 1 / 9),
                "cream": ("icecream", 1 / 9),
                "cannot": ("can not", 1 / 6),
            },
        ),
        (
            "don't like new york",
            "do not like newyork",
            {"don't": ("do not", 2 / 5), "new": ("newyork", 1 / 8), "york": ("newyork", 1 / 8)},
        ),
        ("omg my cat", "oh my god my cat", {"omg": ("oh my god", 2)}),
        ("he was going", "he be go", {"was": ("be", 1), "going": ("go", 3 / 5)}),
        ("cats run", "cat run today", {"cats": ("cat", 1 / 4)}),
    ],
)
def test_splits_and_merges(original, normalized, changes):
    words = score("anld", [original], [normalized], details=True)["anld_details"]["words"]
    changed = [link for link in words if link["distance"]]
    assert {link["word"]: (link["form"], link["distance"]) for link in changed} == changes


@pytest.mark.parametrize(
    ("change", "tolerance"),
    [
        (SNOWBALL, 0.002),
        (lambda word: simplemma.lemmatize(word, "en").lower(), 0.002),
        (lambda word: word[:3], 0.01),
    ],
    ids=["snowball", "simplemma", "truncate:3"],
)
@pytest.mark.parametrize("name", ["banking77", "sib200"])
def test_alignment_with_stop_words_dropped(real, name, change, tolerance):
    original, normalized, exact = known_change(
        real(name, "en")["text"][:], dropping(ENGLISH_STOP_WORDS, change)
    )
    result = score("anld", original, normalized, tokenizer="whitespace")
    assert result["anld"] == pytest.approx(exact, abs=tolerance)
    order = random.Random(0).sample(range(len(original)), len(original))
    shuffled = [[side[row] for row in order] for side in (original, normalized)]
    assert score("anld", *shuffled, tokenizer="whitespace") == result


@pytest.mark.parametrize(("change", "tolerance"), [(stem, 0.002), (lambda word: word[:3], 0.01)])
def test_bangla_alignment_with_stop_words_dropped(real, data, change, tolerance):
    listed = (data / "stopwords_bn/stopwords-bn.txt").read_text("utf-8")
    stop_words = set(unicodedata.normalize("NFC", listed).split())
    original, normalized, exact = known_change(
        real("bangla_sentiment")["text"][:], dropping(stop_words, change)
    )
    result = score("anld", original, normalized, tokenizer="whitespace")
    assert result["anld"] == pytest.approx(exact, abs=tolerance)


def test_one_huge_row_among_short_ones(sample):
    draw = random.Random(1)
    texts = [*draw.choices(sample[0], k=5000), " ".join(draw.choices(sample[0], k=5000))]
    original, normalized, exact = known_change(
        texts, lambda word: "" if draw.random() < 0.2 else SNOWBALL(word)
    )
    assert len(original[-1].split()) > 50_000
    assert score("anld", original, normalized)["anld"] == pytest.approx(exact, abs=0.002)
    huge_row_alone = score("anld", original[-1:], normalized[-1:])
    assert huge_row_alone["anld"] == pytest.approx(exact, abs=0.02)


def test_every_word_is_accounted_for_in_any_pair_of_texts():
    draw = random.Random(2)
    vocabulary = ["a", "ab", "abc", "b", "ba", "cab", "dont", "do", "not", "abab"]

    def random_texts(longest):
        return [" ".join(draw.choices(vocabulary, k=draw.randrange(longest))) for _ in range(4)]

    for longest in [3, 8, 60] * 15 + [6000]:
        original = random_texts(longest)
        normalized = random_texts(longest)
        original[0] += " a"  # a corpus with no words is refused
        counts = Counter()
        for link in score("anld", original, normalized, details=True)["anld_details"]["words"]:
            counts[link["word"]] += link["count"]
        assert counts == Counter(" ".join(original).split())
