"""Every installed normalizer on every real corpus, and the recommendation under several seeds."""

import argparse
import sys

import datasets
import texts
from suspicious import texts_and_lemmas

import normeval_hf
from normeval_hf.report.render.layout import decision

CORPORA = [
    ("bangla_sentiment", "bn"),
    ("sib200", "bn"),
    ("bist", "bn"),
    ("tydiqa_goldp", "bn"),
    ("bangla_lemmas", "bn"),
    ("sib200", "en"),
    ("bist", "en"),
    ("banking77", "en"),
    ("cranfield", "en"),
    ("xquad", "en"),
    ("tydiqa_goldp", "en"),
    ("ud_english_ewt", "en"),
]


def corpus_of(name, language):
    if name != "bangla_lemmas":
        return texts.corpus(name, language)
    rows, lemmas = texts_and_lemmas(name, language)
    return datasets.Dataset.from_dict({"text": rows, "lemmas": lemmas})


def task_of(corpus):
    if "label" in corpus.column_names:
        return "mpd"
    if "queries" in corpus.column_names:
        return "retrieval"
    return "paice"


def row(title, name, result, task):
    if task == "paice":
        outcome = f"F1 {result['paice_f1']:.3f} | accuracy {result['paice_accuracy']:.2f}"
    else:
        outcome = f"{result[task]:+z.3f} | {result['verdict']}"
    return f"| {title} | {name} | {result['cr']:.2f} | {result['anld']:.3f} | {outcome} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[42])
    seeds = parser.parse_args().seeds
    print("| corpus | normalizer | CR | ANLD | task | verdict |\n|:--|:--|--:|--:|--:|:--|")
    choices = []
    for name, language in CORPORA:
        corpus = corpus_of(name, language)
        title = f"{name} ({language})"
        task = task_of(corpus)
        reports = [
            normeval_hf.compare(corpus, language=language, metrics=["cr", "anld", task], seed=seed)
            for seed in (seeds if task == "mpd" else seeds[:1])
        ]
        for index, (tool, result) in enumerate(reports[0].results.items()):
            print(row(title if index == 0 else "", tool, result, task), flush=True)
        print(f"{title}: {reports[0].recommendation['reason']}", file=sys.stderr)
        if task != "paice":
            advice = "; ".join(decision(report.summary) for report in reports)
            choices.append(f"| {title} | {advice} |")
    print(f"\n| corpus | advice with seeds {', '.join(map(str, seeds))} |\n|:--|:--|")
    print("\n".join(choices))
