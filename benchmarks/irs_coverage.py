"""How often the interval of a sampled IRS covers the value of all rows, on real cosines."""

import numpy as np
import texts

import normeval_hf
from normeval_hf.core.significance import sampled_mean
from normeval_hf.metrics.irs.blocks import rows_needed

CASES = [
    ("bangla_sentiment", "bn", ["bangla-light", "truncate:4"]),
    ("banking77", "en", ["snowball", "wordnet"]),
]
ROWS = 3000


def coverage(cosines, draws, error=0.005):
    """The share of draws that cover, and the mean number of rows that they take."""
    covered = []
    taken = []
    for seed in range(draws):
        order = np.random.default_rng(seed).permutation(cosines)
        seen = 0
        while (needed := rows_needed(order[:seen], len(order), error)) > seen:
            seen = needed
        low, high = sampled_mean(order[:seen], len(order)).interval()
        covered.append(low - 1e-12 <= cosines.mean() <= high + 1e-12)
        taken.append(seen)
    return np.mean(covered), np.mean(taken)


if __name__ == "__main__":
    print("| corpus | normalizer | covered | rows |\n|:--|:--|--:|--:|")
    worst = 1
    for name, language, tools in CASES:
        corpus = texts.corpus(name, language).shuffle(0).take(ROWS)
        report = normeval_hf.compare(corpus, tools, metrics="irs", irs_error=0, details=True)
        for tool, result in report.results.items():
            share, rows = coverage(np.array(result["irs_details"]["cosines"]), 2000)
            worst = min(worst, share)
            print(f"| {name} | {tool} | {share:.1%} | {rows:.0f} |", flush=True)
    raise SystemExit(bool(worst < 0.93))
