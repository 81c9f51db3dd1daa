"""How often MPD's tests fire where there is no effect, and where there is one.

Each trial draws rows from a real corpus. In a null case the two sides are alike by construction,
so every p below 0.05 is a false positive. In the power case the normalized side loses a third of
its words, which does real harm.
"""

import argparse
import random
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import joblib
import texts
from texts import columns

import normeval_hf

CORPORA = {"bn": "bangla_sentiment", "en": "sib200"}
ROWS = 300
DISTINCT_ROWS = 210  # where 30% of the rows are copies
FROZEN_TRAINING_ROWS = 600


@dataclass(frozen=True)
class Trial:
    original: list[str]
    normalizer: str | list[str]  # its name, or its output
    labels: list
    options: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    name: str
    trial: Callable  # from the pool of labelled rows, its language and a random generator


def thinned(rows, share, draw):
    return [" ".join(word for word in row.split() if draw.random() >= share) for row in rows]


def alike(rows, draw):
    """Each side loses another tenth of the words."""
    sentences, labels = columns(rows)
    return Trial(thinned(sentences, 0.1, draw), thinned(sentences, 0.1, draw), labels)


def with_copies(trial, draw, prefix="", **options):
    """Filled up to ROWS with copies of its rows."""
    size = len(trial.labels)
    copied = draw.choices(range(size), k=ROWS - size)
    return Trial(
        trial.original + [prefix + trial.original[row] for row in copied],
        trial.normalizer + [prefix + trial.normalizer[row] for row in copied],
        trial.labels + [trial.labels[row] for row in copied],
        options,
    )


def both_thinned(pool, language, draw, rows=ROWS):
    return alike(draw.sample(pool, rows), draw)


def shuffled_labels(pool, language, draw, more_steps=""):
    sentences, labels = columns(draw.sample(pool, ROWS))
    draw.shuffle(labels)
    return Trial(sentences, texts.STEMMER[language] + more_steps, labels)


def duplicates(pool, language, draw, prefix=""):
    return with_copies(alike(draw.sample(pool, DISTINCT_ROWS), draw), draw, prefix)


def rare_class(pool, language, draw):
    trial = alike(draw.sample(pool, ROWS), draw)
    first_class = [row for row, label in enumerate(trial.labels) if label == trial.labels[0]]
    rare = first_class[: ROWS // 25]
    return Trial(trial.original, trial.normalizer, [row in rare for row in range(ROWS)])


def held_out(pool, language, draw):
    trial = alike(draw.sample(pool, ROWS), draw)
    half = ROWS // 2
    test_set = trial.original[half:], trial.labels[half:]
    return Trial(
        trial.original[:half], trial.normalizer, trial.labels[:half], {"test_set": test_set}
    )


def frozen_model(pool, language, draw):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.naive_bayes import ComplementNB
    from sklearn.pipeline import make_pipeline

    rows = draw.sample(pool, DISTINCT_ROWS + FROZEN_TRAINING_ROWS)
    model = make_pipeline(TfidfVectorizer(analyzer=str.split), ComplementNB())
    model.fit(*columns(rows[DISTINCT_ROWS:]))
    return with_copies(alike(rows[:DISTINCT_ROWS], draw), draw, model=model)


def harmed(pool, language, draw):
    sentences, labels = columns(draw.sample(pool, ROWS))
    return Trial(sentences, thinned(sentences, 1 / 3, draw), labels)


NULL_CASES = (
    Case("both sides thinned", both_thinned),
    Case("shuffled labels", shuffled_labels),
    Case("30% duplicate rows", duplicates),
    Case("30% near-duplicate rows", partial(duplicates, prefix="RT ")),
    Case("a class of 4% of the rows", rare_class),
    Case("150 rows", partial(both_thinned, rows=150)),
    Case("repair on shuffled labels", partial(shuffled_labels, more_steps="+repair")),
    Case("a test set, both sides thinned", held_out),
    Case("a frozen model, 30% duplicate rows", frozen_model),
)
POWER_CASE = Case("one side thinned by a third", harmed)


def draw_trial(case, pool, language, seed):
    return case.trial(pool, language, random.Random(f"{case.name} {language} {seed}"))


def ours_fires(trial, language):
    """Whether p is below 0.05, and whether the advice is a `use` that is `shown`."""
    report = normeval_hf.compare(
        trial.original,
        {"it": trial.normalizer},
        labels=trial.labels,
        language=language,
        metrics="mpd",
        workers=1,
        cache=False,
        representation=None if "model" in trial.options else "tfidf",  # so no n-grams are tried
        **trial.options,
    )
    advice = report.recommendation
    is_shown_use = (advice["decision"], advice["certainty"]) == ("use", "shown")
    return report.results["it"]["mpd_p_value"] < 0.05, is_shown_use


def peer_fires(trial, language):
    """With its defaults, on either of our two default classifiers."""
    from normeval import NormalizationEvaluator
    from sklearn.naive_bayes import ComplementNB
    from sklearn.svm import LinearSVC

    classifiers = [LinearSVC(), ComplementNB()]
    peer = NormalizationEvaluator(trial.original, trial.normalizer, trial.labels, classifiers)
    with warnings.catch_warnings(action="ignore"):
        results = peer.calculate_traditional_dsp().values()
    return (any(result["p-value"] < 0.05 for result in results),)


def rates(fires, case, pool, language, trials):
    drawn = (draw_trial(case, pool, language, seed) for seed in range(trials))
    jobs = (joblib.delayed(fires)(trial, language) for trial in drawn)
    outcomes = joblib.Parallel(n_jobs=-1)(jobs)
    return [sum(column) / trials for column in zip(*outcomes, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--only", default="", help="a part of the cases' names")
    arguments = parser.parse_args()
    pools = {language: texts.labelled_rows(name, language) for language, name in CORPORA.items()}
    runs = [(case, "ours", ours_fires) for case in (*NULL_CASES, POWER_CASE)]
    runs.append((POWER_CASE, "normeval 0.1.4", peer_fires))
    print("| case | test | Bangla | English |\n|:--|:--|--:|--:|")
    worst = 0
    for case, tester, fires in runs:
        if arguments.only not in case.name:
            continue
        bangla = rates(fires, case, pools["bn"], "bn", arguments.trials)
        english = rates(fires, case, pools["en"], "en", arguments.trials)
        cells = [" / ".join(f"{rate:.1%}" for rate in found) for found in (bangla, english)]
        print(f"| {case.name} | {tester} | {' | '.join(cells)} |", flush=True)
        if case in NULL_CASES:
            worst = max(worst, *bangla, *english)
    return worst > 0.05


if __name__ == "__main__":
    raise SystemExit(main())
