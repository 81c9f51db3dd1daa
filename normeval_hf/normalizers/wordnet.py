"""NLTK's WordNet lemmatizer, called as it usually is: with no part of speech, so as for a noun."""

from pathlib import Path

from normeval_hf.normalizers.base import Normalizer, Tool, each, versions
from normeval_hf.options import Options


def _has_data() -> bool:
    import nltk

    return any(any(Path(folder, "corpora").glob("wordnet*")) for folder in nltk.data.path)


def _build(options: Options) -> Normalizer:
    from nltk.stem import WordNetLemmatizer

    return Normalizer(
        "wordnet", words=each(WordNetLemmatizer().lemmatize), version=versions("nltk")
    )


TOOL = Tool(
    "WordNet lemmatizer (nouns)",
    lambda: ["en"],
    _build,
    ("nltk",),
    "pip install nltk && python -m nltk.downloader wordnet",
    _has_data,
)
