"""What the default run's advice gains on rows that it never saw.

Each draw takes training rows from a labelled corpus, and test rows with other words. `compare` sees
only the first. Gains are in macro-F1 over a linear SVM on TF-IDF of the unchanged words, and all
but `pipeline()` are computed by plain scikit-learn.
"""

import argparse
import csv
import random
import warnings
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from statistics import mean

import joblib
import texts
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.naive_bayes import ComplementNB
from sklearn.svm import LinearSVC

import normeval_hf
from normeval_hf.normalizers.choose import BUILT_IN_STEMMERS

SIZES = (200, 500, 2000)
FEWEST_TEST_ROWS = 400
MOST_TEST_ROWS = 3000
LOSS = 0.01
HEADINGS = (
    *("corpora", "decided", "always stem", "advice", "hindsight"),
    *("`pipeline()`", "hindsight", "with either classifier"),
)
# The rules were tuned on the first list alone.
TUNING = [
    ("bangla_sentiment", "bn"),
    ("bist", "bn"),
    ("banking77", "en"),
    ("sib200", "bn"),
    ("sib200", "en"),
    ("sib200", "hu"),
]
KEPT_OUT = [
    ("violens", "bn"),
    ("bist", "en"),
    ("goemotions", "en"),
    ("vader", "en"),
    ("sib200", "de"),
    ("sib200", "hi"),
    ("sib200", "pl"),
]


@dataclass(frozen=True)
class Draw:
    corpus: tuple[str, str]
    decision: str
    always_stem: float
    advice: float  # the recommended normalizer, before the same SVM
    best_normalizer: float
    pipeline: float
    best_pipeline: float  # of every candidate, with and without n-grams, before its classifier
    best_of_all: float  # the same, before either classifier


def table(path, delimiter):
    quoting = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
    with (texts.DATA / path).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter, quoting=quoting))


@cache
def labelled_rows(name, language):
    if name == "violens":
        return [tuple(row) for row in table("violens/train.csv", ",")[1:]]
    if name == "vader":  # the sign of its ratings
        rated = table("vader/amazon.txt", "\t")
        return [(text, float(rating) > 0) for _, rating, text in rated if float(rating)]
    if name == "goemotions":  # the rows that have one of its ten commonest labels, and no other
        rows = [(text, labels) for text, labels, _ in table("goemotions/dev.tsv", "\t")]
        commonest = dict(Counter(label for _, label in rows).most_common(10))
        return [row for row in rows if row[1] in commonest]
    return texts.labelled_rows(name, language)


def split(name, language, size, seed):
    """Training and test rows, each as texts and labels."""
    rows = list(labelled_rows(name, language))
    random.Random(f"{name} {language} {size} {seed}").shuffle(rows)
    seen = {tuple(normeval_hf.words(text)) for text, _ in rows[:size]}
    unseen = [row for row in rows[size:] if tuple(normeval_hf.words(row[0])) not in seen]
    return texts.columns(rows[:size]), texts.columns(unseen[:MOST_TEST_ROWS])


def held_out_scores(report, language, train, test):
    """By normalizer (None for no change), features and classifier."""
    (train_texts, train_labels), (test_texts, test_labels) = train, test
    ngrams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2)
    train_ngrams = ngrams.fit_transform(train_texts)
    test_ngrams = ngrams.transform(test_texts)
    tools = [name for name, result in report.results.items() if not result["control"]]
    scores = {}
    for name in [None, *tools]:
        normalize = report.normalizer(name).transform
        words = TfidfVectorizer(analyzer=partial(normeval_hf.words, language=language))
        train_words = words.fit_transform(normalize(train_texts))
        test_words = words.transform(normalize(test_texts))
        features = {
            "words": (train_words, test_words),
            "both": (
                hstack([train_words, train_ngrams], "csr") / 2**0.5,
                hstack([test_words, test_ngrams], "csr") / 2**0.5,
            ),
        }
        for kind, (train_matrix, test_matrix) in features.items():
            for key, classifier in {"svm": LinearSVC(random_state=0), "nb": ComplementNB()}.items():
                predicted = classifier.fit(train_matrix, train_labels).predict(test_matrix)
                scores[name, kind, key] = f1_score(test_labels, predicted, average="macro")
    return scores


def run_draw(name, language, train, test):
    warnings.simplefilter("ignore")  # of classes with few rows
    (train_texts, train_labels), (test_texts, test_labels) = train, test
    # IRS is left out, because it is slow and has no part in the decision.
    report = normeval_hf.compare(
        train_texts, labels=train_labels, language=language, metrics="anld,mpd", workers=1
    )
    scores = held_out_scores(report, language, train, test)
    pipeline = report.pipeline()
    predicted = pipeline.fit(train_texts, train_labels).predict(test_texts)
    classifier = "svm" if isinstance(pipeline[-1], LinearSVC) else "nb"
    with_its_classifier = [score for (_, _, key), score in scores.items() if key == classifier]

    unchanged = scores[None, "words", "svm"]
    gains = {tool: scores[tool, "words", "svm"] - unchanged for tool, _, _ in scores}
    stemmer = next(name for name in BUILT_IN_STEMMERS if name in gains)
    return Draw(
        corpus=(name, language),
        decision=report.recommendation["decision"],
        always_stem=gains[stemmer],
        advice=gains[report.recommendation["normalizer"]],
        best_normalizer=max(gains.values()),
        pipeline=f1_score(test_labels, predicted, average="macro") - unchanged,
        best_pipeline=max(with_its_classifier) - unchanged,
        best_of_all=max(scores.values()) - unchanged,
    )


def mean_gain(draws, rule):
    return mean(getattr(draw, rule) for draw in draws)


def shares(draws):
    gain = partial(mean_gain, draws)
    return (
        f"of hindsight, the advice gains {gain('advice') / gain('best_normalizer'):.1%}, and "
        f"pipeline() {gain('pipeline') / gain('best_pipeline'):.1%} "
        f"({gain('pipeline') / gain('best_of_all'):.1%} with either classifier)"
    )


def row(title, draws):
    gain = partial(mean_gain, draws)

    def with_losses(rule):
        return f"{gain(rule):+z.3f} ({sum(getattr(draw, rule) < -LOSS for draw in draws)})"

    cells = [
        title,
        f"{sum(draw.decision != 'undecided' for draw in draws)} of {len(draws)}",
        with_losses("always_stem"),
        with_losses("advice"),
        f"{gain('best_normalizer'):+.3f}",
        with_losses("pipeline"),
        f"{gain('best_pipeline'):+.3f}",
        f"{gain('best_of_all'):+.3f}",
    ]
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=3, help="for each corpus and size")
    arguments = parser.parse_args()
    jobs = [
        joblib.delayed(run_draw)(name, language, *split(name, language, size, seed))
        for name, language in TUNING + KEPT_OUT
        for size in SIZES
        if size + FEWEST_TEST_ROWS <= len(labelled_rows(name, language))
        for seed in range(arguments.draws)
    ]
    draws = joblib.Parallel(n_jobs=-1, verbose=5)(jobs)
    print(f"| {' | '.join(HEADINGS)} |\n|:--|{'--:|' * (len(HEADINGS) - 1)}")
    groups = {f"{name} ({language})": [(name, language)] for name, language in TUNING + KEPT_OUT}
    groups |= {"used for tuning": TUNING, "kept out": KEPT_OUT, "all": TUNING + KEPT_OUT}
    groups["all but sib200"] = [corpus for corpus in groups["all"] if corpus[0] != "sib200"]
    for title, corpora in groups.items():
        print(row(title, [draw for draw in draws if draw.corpus in corpora]))
    for title in ("used for tuning", "kept out", "all", "all but sib200"):
        print(f"{title}: {shares([draw for draw in draws if draw.corpus in groups[title]])}")


if __name__ == "__main__":
    main()
