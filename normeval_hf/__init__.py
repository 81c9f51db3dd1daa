"""Should I stem or lemmatize this corpus, and with what?"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

_HOMES = {
    "InputError": "core.errors",
    "NormalizationEvaluator": "hf.normeval_interface",
    "Normalizer": "shipping.transformer",
    "Options": "core.options",
    "Report": "report.report",
    "Study": "report.study",
    "compare": "compare",
    "load": "hf.module",
    "load_corpus": "corpus.named.loading",
    "normalize": "normalizers.apply",
    "study": "study",
    "trainer_metrics": "hf.trainer",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from normeval_hf.compare import compare as compare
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
    from normeval_hf.study import study as study


class _Package(ModuleType):
    """Names load on first use, and stay functions once files of the same name are imported."""

    def __getattribute__(self, name: str) -> Any:
        if name in _HOMES and not callable(globals().get(name)):
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return super().__getattribute__(name)

    def __dir__(self) -> list[str]:
        return __all__

    def __reduce__(self) -> tuple[Any, ...]:
        """joblib, Dask and `Dataset.map` pickle the modules that a script's function names."""
        return import_module, (__name__,)


sys.modules[__name__].__class__ = _Package
