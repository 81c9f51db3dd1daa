"""How often MPD's default test fires where there is no effect, and where there is one.

Each trial draws rows from a real corpus. In a null case the two sides are alike by construction,
so every p below 0.05 is a false positive. In the power case the normalized side loses a third of
its words, which does real harm.
"""

import argparse
import random
import warnings

import joblib
import texts

import normeval_hf
from normeval_hf.scoring.given_texts import score_texts

CORPORA = {"bn": "bangla_sentiment", "en": "sib200"}
ROWS = 300
NULL_CASES = ("both sides thinned", "shuffled labels", "30% duplicate rows", "150 rows")
POWER_CASE = "one side thinned by a third"


def thinned(rows, share, draw):
    return [" ".join(word for word in row.split() if draw.random() >= share) for row in rows]


def draw_trial(case, pool, language, seed):
    draw = random.Random(f"{case} {language} {seed}")
    size = {"150 rows": 150, "30% duplicate rows": round(ROWS * 0.7)}.get(case, ROWS)
    rows, labels = map(list, zip(*draw.sample(pool, size), strict=True))
    if case == "shuffled labels":
        draw.shuffle(labels)
        return rows, texts.stemmed(rows, language), labels
    if case == POWER_CASE:
        return rows, thinned(rows, 1 / 3, draw), labels
    columns = thinned(rows, 0.1, draw), thinned(rows, 0.1, draw), labels
    copies = draw.choices(range(size), k=ROWS - size) if case == "30% duplicate rows" else []
    return tuple(column + [column[at] for at in copies] for column in columns)


def ours_fires(original, normalized, labels):
    options = normeval_hf.Options.of(workers=1)
    result, _ = score_texts(["mpd"], options, normalized, original, labels=labels)
    return result["mpd_p_value"] < 0.05


def peer_fires(original, normalized, labels):
    """With its defaults, on either of our two default classifiers."""
    from normeval import NormalizationEvaluator
    from sklearn.naive_bayes import ComplementNB
    from sklearn.svm import LinearSVC

    peer = NormalizationEvaluator(original, normalized, labels, [LinearSVC(), ComplementNB()])
    with warnings.catch_warnings(action="ignore"):
        return any(one["p-value"] < 0.05 for one in peer.calculate_traditional_dsp().values())


def rate(fires, case, pool, language, trials, workers=-1):
    drawn = (draw_trial(case, pool, language, seed) for seed in range(trials))
    return sum(joblib.Parallel(workers)(joblib.delayed(fires)(*one) for one in drawn)) / trials


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    trials = parser.parse_args().trials
    pools = {
        code: list(zip(*texts.labelled(name, code), strict=True)) for code, name in CORPORA.items()
    }
    print("| case | test | Bangla | English |\n|:--|:--|--:|--:|")
    worst = 0
    runs = [(case, "ours", ours_fires) for case in (*NULL_CASES, POWER_CASE)]
    for case, name, fires in [*runs, (POWER_CASE, "normeval 0.1.4", peer_fires)]:
        rates = [rate(fires, case, pool, language, trials) for language, pool in pools.items()]
        worst = max(worst, *rates) if case in NULL_CASES else worst
        print(f"| {case} | {name} | {rates[0]:.1%} | {rates[1]:.1%} |", flush=True)
    raise SystemExit(worst > 0.05)
