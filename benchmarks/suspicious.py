"""How many of a report's suspicious merges are wrong merges by the gold lemmas."""

import texts

import normeval_hf
from normeval_hf.normalizers.choose import defaults

TREEBANKS = [("ud_english_ewt", "en"), ("ud_bengali_bru", "bn")]


def judged(name, language, metrics, tools=None):
    """For each tool, its listed pairs, and whether their gold lemmas differ."""
    corpus = texts.corpus(name, language)
    chosen = {tool: tool for tool in tools or defaults(language)} | {"gold": corpus["lemmas"][:]}
    # Without its lemmas, as a user's corpus would be.
    report = normeval_hf.compare(
        corpus["text"][:], chosen, language=language, metrics=metrics, max_rows=20
    )
    lemma = {word: form for word, form, _ in report.word_table("gold")}
    return {
        tool: [
            (entry["words"], len(set(map(lemma.get, entry["words"]))) > 1)
            for entry in findings["lists"]["suspicious"]["entries"]
        ]
        for tool, findings in report.to_dict()["findings"].items()
        if tool != "gold"
    }


if __name__ == "__main__":
    print("| treebank | normalizer | by spelling | with the encoder |\n|:--|:--|--:|--:|")
    for name, language in TREEBANKS:
        plain, encoded = (judged(name, language, metrics) for metrics in ("cr", "irs"))
        for tool in plain:
            shares = (
                f"{sum(wrong for _, wrong in own[tool])} of {len(own[tool])}"
                for own in (plain, encoded)
            )
            print(f"| {name} | {tool} | {' | '.join(shares)} |")
