"""BNLTK's rule-based Bangla stemmer."""

from normeval_hf.core.options import Options
from normeval_hf.normalizers.steps import WordStep, each
from normeval_hf.normalizers.tools.tool import Tool, versions


def _build(options: Options) -> WordStep:
    from bnltk.stemmer import BanglaStemmer

    return WordStep(each(BanglaStemmer().stem), versions("bnltk"), slow=True)


# Its pinned TensorFlow and numpy would break this environment, and the stemmer needs neither.
TOOL = Tool(
    "bnltk", "BNLTK stemmer", lambda: ["bn"], _build, ("bnltk",), "pip install --no-deps bnltk"
)
