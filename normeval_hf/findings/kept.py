"""The words that `repair` kept apart, and why."""

from normeval_hf.core.errors import counted
from normeval_hf.normalizers.repair import P_VALUE, Kept
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.pair import Pair


def reasons(pair: Pair) -> dict[str, str]:
    labels = pair.original.corpus.labels
    if pair.unrepaired is None or labels is None:
        return {}
    words = pair.unrepaired.forms.lexicon.words

    def reason(one: Kept) -> str:
        why, others = one.why, "its other forms" if one.form else "other rows"
        return (
            f"{words[why.word]} is {labels.names[why.label]} in {why.own[0]:,} of "
            f"{counted(why.own[1], 'row')}, and {others} in {why.rest[0]:,} of {why.rest[1]:,}; "
            f"p = {why.p_value:.0e}"
        )

    return {words[one.word]: reason(one) for one in pair.kept}


def kept(why: dict[str, str]) -> Listing:
    method = (
        f"{counted(len(why), 'word')} whose merge would blur the labels (G-test, "
        f"p < {P_VALUE}), the surest first. The JSON report has them all."
    )
    entries = [Entry([word], None, note) for word, note in list(why.items())[: 2 * LISTED]]
    return Listing("kept", "Kept apart by repair", method, entries)
