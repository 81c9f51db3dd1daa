"""One stemmer under the different models that users run, and what normalizers do to token bills."""

import random

import texts
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import normeval_hf

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
XLMR = "FacebookAI/xlm-roberta-base"
TOKEN_CASES = [  # corpus, language, normalizers, tokenizers
    ("banking77", "en", ["snowball"], ["google-t5/t5-small"]),
    ("bangla_sentiment", "bn", ["bangla-light", "bangla-unicode"], [XLMR, "openai-community/gpt2"]),
]


def searchable(train, test):
    """Each test question looks for the training questions of its intent."""
    rows = {}
    for row, label in enumerate(train["label"][:]):
        rows.setdefault(label, []).append(row)
    asked = test.select(random.Random(0).sample(range(len(test)), 500))
    return {"queries": asked["text"][:], "relevant": [rows[label] for label in asked["label"][:]]}


def cases():
    """The corpus's title on its first row, the model, the corpus, the task and its options."""
    folder = texts.folder_of("banking77")
    train = normeval_hf.load_corpus("banking77", data_dir=folder, split="train")
    test = normeval_hf.load_corpus("banking77", data_dir=folder, split="test")
    frozen = make_pipeline(TfidfVectorizer(analyzer=normeval_hf.words), LinearSVC())
    frozen.fit(train["text"][:], train["label"][:])
    search = searchable(train, test)
    cranfield = texts.corpus("cranfield", "en")
    on_characters = {"test_set": test, "representation": "char"}
    yield "banking77", "retrained on words", train, "mpd", {"test_set": test}
    yield "", "retrained on character n-grams", train, "mpd", on_characters
    yield "", "a frozen TF-IDF pipeline", test, "mpd", {"model": frozen}
    yield "", "BM25", train, "retrieval", search
    yield "", "dense search", train, "retrieval", search | {"retriever": MINILM}
    yield "cranfield", "BM25", cranfield, "retrieval", {}
    yield "", "dense search", cranfield, "retrieval", {"retriever": MINILM}


def print_tasks():
    print("| corpus | model | original | Snowball | verdict |\n|:--|:--|--:|--:|:--|")
    for title, model, corpus, task, options in cases():
        report = normeval_hf.compare(corpus, "snowball", metrics=task, **options)
        result = report.results["snowball"]
        original = result[f"{task}_original"]
        normalized = result[f"{task}_normalized"]
        scores = f"{original:.4f} | {normalized:.4f}"
        print(f"| {title} | {model} | {scores} | {result['verdict']} |", flush=True)


def print_tokens():
    print("\n| corpus | normalizer | CR | tokenizer | tokens |\n|:--|:--|--:|:--|--:|")
    for name, language, tools, tokenizers in TOKEN_CASES:
        corpus = texts.corpus(name, language)
        for tokenizer in tokenizers:
            report = normeval_hf.compare(
                corpus, tools, metrics="cr,subwords", subword_tokenizer=tokenizer, tokenizer="exact"
            )
            short_name = tokenizer.split("/")[1]
            for tool, result in report.results.items():
                change = 1 / result["subwords"] - 1
                print(f"| {name} | {tool} | {result['cr']:.2f} | {short_name} | {change:+.1%} |")


if __name__ == "__main__":
    print_tasks()
    print_tokens()
