"""How many of the merges that look suspicious by their spelling are wrong by the gold lemmas."""

import texts

import normeval_hf
from normeval_hf.corpus.opening import open_corpus
from normeval_hf.corpus.reading import Reading
from normeval_hf.normalizers.choose import defaults

# The Bangla rules were written with train.txt in view, so dev.txt is kept for scoring.
BANGLA_LEMMAS = texts.DATA / "bangla_lemmas" / "dev.txt"
GOLD = [("ud_english_ewt", "en"), ("bangla_lemmas", "bn")]


def texts_and_lemmas(name, language):
    if name == "bangla_lemmas":
        corpus = open_corpus(BANGLA_LEMMAS, Reading(), language)
        return corpus.texts.to_pylist(), corpus.lemmas.to_pylist()
    corpus = texts.corpus(name, language)
    return corpus["text"][:], corpus["lemmas"][:]


def judged(name, language, metrics, tools=None):
    """For each tool, its listed pairs, and whether their gold lemmas differ."""
    rows, lemmas = texts_and_lemmas(name, language)
    chosen = {tool: tool for tool in tools or defaults(language)} | {"gold": lemmas}
    # As one more tool's output. Given as lemmas, they would take the right merges off each list.
    report = normeval_hf.compare(rows, chosen, language=language, metrics=metrics)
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
    print("| corpus | normalizer | wrong merges |\n|:--|:--|--:|")
    for name, language in GOLD:
        for tool, pairs in judged(name, language, "cr").items():
            wrong = sum(is_wrong for _, is_wrong in pairs)
            print(f"| {name} | {tool} | {wrong} of {len(pairs)} |")
