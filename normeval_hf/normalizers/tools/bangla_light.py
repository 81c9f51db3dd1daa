"""This package's own Bangla stemmer."""

from normeval_hf import __version__
from normeval_hf.languages.bangla_stems import stem
from normeval_hf.normalizers.steps import WordStep, each
from normeval_hf.normalizers.tools.tool import Tool

STEP = WordStep(each(stem), __version__)
TOOL = Tool("bangla-light", "light stemmer, built in", lambda: ["bn"], lambda _: STEP)
