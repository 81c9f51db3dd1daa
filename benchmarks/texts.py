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


def folder_of(name):
    """The corpus's `data_dir`, or None if it must be downloaded."""
    return DATA / name if (DATA / name).is_dir() else None


def corpus(name, language):
    with warnings.catch_warnings(action="ignore"):
        return normeval_hf.load_corpus(name, language, folder_of(name))


def labelled(name, language):
    rows = corpus(name, language)
    return rows["text"][:], rows.features["label"].int2str(rows["label"][:])


def long_rows(language, rows):
    """Rows of about 24 words, each a few real sentences drawn at random, so that none repeats."""
    pool = [text for name in _POOLS[language] for text in corpus(name, language)["text"][:]]
    sizes = [len(text.split()) for text in pool]
    draw = random.Random(0)
    for _ in range(rows):
        parts = []
        words = 0
        while words < 18:
            index = draw.randrange(len(pool))
            parts.append(pool[index])
            words += sizes[index]
        yield " ".join(parts)


def labelled_rows(name, language):
    return list(zip(*labelled(name, language), strict=True))


def columns(rows):
    return [text for text, _ in rows], [label for _, label in rows]


def stop_words(language):
    if language == "bn":
        return set((DATA / "stopwords_bn" / "stopwords-bn.txt").read_text("utf-8").split())
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS


def stemmed(texts, language, drop=False):
    if drop:
        stop = stop_words(language)
        texts = [
            " ".join(word for word in text.split() if word.lower() not in stop) for text in texts
        ]
    return normeval_hf.normalize(texts, STEMMER[language], language=language)
