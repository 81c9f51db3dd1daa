import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Prefix

from normeval_hf.core.errors import NotApplicable
from normeval_hf.core.significance import Effect, clustered_t
from normeval_hf.scoring.metric import Column, Metric, Score
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.alignment.align import align
from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.tokenized import Tokenized

from . import spread
from .lists import listings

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
    title, order, table = "Paice's error rate relative to truncation", 60, "Gold lemmas"
    columns = (
        Column("paice", "ERRT", better=-1),
        Column("paice_ui", "UI", better=-1),
        Column("paice_oi", "OI", ".1e", better=-1),
        *(
            Column(f"paice_{name.lower()}", name, better=1)
            for name in ("precision", "recall", "F1", "accuracy")
        ),
    )
    intervals = columns[-2:]
    needs, compared, cost = "lemmas", ("paice_f1_change", "paice_accuracy_change"), 3
    glossary = {
        "ERRT": "Error rate relative to truncation. Lower is better; below 1 beats cutting words.",
        "UI": "Understemming: the share of pairs with one lemma that stay apart. Lower is better.",
        "OI": "Overstemming: the share of pairs with two lemmas that are merged. Lower is better.",
        "F1": "Of the merged pairs of words, with precision and recall. Higher is better.",
        "accuracy": "The share of running words that become their gold lemma exactly.",
    }

    def set_up(self) -> None:
        self._lemmas = _without_compound_marks(self.original.corpus.lemmas, self.original.texts)
        gold = align(self.original, self.original.parallel(self._lemmas))
        self._gold = gold.where(gold.form != NOTHING).usual  # each word's most frequent lemma
        if not len(self._gold.word):
            raise NotApplicable("The lemmas have no words.")
        self._words, self._lemma_of = map(gold.lexicon.spell, (self._gold.word, self._gold.form))
        self._unchanged = self._spread(self._words, self.original)[1]
        self._test = partial(clustered_t, clusters=np.arange(spread.BLOCKS), rows=gold.count.sum())

    def _spread(self, forms: Keys, output: Tokenized) -> tuple[float, dict[str, np.ndarray]]:
        """The accuracy, and values with each score's mean and standard error."""
        gold = self.original.parallel(self._lemmas, output.lexicon)
        matches, rows = align(gold, output), np.arange(len(self._lemmas))
        accuracy = float(np.average(matches.word == matches.form, weights=matches.count))
        sides = gold.words_at(rows), output.words_at(rows)
        by_rows = spread.by_rows(accuracy, *sides, self.original.row_hashes)
        return accuracy, spread.by_lemmas(self._lemma_of, forms) | {"accuracy": by_rows}

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        words, lemmas, usual = self._words, self._lemma_of, pair.forms.usual
        form_of = dict(zip(*map(usual.lexicon.spell, (usual.word, usual.form)), strict=True))
        forms = [form_of[word] or at for at, word in enumerate(words)]  # erased words never merge
        ui, oi = indices(lemmas, forms)
        values = {
            "paice": errt(ui, oi, words, lemmas),
            "paice_ui": ui,
            "paice_oi": oi,
            "paice_sw": _slope(ui, oi) if ui or oi else math.nan,
        }
        (accuracy, scores), effects = self._spread(forms, pair.normalized), {}
        exact = spread.pair_scores(*_pair_counts(lemmas, forms)) | {"accuracy": accuracy}
        for name, own in scores.items():
            key, (low, high) = f"paice_{name}", np.clip(self._test(own).interval(), 0, 1).tolist()
            values |= {key: exact[name], f"{key}_low": low, f"{key}_high": high}
        for name, title in (("f1", "pairwise F1"), ("accuracy", "lemma accuracy")):
            key = f"paice_{name}_change"
            effects[key] = Effect(title, self._unchanged[name], scores[name], self._test)
            values |= effects[key].values(key)
        lists = partial(listings, words, lemmas, forms, self._gold.count)
        return Score(values, listings=lists, effects=effects)


METRIC = PaiceIndices
