"""Whole commands beside release 0.1.0 and the peer, and our time beside its floor.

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

import texts

import normeval_hf

ROOT, RELEASE = Path(__file__).parents[1], "ae6ee2c"
BANGLA = ["bangla-light", "bnltk", "truncate:4"]
ENGLISH = ["snowball", "porter", "simplemma", "wordnet", "spacy", "truncate:4"]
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


def seconds(folder, *arguments, **environment):
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(
        command, cwd=folder, env=os.environ | environment, check=True, capture_output=True
    )
    return time.perf_counter() - start


def compare(folder, corpus, tools, *more, fresh=True, **environment):
    if fresh:
        seconds(folder, "-m", "normeval_hf", "cache", "clear")
    local = ["--data-dir", texts.DATA / corpus] if (texts.DATA / corpus).is_dir() else []
    named = [part for tool in tools for part in ("-n", tool)]
    return seconds(
        folder, "-m", "normeval_hf", "compare", corpus, *local, *named, *more, **environment
    )


def released(folder):
    """What makes Python import release 0.1.0."""
    if not (folder / "site").exists():
        subprocess.run(["git", "clone", "-q", ROOT, folder / "old"], check=True)
        subprocess.run(["git", "-C", folder / "old", "checkout", "-q", RELEASE], check=True)
        seconds(
            folder,
            *[
                "-m",
                "pip",
                "install",
                "--no-deps",
                "--no-build-isolation",
                "--target",
                "site",
                "./old",
            ],
        )
    return {"PYTHONPATH": str(folder / "site")}


def sentiment(folder):
    ours = compare(folder, "bangla_sentiment", BANGLA)
    rerun = compare(folder, "bangla_sentiment", BANGLA, fresh=False)
    changed = compare(folder, "bangla_sentiment", [*BANGLA[:2], "truncate:5"], fresh=False)
    yield "a rerun", "the first run", ours, rerun
    yield "a rerun with one of three normalizers changed", "the first run", ours, changed
    title = "bangla_sentiment, three normalizers"
    yield title, "0.1.0", compare(folder, "bangla_sentiment", BANGLA, **released(folder)), ours
    yield title, "normeval 0.1.4", seconds(ROOT / "benchmarks", "-c", PEER, *BANGLA), ours


def banking(folder):
    ours = compare(folder, "banking77", ENGLISH)
    yield (
        "banking77, six normalizers",
        "0.1.0",
        compare(folder, "banking77", ENGLISH, **released(folder)),
        ours,
    )


def mpd(folder):
    how = "banking77", ["snowball"], "--metrics", "mpd"
    plain = compare(folder, *how)
    yield "MPD, banking77", "0.1.0", compare(folder, *how, **released(folder)), plain
    yield "the same with --curve", "the plain run", plain, compare(folder, *how, "--curve")
    rows = list(texts.labelled_pairs("bangla_sentiment", "bn", 100_000))
    for size in (10_000, 100_000):
        lines = (f"{text}\t{label}\n" for text, label in rows[:size])
        (folder / "large.tsv").write_text("text\tlabel\n" + "".join(lines), "utf-8")
        how = "large.tsv", ["bangla-light"], "--metrics", "mpd"
        yield (
            f"MPD, {size:,} rows",
            "0.1.0",
            compare(folder, *how, **released(folder)),
            compare(folder, *how),
        )


def irs_floor(folder):
    """The products of every linear layer, on as many tokens in full batches, by torch alone."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    from normeval_hf.models.embedder import ENGLISH as ENCODER

    original = texts.corpus("banking77", "en").shuffle(0)["text"][:1500]
    stems, module = texts.stemmed(original, "en"), normeval_hf.load("irs", language="en")
    module.compute(predictions=["warm"], references=["warmth"])
    start = time.perf_counter()
    module.compute(predictions=stems, references=original)
    ours = time.perf_counter() - start
    distinct = set(
        map(tuple, AutoTokenizer.from_pretrained(ENCODER)(original + stems)["input_ids"])
    )
    layers = [
        one for one in AutoModel.from_pretrained(ENCODER).modules() if type(one) is torch.nn.Linear
    ]
    inputs = [torch.randn(2048, layer.in_features) for layer in layers]
    start = time.perf_counter()
    with torch.inference_mode():
        for _ in range(10):
            for layer, batch in zip(layers, inputs, strict=True):
                layer(batch)
    floor = (time.perf_counter() - start) * sum(map(len, distinct)) / 20480
    yield "exact IRS, 1,500 rows", "torch's products alone", floor, ours


def fit_floor(folder):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.svm import LinearSVC
    from threadpoolctl import threadpool_limits

    for name, language in (("bangla_sentiment", "bn"), ("banking77", "en")):
        corpus, tool = texts.corpus(name, language), texts.STEMMER[language]
        how = {"protocol": "paper", "classifiers": "lr,nb,linear_svm", "cache": False}
        start = time.perf_counter()
        normeval_hf.compare(corpus, tool, metrics="mpd", **how)
        ours, inside = time.perf_counter() - start, 0
        original, labels = corpus["text"][:], corpus["label"][:]
        stems = normeval_hf.normalize(original, tool, language=language, tokenizer="whitespace")
        for side in (original, stems):
            for train, _ in StratifiedKFold(10, shuffle=True, random_state=42).split(side, labels):
                features = TfidfVectorizer(analyzer=str.split).fit_transform(
                    [side[i] for i in train]
                )
                with threadpool_limits(1):
                    start = time.perf_counter()
                    for model in (LogisticRegression(), MultinomialNB(), LinearSVC()):
                        model.fit(features, [labels[i] for i in train])
                    inside += time.perf_counter() - start
        yield (
            f"the paper's MPD, lr nb linear_svm, {name}",
            "`fit` ÷ cores",
            inside / os.cpu_count(),
            ours,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the functions to run")
    only = parser.parse_args().only
    print("| work | against | its time | ours | ratio |\n|:--|:--|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NORMEVAL_HF_CACHE"] = f"{scratch}/cache"
        for rows in (sentiment, mpd, irs_floor, fit_floor, banking):
            for work, against, theirs, ours in (
                rows(Path(scratch)) if re.search(only, rows.__name__) else ()
            ):
                print(
                    (
                        f"| {work} | {against} | {theirs:.1f} s | {ours:.1f} s | "
                        f"{theirs / ours:.2f}× |"
                    ),
                    flush=True,
                )
