"""Should I stem or lemmatize this corpus, and with what?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Names load on first use, so that importing the package costs nothing.
_HOMES = {
    "InputError": "errors",
    "NormalizationEvaluator": "evaluator",
    "Options": "options",
    "Report": "report.report",
    "compare": "report.compare",
    "load": "hf.module",
    "load_corpus": "sources.named",
    "normalize": "normalizers.apply",
    "trainer_metrics": "hf.trainer",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from normeval_hf.errors import InputError as InputError
    from normeval_hf.evaluator import NormalizationEvaluator as NormalizationEvaluator
    from normeval_hf.hf.module import load as load
    from normeval_hf.hf.trainer import trainer_metrics as trainer_metrics
    from normeval_hf.normalizers.apply import normalize as normalize
    from normeval_hf.options import Options as Options
    from normeval_hf.report.compare import compare as compare
    from normeval_hf.report.report import Report as Report
    from normeval_hf.sources.named import load_corpus as load_corpus


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
