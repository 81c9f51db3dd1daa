"""Whole commands beside the peer, and our time beside its floor.

Every run starts from an empty cache of results, unless it is a rerun. Models are downloaded.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import texts

import normeval_hf

ROOT = Path(__file__).parents[1]
BANGLA = ["bangla-light", "bnltk", "truncate:4"]
PEER = """
import sys, texts, normeval_hf
from normeval import NormalizationEvaluator
from sentence_transformers import SentenceTransformer
from sklearn.naive_bayes import ComplementNB
from sklearn.svm import LinearSVC

original, labels = texts.labelled("bangla_sentiment", "bn")
model = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
for tool in sys.argv[1:]:
    normalized = normeval_hf.normalize(original, tool)
    peer = NormalizationEvaluator(original, normalized, embedding_model=model)
    print(peer.calculate_cr() * peer.calculate_irs(), peer.calculate_anld())
    # Given the encoder, it would train on embeddings and not on TF-IDF.
    peer = NormalizationEvaluator(original, normalized, labels, [LinearSVC(), ComplementNB()])
    print(peer.calculate_traditional_dsp(n_splits=10))
"""


class Row(NamedTuple):
    work: str
    against: str
    their_seconds: float
    our_seconds: float


def seconds(folder, *arguments):
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def compare(folder, corpus, tools, fresh=True):
    if fresh:
        seconds(folder, "-m", "normeval_hf", "cache", "clear")
    arguments = ["-m", "normeval_hf", "compare", corpus]
    if data_dir := texts.folder_of(corpus):
        arguments += ["--data-dir", data_dir]
    for tool in tools:
        arguments += ["-n", tool]
    return seconds(folder, *arguments)


def sentiment(folder):
    ours = compare(folder, "bangla_sentiment", BANGLA)
    rerun = compare(folder, "bangla_sentiment", BANGLA, fresh=False)
    changed = compare(folder, "bangla_sentiment", [*BANGLA[:2], "truncate:5"], fresh=False)
    yield Row("a rerun", "the first run", ours, rerun)
    yield Row("a rerun with one of three normalizers changed", "the first run", ours, changed)
    title = "bangla_sentiment, three normalizers"
    peer = seconds(ROOT / "benchmarks", "-c", PEER, *BANGLA)
    yield Row(title, "normeval 0.1.4", peer, ours)


def one_text(folder):
    """As a service calls it, on texts that it has not seen, after a thousand others."""
    import Stemmer

    rows = texts.corpus("banking77", "en").shuffle(0)["text"][:]
    stem_word = Stemmer.Stemmer("english").stemWord
    transform = normeval_hf.Normalizer("snowball", language="en").transform

    def bare(text):
        return " ".join([stem_word(word) for word in text.lower().split()])

    def seconds_for_a_million(normalize):
        for text in rows[:1000]:
            normalize(text)
        start = time.perf_counter()
        for text in rows[1000:]:
            normalize(text)
        return (time.perf_counter() - start) * 1e6 / len(rows[1000:])

    ours = seconds_for_a_million(lambda text: transform([text]))
    yield Row(
        "a million calls with one text", "a PyStemmer loop", seconds_for_a_million(bare), ours
    )


def irs_floor(folder):
    original = texts.corpus("banking77", "en").shuffle(0)["text"][:1500]
    stems = texts.stemmed(original, "en")
    module = normeval_hf.load("irs", language="en")
    module.compute(predictions=["warm"], references=["warmth"])
    start = time.perf_counter()
    module.compute(predictions=stems, references=original)
    ours = time.perf_counter() - start
    floor = seconds_in_products(original + stems)
    yield Row("exact IRS, 1,500 rows", "torch's products alone", floor, ours)


def seconds_in_products(sentences, batches=10, tokens_per_batch=2048):
    """The products of every linear layer, on as many tokens in full batches, by torch alone."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    from normeval_hf.models.embedder import ENGLISH as ENCODER

    sequences = AutoTokenizer.from_pretrained(ENCODER)(sentences)["input_ids"]
    tokens = sum(map(len, set(map(tuple, sequences))))
    model = AutoModel.from_pretrained(ENCODER)
    layers = [layer for layer in model.modules() if type(layer) is torch.nn.Linear]
    inputs = [torch.randn(tokens_per_batch, layer.in_features) for layer in layers]
    start = time.perf_counter()
    with torch.inference_mode():
        for _ in range(batches):
            for layer, batch in zip(layers, inputs, strict=True):
                layer(batch)
    return (time.perf_counter() - start) * tokens / (batches * tokens_per_batch)


def fit_floor(folder):
    # Imported before the clock starts, for our run too.
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.svm import LinearSVC
    from threadpoolctl import threadpool_limits

    def seconds_in_fit(sentences, labels):
        total = 0
        folds = StratifiedKFold(10, shuffle=True, random_state=42)
        for train, _ in folds.split(sentences, labels):
            vectorizer = TfidfVectorizer(analyzer=str.split)
            features = vectorizer.fit_transform([sentences[row] for row in train])
            with threadpool_limits(1):
                start = time.perf_counter()
                for model in (LogisticRegression(), MultinomialNB(), LinearSVC()):
                    model.fit(features, [labels[row] for row in train])
                total += time.perf_counter() - start
        return total

    options = {"protocol": "paper", "classifiers": "lr,nb,linear_svm", "cache": False}
    for name, language in (("bangla_sentiment", "bn"), ("banking77", "en")):
        corpus = texts.corpus(name, language)
        tool = texts.STEMMER[language]
        start = time.perf_counter()
        normeval_hf.compare(corpus, tool, metrics="mpd", **options)
        ours = time.perf_counter() - start
        original = corpus["text"][:]
        labels = corpus["label"][:]
        stems = normeval_hf.normalize(original, tool, language=language, tokenizer="whitespace")
        floor = (seconds_in_fit(original, labels) + seconds_in_fit(stems, labels)) / os.cpu_count()
        yield Row(f"the paper's MPD, lr nb linear_svm, {name}", "`fit` ÷ cores", floor, ours)


def print_row(row):
    times = f"{row.their_seconds:.1f} s | {row.our_seconds:.1f} s"
    ratio = row.their_seconds / row.our_seconds
    print(f"| {row.work} | {row.against} | {times} | {ratio:.2f}× |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the functions to run")
    only = parser.parse_args().only
    print("| work | against | its time | ours | ratio |\n|:--|:--|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NORMEVAL_HF_CACHE"] = f"{scratch}/cache"
        for benchmark in (sentiment, one_text, irs_floor, fit_floor):
            if re.search(only, benchmark.__name__):
                for row in benchmark(Path(scratch)):
                    print_row(row)
