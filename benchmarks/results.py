"""Every installed normalizer on every real corpus, and the recommendation under several seeds."""

import argparse

import texts

import normeval_hf
from normeval_hf.normalizers.choose import defaults

CORPORA = [
    ("bangla_sentiment", "bn"),
    ("sib200", "bn"),
    ("bist", "bn"),
    ("tydiqa_goldp", "bn"),
    ("ud_bengali_bru", "bn"),
    ("sib200", "en"),
    ("bist", "en"),
    ("banking77", "en"),
    ("xquad", "en"),
    ("tydiqa_goldp", "en"),
    ("ud_english_ewt", "en"),
]
IRS_ROWS = 200


def task_of(corpus):
    columns = corpus.column_names
    return "mpd" if "label" in columns else "retrieval" if "queries" in columns else "paice"


def row(title, name, result, irs, task):
    if task == "paice":
        outcome = f"F1 {result['paice_f1']:.3f} | ERRT {result['paice']:.2f}"
    else:
        outcome = f"{result[task]:+z.3f} | {result['verdict']}"
    return (
        f"| {title} | {name} | {result['cr']:.2f} | {irs:.3f} | {result['anld']:.3f} | {outcome} |"
    )


def choice(report):
    close = " (close call)" if "close call" in report.recommendation["reason"] else ""
    return f"{report.recommendation['normalizer'] or 'none'}{close}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[42, 1, 2])
    seeds = parser.parse_args().seeds
    print(
        "| corpus | normalizer | CR | IRS | ANLD | task | verdict |\n|:--|:--|--:|--:|--:|--:|:--|"
    )
    choices = []
    for name, language in CORPORA:
        corpus, title = texts.corpus(name, language), f"{name} ({language})"
        task, tools = task_of(corpus), defaults(language)
        irs = normeval_hf.compare(
            corpus.shuffle(0).take(min(IRS_ROWS, len(corpus))), tools, metrics="irs"
        ).results
        reports = [
            normeval_hf.compare(corpus, tools, metrics=["cr", "anld", task], seed=seed)
            for seed in (seeds if task == "mpd" else seeds[:1])
        ]
        for at, (tool, result) in enumerate(reports[0].results.items()):
            print(row("" if at else title, tool, result, irs[tool]["irs"], task), flush=True)
        if task != "paice":
            choices.append(f"| {title} | {'; '.join(map(choice, reports))} |")
    print(f"\n| corpus | recommendation with seeds {', '.join(map(str, seeds))} |\n|:--|:--|")
    print("\n".join(choices))
