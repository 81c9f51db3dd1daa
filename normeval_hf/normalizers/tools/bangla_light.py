"""This package's own Bangla stemmer."""

from normeval_hf.languages.bangla_stems import stem
from normeval_hf.normalizers.steps import WordStep, each
from normeval_hf.normalizers.tools.tool import Tool

# The release that last changed a stem, so that later releases still open saved normalizers.
_RULES_VERSION = "0.3.0"
STEP = WordStep(each(stem), _RULES_VERSION)
TOOL = Tool("bangla-light", "light stemmer, built in", lambda: ["bn"], lambda _: STEP)
