"""Where the relevant passages rank. A relevant passage loses every tie."""

import numpy as np

from normeval_hf.corpus.corpus import Judgments


def set_aside(judgments: Judgments) -> list[int]:
    """The rows that are no rivals of the relevant ones."""
    return [*judgments.grades, *([] if judgments.itself is None else [judgments.itself])]


def rivals_ahead(own: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """For each of these scores, the rivals that score as much or more."""
    ordered = np.sort(own)
    passed = np.bincount(np.searchsorted(ordered, rivals, "right"), minlength=len(own) + 1)
    return passed[::-1].cumsum()[::-1][np.searchsorted(ordered, own, "right")]


def ranks(own: np.ndarray, ahead: np.ndarray, judgments: Judgments) -> np.ndarray:
    """From 1, in the order of the judgments. Of two that tie, the lower grade comes first."""
    order = np.lexsort((np.fromiter(judgments.grades.values(), float), -own))
    return ahead + np.argsort(order) + 1


def ranks_by(scores: np.ndarray, judgments: Judgments) -> np.ndarray:
    own = scores[list(judgments.grades)]
    return ranks(own, rivals_ahead(own, np.delete(scores, set_aside(judgments))), judgments)
