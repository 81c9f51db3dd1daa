"""`sources` beside gold references, and the scores of running words."""

import random

import datasets
import evaluate
import pytest
from conftest import score

import normeval_hf
from normeval_hf import InputError, compare

RAW = ["the cats ran", "a cat runs"]
GOLD = ["the cat run", "a cat run"]


class ExactMatch(evaluate.Metric):
    """As evaluate's own, it takes no keyword that it does not know."""

    def _info(self):
        columns = dict.fromkeys(["predictions", "references"], datasets.Value("string"))
        return evaluate.MetricInfo("", "", datasets.Features(columns))

    def _compute(self, predictions, references):
        return {
            "exact_match": sum(map(str.__eq__, predictions, references, strict=True))
            / len(references)
        }


def test_sources_are_the_original_texts_however_rows_arrive():
    expected = score("anld", RAW, GOLD)
    assert expected["anld"] > 0
    anld = normeval_hf.load("anld")
    assert anld.compute(sources=RAW, predictions=GOLD) == expected
    assert (
        anld.compute(sources=RAW, predictions=GOLD, references=[[row] for row in GOLD]) == expected
    )
    anld.add(source=RAW[0], prediction=GOLD[0], reference=GOLD[0])
    assert anld.compute(sources=RAW[1:], predictions=GOLD[1:], references=GOLD[1:]) == expected
    anld.add_batch(predictions=GOLD, references=GOLD)
    assert anld.compute(sources=RAW) == expected
    anld.add_batch(sources=RAW, predictions=GOLD)
    with pytest.raises(InputError, match="Give sources with every batch"):
        anld.add_batch(predictions=GOLD, references=RAW)


def test_gold_taken_for_the_original_gets_a_warning():
    with pytest.warns(UserWarning, match="give the original texts as sources"):
        assert score("anld", GOLD, GOLD)["anld"] == 0


@pytest.mark.parametrize("way", ["add_batch", "add", "compute"])
def test_a_perfect_lemmatizer_gets_both_kinds_of_score_in_a_combine(way):
    modules = [normeval_hf.load(name) for name in ("cr", "anld", "paice")]
    rows = {"sources": RAW, "predictions": GOLD, "references": GOLD}
    if way == "compute":
        result = evaluate.combine(modules).compute(**rows)
    else:
        combined = evaluate.combine([ExactMatch(), *modules])
        if way == "add_batch":
            combined.add_batch(**rows)
        else:
            for raw, gold in zip(RAW, GOLD, strict=True):
                combined.add(sources=raw, prediction=gold, reference=gold)
        result = combined.compute()
        assert result["exact_match"] == 1
    assert (result["cr"], result["paice_accuracy"], result["paice_word_f1"]) == (6 / 4, 1, 1)
    assert result["anld"] == pytest.approx((1 / 4 + 1 / 3 + 1 / 4) / 6)


def test_word_scores_are_those_of_counting_tokens():
    """A word's gold form and its output both depend on its place."""
    draw = random.Random(0)
    options = {
        "u": ["you", "u"],
        "2": ["to", "two", "2"],
        "gr8": ["great", "gr8"],
        "cat": ["cat"] * 5 + ["cut"],
    }
    rows = [
        [
            (word, draw.choice(options[word]), draw.choice(options[word]))
            for word in draw.choices(list(options), k=6)
        ]
        for _ in range(60)
    ]
    raw, gold, output = (
        [" ".join(token[side] for token in row) for row in rows] for side in range(3)
    )
    tokens = [token for row in rows for token in row]
    right = sum(word != lemma == form for word, lemma, form in tokens)
    precision = right / sum(word != form for word, _, form in tokens)
    recall = right / sum(word != lemma for word, lemma, _ in tokens)
    accuracy = sum(lemma == form for _, lemma, form in tokens) / len(tokens)
    unchanged = sum(word == lemma for word, lemma, _ in tokens) / len(tokens)
    result = score("paice", gold, output, sources=raw)
    expected = {
        "paice_word_precision": precision,
        "paice_word_recall": recall,
        "paice_word_f1": 2 * precision * recall / (precision + recall),
        "paice_error_reduction": (accuracy - unchanged) / (1 - unchanged),
    }
    assert {key: result[key] for key in expected} == pytest.approx(expected)


def test_an_expansion_is_one_change_and_a_row_without_gold_is_left_out():
    raw = ["im gonna stay here", "gonna stay", "pls stay"]
    gold = ["i'm going to stay here", "going to stay", ""]
    output = ["im going to stay here", "gonna stay", "please stay"]
    result = score("paice", gold, output, sources=raw)
    assert (result["paice_word_precision"], result["paice_word_recall"]) == (1, 1 / 3)


TAGGED = [
    [("Cats", "cat", "NOUN"), ("ran", "run", "VERB"), (".", ".", "PUNCT")],
    [("Dogs", "dog", "NOUN"), ("run", "run", "VERB"), ("mice", "mouse", "NOUN")],
]


@pytest.mark.parametrize("layout", ["a.conllu", "a.tsv", "a.txt"])
def test_accuracy_by_part_of_speech(tmp_path, layout):
    lines = ["word\tlemma\tPOS"] if layout == "a.tsv" else []
    for sentence in TAGGED * 5:
        for number, cells in enumerate(sentence, 1):
            lines.append(
                "\t".join([str(number), *cells, *"______"] if "conllu" in layout else cells)
            )
        lines.append("")
    (tmp_path / layout).write_text("\n".join(lines) + "\n")
    report = compare(tmp_path / layout, "porter", language="en", metrics="paice")
    by_tag = {key: value for key, value in report.results["porter"].items() if "_pos_" in key}
    assert by_tag == {"paice_pos_NOUN": 2 / 3, "paice_pos_VERB": 1 / 2}
    assert ["NOUN", "(15)", "0.667", "0.000"] in map(
        str.split, report.render(full=True).splitlines()
    )


@pytest.mark.parametrize(
    "output", ["you never came late", "never you came late", "you came late late"]
)
def test_an_inserted_word_is_an_error(output):
    result = score("paice", [["you came late"]], [output], sources=["u came late"])
    assert result["paice_word_precision"] <= 0.5
    assert result["paice_error_reduction"] == 0


def test_tags_come_with_the_rows_and_wrong_ones_are_counted():
    combined = evaluate.combine([normeval_hf.load("anld"), normeval_hf.load("paice")])
    combined.add_batch(sources=RAW, predictions=RAW, references=GOLD, tags=[["D", "N", "V"], ["D"]])
    with pytest.warns(UserWarning, match="leaves out 1 row"):
        result = combined.compute()
    assert (result["paice_pos_D"], result["paice_pos_N"]) == (1, 0)


def test_a_dropped_word_between_rewritten_ones_costs_only_itself():
    result = normeval_hf.load("paice").compute(
        sources=["u r gr8"], predictions=["you great"], references=["you are great"]
    )
    assert result["paice_word_precision"] == result["paice_word_recall"] == pytest.approx(2 / 3)
