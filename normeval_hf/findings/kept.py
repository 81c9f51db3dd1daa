"""The words that `repair` kept apart, and why."""

from normeval_hf.core.errors import counted
from normeval_hf.normalizers.repair import P_VALUE, KeptWord, Repair
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.pair import Pair


def reasons(pair: Pair) -> dict[str, str]:
    """For each kept word, the surest first. Only this corpus's rows count as evidence."""
    if not pair.was_fitted_here:
        return {}
    repairs = [step for step in pair.normalizer.steps if isinstance(step, Repair)]
    return {entry.word: _reason(entry) for repair in repairs for entry in repair.kept}


def _reason(entry: KeptWord) -> str:
    evidence = entry.evidence
    word = evidence.word_share
    rest = evidence.rest_share
    others = "its other forms" if entry.form else "other rows"
    return (
        f"{evidence.word} is {evidence.label} in {word.with_label:,} of "
        f"{counted(word.rows, 'row')}, and {others} in {rest.with_label:,} of {rest.rows:,}; "
        f"p = {evidence.p_value:.0e}"
    )


def kept(reasons: dict[str, str]) -> Listing:
    method = (
        f"{counted(len(reasons), 'word')} whose merge would blur the labels (G-test, "
        f"p < {P_VALUE}), the surest first. The JSON report has them all."
    )
    entries = [Entry([word], None, reason) for word, reason in reasons.items()]
    return Listing("kept", "Kept apart by repair", method, entries[: 2 * LISTED])
