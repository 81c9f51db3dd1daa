"""Paice's (1994) indices: which pairs of words a normalizer merges, against gold lemmas."""

import math
from collections import defaultdict
from functools import partial
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Prefix

from normeval_hf.baseline import Baseline
from normeval_hf.errors import NotApplicable, counted
from normeval_hf.metric import LISTED, Column, Entry, Listing, Metric, Score, Setup
from normeval_hf.pair import Pair
from normeval_hf.text.align import align
from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.links import Links
from normeval_hf.text.side import TextSide


def score(pair: Pair) -> Score:
    lemma_side, gold = pair.baseline.once(_gold)
    usual = pair.links.usual
    form_of = np.zeros(len(gold.lexicon), np.int64)
    form_of[usual.word] = usual.form
    forms = form_of[gold.word]
    forms = np.where(forms == NOTHING, -gold.word, forms)  # an erased word merges with no other

    desired, merged, right = _pair_counts(gold.form, forms)
    ui, oi = _indices(gold.form, forms)
    precision, recall = right / merged if merged else 1.0, right / desired if desired else 1.0
    matches = align(lemma_side, pair.normalized)
    values = {
        "paice": _errt(ui, oi, gold),
        "paice_ui": ui,
        "paice_oi": oi,
        "paice_sw": _slope(ui, oi) if ui or oi else math.nan,
        "paice_precision": precision,
        "paice_recall": recall,
        "paice_f1": 2 * right / (merged + desired) if merged + desired else 1.0,
        "paice_accuracy": float(np.average(matches.word == matches.form, weights=matches.count)),
    }
    return Score(values, listings=partial(_listings, gold, forms))


def _pairs(*keys: np.ndarray) -> int:
    """How many pairs of words agree on every key."""
    joint = keys[0] if len(keys) == 1 else (keys[0] << 32) + keys[1]
    sizes = np.unique(joint, return_counts=True)[1]
    return int(sizes @ (sizes - 1)) // 2


def _pair_counts(lemmas: np.ndarray, forms: np.ndarray) -> tuple[int, int, int]:
    return _pairs(lemmas), _pairs(forms), _pairs(lemmas, forms)


def _indices(lemmas: np.ndarray, forms: np.ndarray) -> tuple[float, float]:
    """UI: desired merges that were missed. OI: desired non-merges that were merged."""
    desired, merged, right = _pair_counts(lemmas, forms)
    undesired = math.comb(len(lemmas), 2) - desired
    return (desired - right) / max(desired, 1), (merged - right) / max(undesired, 1)


def _slope(ui: float, oi: float) -> float:
    return oi / ui if ui else math.inf


def _errt(ui: float, oi: float, gold: Links) -> float:
    """How far (UI, OI) is from the origin, over how far the truncation line is on that ray."""
    words = gold.lexicon.spell(gold.word)  # sorted, so words with one beginning are neighbours
    shared = np.array([-1, *(Prefix.similarity(*pair) for pair in pairwise(words))])
    line: list[tuple[float, float]] = []
    for length in np.unique(shared + 1):  # only these lengths change the groups
        point = _indices(gold.form, np.cumsum(shared < length))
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


def _gold(baseline: Baseline) -> tuple[TextSide, Links]:
    """The lemmas, and each word's most frequent one."""
    assert baseline.corpus.lemmas is not None
    side = TextSide(baseline.corpus.lemmas, baseline.lexicon, like=baseline.side)
    links = align(baseline.side, side)
    return side, links.where(links.form != NOTHING).usual


def _listings(gold: Links, forms: np.ndarray) -> list[Listing]:
    words = gold.lexicon.words

    def mixed(groups: np.ndarray, parts: np.ndarray, noun: str, show_form: bool) -> list[Entry]:
        members: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for at in np.argsort(-gold.count, kind="stable").tolist():
            members[int(groups[at])][int(parts[at])].append(int(gold.word[at]))
        wrong = {
            group: math.comb(sum(map(len, split.values())), 2)
            - sum(math.comb(len(part), 2) for part in split.values())
            for group, split in members.items()
            if len(split) > 1
        }
        return [
            Entry(
                [words[part[0]] for part in members[group].values()][:8],
                words[group] if show_form else None,
                f"{len(members[group])} {noun}{'' if show_form else ' of ' + words[group]}, "
                f"{counted(wrong[group], 'wrong pair')}",
            )
            for group in sorted(wrong, key=lambda group: (-wrong[group], words[group]))[:LISTED]
        ]

    return [
        Listing(
            "overstemmed",
            "Over-stemmed groups",
            "Forms that join different gold lemmas, with a word of each.",
            mixed(forms, gold.form, "lemmas", show_form=True),
        ),
        Listing(
            "understemmed",
            "Under-stemmed groups",
            "Gold lemmas that are left in several forms, with a word of each.",
            mixed(gold.form, forms, "forms", show_form=False),
        ),
    ]


def prepare(baseline: Baseline) -> Setup:
    if not len(baseline.once(_gold)[1].word):
        raise NotApplicable("The lemmas have no words.")
    return Setup()


METRIC = Metric(
    "Paice's error rate relative to truncation",
    60,
    "Gold lemmas",
    (
        Column("paice", "ERRT"),
        Column("paice_ui", "UI"),
        Column("paice_oi", "OI", ".1e"),
        Column("paice_precision", "precision"),
        Column("paice_recall", "recall"),
        Column("paice_f1", "F1"),
        Column("paice_accuracy", "accuracy"),
    ),
    score,
    needs="lemmas",
    prepare=prepare,
)
