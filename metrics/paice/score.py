import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Prefix

from normeval_hf.core.effects import Effect, Side
from normeval_hf.core.errors import NotApplicable, counted
from normeval_hf.core.significance import clustered_t
from normeval_hf.corpus.columns import has_text
from normeval_hf.scoring.metric import Column, Metric, Score
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.alignment.align import align
from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.tokenized import Tokenized

from . import spread
from .lists import listings
from .running_words import RunningWords, places_by_tag, word_scores

Keys = Sequence[Hashable]  # a lemma or a form for each distinct word


def indices(lemmas: Keys, forms: Keys) -> tuple[float, float]:
    """Paice's (1994) UI and OI: the shares of desired merges missed, and of others made."""
    desired, merged, right = _pair_counts(lemmas, forms)
    undesired = math.comb(len(lemmas), 2) - desired
    return (desired - right) / max(desired, 1), (merged - right) / max(undesired, 1)


def _pair_counts(lemmas: Keys, forms: Keys) -> list[int]:
    """The pairs of words with one lemma, with one form, and with both."""
    groups = map(Counter, (lemmas, forms, zip(lemmas, forms, strict=True)))
    return [sum(size * (size - 1) for size in sizes.values()) // 2 for sizes in groups]


def errt(ui: float, oi: float, words: list[str], lemmas: Keys) -> float:
    """How far (UI, OI) is from the origin, over how far the truncation line is on that ray.

    `words` are sorted, so that those with one beginning are neighbours.
    """
    shared = np.array([-1, *(Prefix.similarity(*pair) for pair in pairwise(words))])
    line: list[tuple[float, float]] = []
    for length in np.unique(shared + 1):  # only these lengths change the groups
        point = indices(lemmas, np.cumsum(shared < length).tolist())
        if point == (0, 0):
            return math.inf if ui or oi else math.nan
        if point not in line:
            line.append(point)
        if (ui or oi) and len(line) > 1 and point[0] and _slope(*point) <= _slope(ui, oi):
            break
    if not (ui or oi):
        return 0.0
    # Where the ray from the origin through (UI, OI) meets the line's last segment.
    (x1, y1), (x2, y2) = line[-2:]
    reach = x1 * y2 - x2 * y1
    return abs((ui * (y2 - y1) - oi * (x2 - x1)) / reach) if reach else math.inf


def _slope(ui: float, oi: float) -> float:
    return oi / ui if ui else math.inf


def _without_compound_marks(lemmas: pa.ChunkedArray, texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Treebanks mark a compound's joints (Finnish #, Estonian _ and =); no tool is meant to."""
    for mark in "#_=+":
        joint = rf"([\pL\pM-])[{mark}](\pL)"
        if pc.any(pc.match_substring_regex(lemmas, joint)).as_py():
            once = pc.replace_substring_regex(lemmas, joint, r"\1\2")
            plain = pc.replace_substring_regex(once, joint, r"\1\2")  # for a part of one letter
            lemmas = pc.if_else(pc.match_substring_regex(texts, joint), lemmas, plain)
    return lemmas


class PaiceIndices(Metric):
    title = "Scores against gold forms"
    described = "under- and overstemming against gold lemmas"
    source = "paice1994"
    order = 60
    table = "Gold forms: pairs of distinct words"
    columns = (
        Column("paice_f1", "pairwise F1", better=1),
        Column("paice_precision", "pairwise P", better=1),
        Column("paice_recall", "pairwise R", better=1),
        Column("paice_ui", "UI", better=-1),
        Column("paice_oi", "OI", ".1e", better=-1),
        Column("paice", "ERRT", better=-1),
    )
    more_tables = {
        "Gold forms: running words": (
            Column("paice_accuracy", "accuracy", better=1),
            Column("paice_word_precision", "word P", better=1),
            Column("paice_word_recall", "word R", better=1),
            Column("paice_word_f1", "word F1", better=1),
            Column("paice_error_reduction", "error reduction", better=1),
        )
    }
    intervals = (columns[0], Column("paice_accuracy", "accuracy", better=1))
    roles = {
        "gold_merges": Column("paice_f1", "pairwise F1"),
        "gold_merges_change": Column("paice_f1_change", "pairwise F1"),
        "gold_lemmas": Column("paice_accuracy", "lemma accuracy"),
        "gold_lemmas_change": Column("paice_accuracy_change", "lemma accuracy"),
    }
    needs = "lemmas"
    compared = ("paice_f1_change", "paice_accuracy_change")
    cost = 3
    glossary = {
        "pairwise F1": "The harmonic mean of pairwise P and R. Higher is better.",
        "pairwise P": "Precision: the share of merged pairs of words that have one lemma.",
        "pairwise R": "Recall: the share of pairs of words with one lemma that are merged.",
        "UI": "Understemming: the share of pairs with one lemma that stay apart. Lower is better.",
        "OI": "Overstemming: the share of pairs with two lemmas that are merged. Lower is better.",
        "ERRT": "Paice's error rate relative to truncation. Lower is better; below 1 beats cutting "
        "words. It is not the error reduction.",
        "accuracy": "The share of running words that become their gold form exactly.",
        "word P": "Precision: the share of changed running words that became their gold form.",
        "word R": "Recall: the share of running words that need a change, and got the right one.",
        "word F1": "The harmonic mean of word P and R. Higher is better.",
        "error reduction": "The share of the unchanged text's errors that is gone. It is negative "
        "if there are more errors than before.",
    }

    def set_up(self) -> None:
        self._lemmas = _without_compound_marks(self.original.corpus.lemmas, self.original.texts)
        gold_texts = self.original.parallel(self._lemmas)
        gold = align(self.original, gold_texts)
        self._gold = gold.where(gold.form != NOTHING).usual  # each word's most frequent lemma
        if not len(self._gold.word):
            raise NotApplicable("The lemmas have no words.")
        self._words = gold.lexicon.spell(self._gold.word)
        self._lemma_of = gold.lexicon.spell(self._gold.form)
        _, self._unchanged = self._jackknife(self._words, self.original)
        self._test = partial(clustered_t, clusters=np.arange(spread.BLOCKS), rows=gold.count.sum())

        rows = np.flatnonzero(has_text(gold_texts.texts))
        self._running = RunningWords.of(self.original, rows)
        self._running_gold = self._running.forms_in(gold_texts, gold)
        self._places_by_tag = {}
        self._notices = []
        if (tags := self.original.corpus.tags) is not None:
            texts, tokenizer = self.original.texts_at(rows), self.original.lexicon.tokenizer
            word_tags, unfit = self._running.tags(texts, tags.take(rows).to_pylist(), tokenizer)
            self._places_by_tag = places_by_tag(word_tags)
            if unfit:
                self._notices.append(
                    f"The accuracy by part of speech leaves out {counted(unfit, 'row')}, where "
                    "there is not one tag for each token."
                )
        self.breakdown = tuple(
            Column(f"paice_pos_{tag}", f"{tag} ({len(places):,})", better=1)
            for tag, places in self._places_by_tag.items()
        )

    def _word_scores(self, pair: Pair) -> dict[str, float]:
        gold = self._running_gold
        forms = self._running.forms_in(pair.normalized, pair.forms, gold)
        scores = word_scores(self._running.spelled, gold, forms)
        for tag, places in self._places_by_tag.items():
            scores[f"pos_{tag}"] = float((forms[places] == gold[places]).mean())
        return {f"paice_{name}": score for name, score in scores.items()}

    def _jackknife(self, forms: Keys, output: Tokenized) -> tuple[float, dict[str, np.ndarray]]:
        """The accuracy, and by score the pseudo-values that have its mean and standard error."""
        gold = self.original.parallel(self._lemmas, output.lexicon)
        matches = align(gold, output)
        accuracy = float(np.average(matches.word == matches.form, weights=matches.count))
        rows = np.arange(len(self._lemmas))
        hashes = self.original.row_hashes
        by_rows = spread.by_rows(accuracy, gold.words_at(rows), output.words_at(rows), hashes)
        return accuracy, spread.by_lemmas(self._lemma_of, forms) | {"accuracy": by_rows}

    def _forms(self, pair: Pair) -> Keys:
        """Of the gold words. An erased word gets its number, so that it merges with no other."""
        usual = pair.forms.usual
        spell = usual.lexicon.spell
        form_of = dict(zip(spell(usual.word), spell(usual.form), strict=True))
        return [form_of[word] or number for number, word in enumerate(self._words)]

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        words, lemmas, forms = self._words, self._lemma_of, self._forms(pair)
        ui, oi = indices(lemmas, forms)
        numbers = {
            "paice": errt(ui, oi, words, lemmas),
            "paice_ui": ui,
            "paice_oi": oi,
            "paice_sw": _slope(ui, oi) if ui or oi else math.nan,
        }
        accuracy, pseudo_values = self._jackknife(forms, pair.normalized)
        scores = spread.pair_scores(*_pair_counts(lemmas, forms)) | {"accuracy": accuracy}
        intervals = {}
        for name, score in scores.items():
            low, high = np.clip(self._test(pseudo_values[name]).interval(), 0, 1).tolist()
            numbers[f"paice_{name}"] = score
            intervals[f"paice_{name}"] = low, high
        numbers |= self._word_scores(pair)

        def change(name: str, measure: str) -> Effect:
            before = Side(self._unchanged[name], "the original text")
            after = Side(pseudo_values[name], f"the output of {pair.normalizer.name}")
            return Effect(measure, before, after, self._test)

        effects = {
            "paice_f1_change": change("f1", "pairwise F1"),
            "paice_accuracy_change": change("accuracy", "lemma accuracy"),
        }
        lists = partial(listings, words, lemmas, forms, self._gold.count)
        return Score(numbers, intervals, effects, notices=self._notices, listings=lists)


METRIC = PaiceIndices
