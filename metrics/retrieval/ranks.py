"""Where the relevant passages rank. A relevant passage loses every tie."""

import numpy as np

from normeval_hf.corpus.corpus import Judgments


def set_aside(judgments: Judgments) -> list[int]:
    """The rows that are not rivals: the relevant ones, and the query's own row."""
    rows = list(judgments.grades)
    if judgments.itself is not None:
        rows.append(judgments.itself)
    return rows


def rivals_ahead(relevant: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """For each relevant passage's score, how many rivals score as much or more.

    The rivals are many, so they are never sorted. Each gets a level: the number of relevant scores
    that it reaches.
    """
    ordered = np.sort(relevant)
    rival_levels = np.searchsorted(ordered, rivals, "right")
    on_level = np.bincount(rival_levels, minlength=len(relevant) + 1)
    on_level_or_above = on_level[::-1].cumsum()[::-1]
    return on_level_or_above[np.searchsorted(ordered, relevant, "right")]


def ranks(relevant: np.ndarray, ahead: np.ndarray, judgments: Judgments) -> np.ndarray:
    """From 1, in the order of the judgments. Of two that tie, the lower grade comes first."""
    grades = np.fromiter(judgments.grades.values(), float)
    best_first = np.lexsort((grades, -relevant))
    relevant_ahead = np.argsort(best_first)
    return ahead + relevant_ahead + 1


def ranks_by(scores: np.ndarray, judgments: Judgments) -> np.ndarray:
    """The ranks of the relevant passages, from one query's scores for all passages."""
    relevant = scores[list(judgments.grades)]
    rivals = np.delete(scores, set_aside(judgments))
    return ranks(relevant, rivals_ahead(relevant, rivals), judgments)
