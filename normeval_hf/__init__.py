"""Should I stem or lemmatize this corpus, and with what?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

_HOMES = {
    "InputError": "core.errors",
    "NormalizationEvaluator": "hf.normeval_interface",
    "Normalizer": "shipping.transformer",
    "Options": "core.options",
    "Report": "report.report",
    "Study": "report.study",
    "compare": "comparison",
    "load": "hf.module",
    "load_corpus": "corpus.named.loading",
    "normalize": "normalizers.apply",
    "study": "studies",
    "trainer_metrics": "hf.trainer",
    "words": "text.words",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from normeval_hf.comparison import compare as compare
    from normeval_hf.core.errors import InputError as InputError
    from normeval_hf.core.options import Options as Options
    from normeval_hf.corpus.named.loading import load_corpus as load_corpus
    from normeval_hf.hf.module import load as load
    from normeval_hf.hf.normeval_interface import NormalizationEvaluator as NormalizationEvaluator
    from normeval_hf.hf.trainer import trainer_metrics as trainer_metrics
    from normeval_hf.normalizers.apply import normalize as normalize
    from normeval_hf.report.report import Report as Report
    from normeval_hf.report.study import Study as Study
    from normeval_hf.shipping.transformer import Normalizer as Normalizer
    from normeval_hf.studies import study as study
    from normeval_hf.text.words import words as words


def __getattr__(name: str) -> Any:
    """Names load on first use, so that `import normeval_hf` and `--help` are instant.

    `lazy from` would do that too, but `Dataset.map` cannot pickle a module that has such names.
    """
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
