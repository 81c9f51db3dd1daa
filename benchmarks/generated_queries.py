"""What the advice from generated queries gains on a corpus's real queries, which it never saw."""

import json
from statistics import correlation, mean

import texts

import normeval_hf
from normeval_hf.report.render.layout import decision

CLEAR = 0.01
CORPORA = [
    ("cranfield", "en"),
    ("tydiqa_goldp", "bn"),
    ("tydiqa_goldp", "en"),
    ("xquad", "en"),
    ("xquad", "ar"),
    ("xquad", "ru"),
]


def judged(name, language):
    """As arguments of `compare`."""
    if name != "xquad":
        corpus = texts.corpus(name, language)
        return {"corpus": corpus}, corpus["text"][:]
    articles = json.loads((texts.DATA / name / f"xquad.{language}.json").read_text("utf-8"))["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    passages = [paragraph["context"] for paragraph in paragraphs]
    queries = [[qa["question"] for qa in paragraph["qas"]] for paragraph in paragraphs]
    return {"corpus": {"text": passages, "queries": queries}}, passages


def gains(report):
    results = report.results.items()
    return {name: result["retrieval"] for name, result in results if not result["control"]}


def main():
    print("| corpus | advice | its real gain | hindsight |\n|:--|:--|--:|--:|")
    gained, possible, pairs = [], [], []
    for name, language in CORPORA:
        with_queries, passages = judged(name, language)
        how = {"language": language, "metrics": "anld,retrieval"}
        real = gains(normeval_hf.compare(**with_queries, **how))
        report = normeval_hf.compare(passages, **how)
        gained.append(real.get(report.recommendation["normalizer"], 0))
        possible.append(max(0, *real.values()))
        pairs += [(gain, real[tool]) for tool, gain in gains(report).items()]
        advice = decision(report.summary).removesuffix(" (likely)")
        print(f"| {name} ({language}) | {advice} | {gained[-1]:+.3f} | {possible[-1]:+.3f} |")
    print(f"| mean | | {mean(gained):+.3f} | {mean(possible):+.3f} |")
    generated, real = zip(*pairs, strict=True)
    clear = [(made > 0) == (true > 0) for made, true in pairs if abs(true) >= CLEAR]
    print(
        f"\n{sum(gained) / sum(possible):.0%} of hindsight. The changes correlate "
        f"{correlation(generated, real):.2f}, their means are {mean(generated):+.3f} on generated "
        f"and {mean(real):+.3f} on real queries, and {sum(clear)} of {len(clear)} real changes of "
        f"{CLEAR} or more have the right sign."
    )


if __name__ == "__main__":
    main()
