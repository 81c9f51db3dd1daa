"""How often MPD's tests fire where there is no effect, and where there is one.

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

CORPORA = {"bn": "bangla_sentiment", "en": "sib200"}
ROWS = 300
NULL_CASES = (
    "both sides thinned",
    "shuffled labels",
    "30% duplicate rows",
    "30% near-duplicate rows",
    "a class of 4% of the rows",
    "150 rows",
    "repair on shuffled labels",
    "a test set, both sides thinned",
    "a frozen model, 30% duplicate rows",
)
POWER_CASE = "one side thinned by a third"


def thinned(rows, share, draw):
    return [" ".join(word for word in row.split() if draw.random() >= share) for row in rows]


def fitted(pool):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.naive_bayes import ComplementNB
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(TfidfVectorizer(analyzer=str.split), ComplementNB())
    return model.fit(*zip(*pool, strict=True))


def draw_trial(case, pool, language, seed):
    """The original texts, the normalizer, the labels, and further options."""
    draw = random.Random(f"{case} {language} {seed}")
    size = 150 if case == "150 rows" else round(ROWS * 0.7) if "30%" in case else ROWS
    drawn = draw.sample(pool, size + 600 * ("frozen" in case))
    rows, labels = map(list, zip(*drawn[:size], strict=True))
    if "shuffled" in case:
        draw.shuffle(labels)
        return rows, texts.STEMMER[language] + "+repair" * ("repair" in case), labels, {}
    if case == POWER_CASE:
        return rows, thinned(rows, 1 / 3, draw), labels, {}
    if "4%" in case:
        rare = [at for at, label in enumerate(labels) if label == labels[0]][: size // 25]
        labels = [at in rare for at in range(size)]
    before, after = thinned(rows, 0.1, draw), thinned(rows, 0.1, draw)
    copies, mark = (
        draw.choices(range(size), k=(ROWS - size) * ("30%" in case)),
        "RT " * ("near" in case),
    )
    before, after = (side + [mark + side[at] for at in copies] for side in (before, after))
    labels += [labels[at] for at in copies]
    if "test set" in case:
        return before[:150], after, labels[:150], {"test_set": (before[150:], labels[150:])}
    return before, after, labels, {"model": fitted(drawn[size:])} if "frozen" in case else {}


def ours_fires(original, normalizer, labels, options):
    how = {"metrics": "mpd", "workers": 1, "cache": False} | options
    report = normeval_hf.compare(original, {"it": normalizer}, labels=labels, **how)
    return report.results["it"]["mpd_p_value"] < 0.05


def peer_fires(original, normalized, labels, options):
    """With its defaults, on either of our two default classifiers."""
    from normeval import NormalizationEvaluator
    from sklearn.naive_bayes import ComplementNB
    from sklearn.svm import LinearSVC

    peer = NormalizationEvaluator(original, normalized, labels, [LinearSVC(), ComplementNB()])
    with warnings.catch_warnings(action="ignore"):
        return any(one["p-value"] < 0.05 for one in peer.calculate_traditional_dsp().values())


def rate(fires, case, pool, language, trials, workers=-1):
    drawn = (draw_trial(case, pool, language, seed) for seed in range(trials))
    jobs = (joblib.delayed(fires)(*one[:3], one[3] | {"language": language}) for one in drawn)
    return sum(joblib.Parallel(workers)(jobs)) / trials


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--only", default="", help="a part of the cases' names")
    arguments = parser.parse_args()
    pools = {
        code: list(zip(*texts.labelled(name, code), strict=True)) for code, name in CORPORA.items()
    }
    print("| case | test | Bangla | English |\n|:--|:--|--:|--:|")
    worst = 0
    runs = [(case, "ours", ours_fires) for case in (*NULL_CASES, POWER_CASE)]
    for case, name, fires in [*runs, (POWER_CASE, "normeval 0.1.4", peer_fires)]:
        if arguments.only in case:
            rates = [
                rate(fires, case, pool, code, arguments.trials) for code, pool in pools.items()
            ]
            worst = max(worst, *rates) if case in NULL_CASES else worst
            print(f"| {case} | {name} | {rates[0]:.1%} | {rates[1]:.1%} |", flush=True)
    raise SystemExit(worst > 0.05)
