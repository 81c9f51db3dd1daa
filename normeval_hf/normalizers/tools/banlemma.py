"""bkit's BanLemma-style lemmatizer, which tags each sentence first."""

import tempfile
from pathlib import Path

from normeval_hf.core.options import Options
from normeval_hf.normalizers.steps import TextStep, each
from normeval_hf.normalizers.tools.tool import Tool, versions


def _build(options: Options) -> TextStep:
    import nltk

    # On import, its dependency bnlp downloads a tokenizer that it never uses, unless it finds one.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tokenizers", "punkt").mkdir(parents=True)
        nltk.data.path.append(folder)
        try:
            from bkit.lemmatizer import lemmatize
        finally:
            nltk.data.path.remove(folder)
    return TextStep(each(lemmatize), versions("bkit", "bnlp-toolkit"))


TOOL = Tool(
    "banlemma",
    "BanLemma through bkit, in context",
    lambda: ["bn"],
    _build,
    ("bkit", "bnlp", "gdown"),
    "pip install bkit bnlp-toolkit gdown",
)
