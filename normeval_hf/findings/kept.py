"""The words that `repair` kept apart, and why."""

from normeval_hf.core.errors import counted
from normeval_hf.normalizers.repair import P_VALUE
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.pair import Pair


def reasons(pair: Pair) -> dict[str, str]:
    labels = pair.original.corpus.labels
    if pair.unrepaired is None or labels is None:
        return {}
    words = pair.unrepaired.forms.lexicon.words
    return {
        words[one.word]: (
            f"{labels.names[one.label]} in {one.own[0]:,} of its {counted(one.own[1], 'row')}, but "
            f"in {one.rest[0]:,} of {one.rest[1]:,} "
            f"{f'with the other forms of {words[one.form]}' if one.form else 'without it'}; "
            f"p = {one.p_value:.0e}"
        )
        for one in pair.kept
    }


def kept(why: dict[str, str]) -> Listing:
    method = (
        f"{counted(len(why), 'word')} whose labels differ from their group's (G-test, "
        f"p < {P_VALUE}), the surest first. The JSON report has them all."
    )
    entries = [Entry([word], None, note) for word, note in list(why.items())[: 2 * LISTED]]
    return Listing("kept", "Kept apart by repair", method, entries)
