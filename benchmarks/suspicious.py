"""How many of the merges that look suspicious by their spelling are wrong by the gold lemmas."""

import texts

import normeval_hf
from normeval_hf.normalizers.choose import defaults

TREEBANKS = [("ud_english_ewt", "en"), ("ud_bengali_bru", "bn")]


def judged(name, language, metrics, tools=None):
    """For each tool, its listed pairs, and whether their gold lemmas differ."""
    corpus = texts.corpus(name, language)
    chosen = {tool: tool for tool in tools or defaults(language)} | {"gold": corpus["lemmas"][:]}
    # Without its lemmas, as a user's corpus would be.
    report = normeval_hf.compare(corpus["text"][:], chosen, language=language, metrics=metrics)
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
    print("| treebank | normalizer | wrong merges |\n|:--|:--|--:|")
    for name, language in TREEBANKS:
        for tool, pairs in judged(name, language, "cr").items():
            wrong = sum(is_wrong for _, is_wrong in pairs)
            print(f"| {name} | {tool} | {wrong} of {len(pairs)} |")
