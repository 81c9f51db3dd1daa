"""How often the tests fire where there is no effect, and where there is one.

Each trial draws rows from a real corpus. In a null case the two sides are alike by construction,
so every p below 0.05 is a false positive. In the power case the normalized side loses a third of
its words, which does real harm.
"""

import argparse
import random
import runpy
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import joblib
import texts
from texts import columns

import normeval_hf

CORPORA = {"bn": "bangla_sentiment", "en": "sib200"}
ROWS = 300
DISTINCT_ROWS = 210  # where 30% of the rows are copies
FROZEN_TRAINING_ROWS = 600
SEARCH_ROWS = 150
search = runpy.run_path(str(Path(__file__).parents[1] / "examples/search_sqlite.py"))["search"]


@dataclass(frozen=True)
class Trial:
    original: list[str]
    normalizer: str | list[str]  # its name, or its output
    labels: list | None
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


def other_labels(pool, language, draw, kind):
    """Labels of another kind, which the text still predicts."""
    trial = alike(draw.sample(pool, ROWS), draw)
    classes = sorted(set(trial.labels))
    numbers = [classes.index(label) for label in trial.labels]
    if kind == "numbers":
        labels = [number + draw.gauss(0, 0.3) for number in numbers]
    else:  # its class, a label that it shares with other classes, and at times a rare one
        labels = [
            [str(number), f"group {number % 2}", *["rare"] * (draw.random() < 0.02)]
            for number in numbers
        ]
    return Trial(trial.original, trial.normalizer, labels)


def generated_queries(pool, language, draw, **options):
    """Rows of three sentences of one class. A sentence keeps its last word, and so its end."""
    by_label = {}
    for text, label in draw.sample(pool, 3 * SEARCH_ROWS):
        by_label.setdefault(label, []).append(text.rstrip(".।").split())
    sentences = [words for same_class in by_label.values() for words in same_class if words]

    def side():
        starts = thinned([" ".join(words[:-1]) for words in sentences], 0.1, draw)
        whole = [f"{start} {words[-1]}." for start, words in zip(starts, sentences, strict=True)]
        return [" ".join(whole[first : first + 3]) for first in range(0, len(whole), 3)]

    return Trial(side(), side(), None, options)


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
    Case("several labels, both sides thinned", partial(other_labels, kind="multi-label")),
    Case("numbers, both sides thinned", partial(other_labels, kind="numbers")),
    Case("generated queries, both sides thinned", generated_queries),
    Case("an engine, both sides thinned", partial(generated_queries, retriever=search)),
)
POWER_CASE = Case("one side thinned by a third", harmed)


def draw_trial(case, pool, language, seed):
    return case.trial(pool, language, random.Random(f"{case.name} {language} {seed}"))


def ours_fires(trial, language):
    """Whether p is below 0.05, and whether the advice is a `use` that is `shown`."""
    task = "mpd" if trial.labels else "retrieval"
    report = normeval_hf.compare(
        trial.original,
        {"it": trial.normalizer},
        labels=trial.labels,
        language=language,
        metrics=task,
        workers=1,
        cache=False,
        representation=None if "model" in trial.options else "tfidf",  # so no n-grams are tried
        **trial.options,
    )
    advice = report.recommendation
    is_shown_use = (advice["decision"], advice["certainty"]) == ("use", "shown")
    return report.results["it"][f"{task}_p_value"] < 0.05, is_shown_use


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
