"""NLTK's WordNet lemmatizer, called as it usually is: with no part of speech, so as for a noun."""

from pathlib import Path

from normeval_hf.core.options import Options
from normeval_hf.normalizers.steps import WordStep, each
from normeval_hf.normalizers.tools.tool import Tool, versions


def _has_data() -> bool:
    import nltk

    return any(any(Path(folder, "corpora").glob("wordnet*")) for folder in nltk.data.path)


def _build(options: Options) -> WordStep:
    from nltk.stem import WordNetLemmatizer

    return WordStep(each(WordNetLemmatizer().lemmatize), versions("nltk"))


TOOL = Tool(
    "wordnet",
    "WordNet lemmatizer (nouns)",
    lambda: ["en"],
    _build,
    ("nltk",),
    "pip install nltk && python -m nltk.downloader wordnet",
    _has_data,
)
