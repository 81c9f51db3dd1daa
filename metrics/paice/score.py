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
from normeval_hf.scoring.metric import Column, Metric, Score
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.alignment.align import align
from normeval_hf.text.lexicon import NOTHING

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
        Column("paice", "ERRT"),
        Column("paice_ui", "UI"),
        Column("paice_oi", "OI", ".1e"),
        *(
            Column(f"paice_{name.lower()}", name)
            for name in ("precision", "recall", "F1", "accuracy")
        ),
    )
    needs = "lemmas"

    def set_up(self) -> None:
        self._lemmas = _without_compound_marks(self.original.corpus.lemmas, self.original.texts)
        gold = align(self.original, self.original.parallel(self._lemmas))
        self._gold = gold.where(gold.form != NOTHING).usual  # each word's most frequent lemma
        if not len(self._gold.word):
            raise NotApplicable("The lemmas have no words.")

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        gold, usual = self._gold, pair.forms.usual
        words, lemmas = gold.lexicon.spell(gold.word), gold.lexicon.spell(gold.form)
        form_of = dict(zip(*map(usual.lexicon.spell, (usual.word, usual.form)), strict=True))
        forms = [form_of[word] or at for at, word in enumerate(words)]  # erased words never merge
        desired, merged, right = _pair_counts(lemmas, forms)
        ui, oi = indices(lemmas, forms)
        matches = align(
            self.original.parallel(self._lemmas, pair.normalized.lexicon), pair.normalized
        )
        values = {
            "paice": errt(ui, oi, words, lemmas),
            "paice_ui": ui,
            "paice_oi": oi,
            "paice_sw": _slope(ui, oi) if ui or oi else math.nan,
            "paice_precision": right / merged if merged else 1.0,
            "paice_recall": right / desired if desired else 1.0,
            "paice_f1": 2 * right / (merged + desired) if merged + desired else 1.0,
            "paice_accuracy": float(
                np.average(matches.word == matches.form, weights=matches.count)
            ),
        }
        return Score(values, listings=partial(listings, words, lemmas, forms, gold.count))


METRIC = PaiceIndices
