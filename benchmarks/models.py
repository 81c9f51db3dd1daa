"""One stemmer under the different models that users run, and what normalizers do to token bills."""

import random

import texts
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import normeval_hf

MINILM, XLMR = "sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/xlm-roberta-base"
CLEAN = "bangla-unicode"


def searchable(train, test):
    """Each test question looks for the training questions of its intent."""
    rows = {}
    for row, label in enumerate(train["label"][:]):
        rows.setdefault(label, []).append(row)
    asked = test.select(random.Random(0).sample(range(len(test)), 500))
    return {"queries": asked["text"][:], "relevant": [rows[label] for label in asked["label"][:]]}


def cases():
    folder = texts.DATA / "banking77"
    folder = folder if folder.is_dir() else None
    train, test = (normeval_hf.load_corpus("banking77", None, folder, s) for s in ("train", "test"))
    frozen = make_pipeline(TfidfVectorizer(), LinearSVC()).fit(train["text"][:], train["label"][:])
    search, cranfield = searchable(train, test), texts.corpus("cranfield", "en")
    yield "banking77", "retrained on words", train, "mpd", {"test_set": test}
    yield (
        "",
        "retrained on character n-grams",
        train,
        "mpd",
        {"test_set": test, "representation": "char"},
    )
    yield "", "a frozen TF-IDF pipeline", test, "mpd", {"model": frozen}
    yield "", "BM25", train, "retrieval", search
    yield "", "dense search", train, "retrieval", search | {"retriever": MINILM}
    yield "cranfield", "BM25", cranfield, "retrieval", {}
    yield "", "dense search", cranfield, "retrieval", {"retriever": MINILM}


if __name__ == "__main__":
    print("| corpus | model | original | Snowball | verdict |\n|:--|:--|--:|--:|:--|")
    for title, model, corpus, task, options in cases():
        result = normeval_hf.compare(corpus, "snowball", metrics=task, **options).results[
            "snowball"
        ]
        scores = (f"{result[f'{task}_{side}']:.4f}" for side in ("original", "normalized"))
        print(f"| {title} | {model} | {' | '.join(scores)} | {result['verdict']} |", flush=True)
    print("\n| corpus | normalizer | CR | tokenizer | tokens |\n|:--|:--|--:|:--|--:|")
    for name, language, tools, tokenizers in (
        ("banking77", "en", ["snowball"], ["google-t5/t5-small"]),
        ("bangla_sentiment", "bn", ["bangla-light", CLEAN], [XLMR, "openai-community/gpt2"]),
    ):
        for tokenizer in tokenizers:
            how = {"metrics": "cr,subwords", "subword_tokenizer": tokenizer, "tokenizer": "exact"}
            for tool, result in normeval_hf.compare(
                texts.corpus(name, language), tools, **how
            ).results.items():
                change = 1 / result["subwords"] - 1
                print(
                    f"| {name} | {tool} | {result['cr']:.2f} | {tokenizer.split('/')[1]} | "
                    f"{change:+.1%} |"
                )
