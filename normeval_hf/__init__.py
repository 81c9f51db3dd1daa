"""Should I stem or lemmatize this corpus, and with what?"""

# Lazy, so that `import normeval_hf` and `--help` are instant.
lazy from normeval_hf.comparison import compare
lazy from normeval_hf.core.errors import InputError
lazy from normeval_hf.core.options import Options
lazy from normeval_hf.corpus.named.loading import load_corpus
lazy from normeval_hf.hf.module import load
lazy from normeval_hf.hf.normeval_interface import NormalizationEvaluator
lazy from normeval_hf.hf.trainer import trainer_metrics
lazy from normeval_hf.normalizers.apply import normalize
lazy from normeval_hf.report.report import Report
lazy from normeval_hf.report.study import Study
lazy from normeval_hf.shipping.transformer import Normalizer
lazy from normeval_hf.studies import study
lazy from normeval_hf.text.words import words

__version__ = "0.3.0"
__all__ = [
    "InputError",
    "NormalizationEvaluator",
    "Normalizer",
    "Options",
    "Report",
    "Study",
    "compare",
    "load",
    "load_corpus",
    "normalize",
    "study",
    "trainer_metrics",
    "words",
]
