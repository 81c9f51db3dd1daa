"""Real text for the benchmarks, from the folder of public corpora, or else downloaded."""

import os
import random
import warnings
from pathlib import Path

import normeval_hf

DATA = Path(os.environ.get("NORMEVAL_HF_DATA", Path(__file__).parents[2] / "shared" / "data"))
STEMMER = {"bn": "bangla-light", "en": "snowball"}
_POOLS = {
    "bn": ["bangla_sentiment", "bist", "sib200"],
    "en": ["banking77", "bist", "sib200", "ud_english_ewt"],
}


def corpus(name, language):
    with warnings.catch_warnings(action="ignore"):
        return normeval_hf.load_corpus(
            name, language, DATA / name if (DATA / name).is_dir() else None
        )


def labelled(name, language):
    rows = corpus(name, language)
    return rows["text"][:], rows.features["label"].int2str(rows["label"][:])


def long_rows(language, rows):
    """Rows of about 24 words, each a few real sentences drawn at random, so that none repeats."""
    pool = [text for name in _POOLS[language] for text in corpus(name, language)["text"][:]]
    sizes = [len(text.split()) for text in pool]
    draw = random.Random(0)
    for _ in range(rows):
        parts, words = [], 0
        while words < 18:
            at = draw.randrange(len(pool))
            parts.append(pool[at])
            words += sizes[at]
        yield " ".join(parts)


def labelled_pairs(name, language, rows):
    """Rows of two real sentences of one class, drawn at random."""
    pool, draw = list(zip(*labelled(name, language), strict=True)), random.Random(0)
    by_label = {
        label: [text for text, own in pool if own == label] for label in {own for _, own in pool}
    }
    for text, label in draw.choices(pool, k=rows):
        yield " ".join(f"{text} {draw.choice(by_label[label])}".replace('"', "").split()), label


def stop_words(language):
    if language == "bn":
        return set((DATA / "stopwords_bn" / "stopwords-bn.txt").read_text("utf-8").split())
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS


def stemmed(texts, language, drop=False):
    if drop:
        stop = stop_words(language)
        texts = [" ".join(w for w in text.split() if w.lower() not in stop) for text in texts]
    return normeval_hf.normalize(texts, STEMMER[language], language=language)
