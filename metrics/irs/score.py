from functools import partial
from math import fsum

import numpy as np
from numpy.typing import ArrayLike

from normeval_hf.core.significance import clustered_t, sampled_mean
from normeval_hf.scoring.metric import (
    ENCODER_OPTIONS,
    LISTED,
    Column,
    Entry,
    Listing,
    Metric,
    Score,
)
from normeval_hf.scoring.pair import Pair

from .blocks import LEAST_ROWS, embedded_blocks, rows_needed, shuffled


def irs(original: ArrayLike, normalized: ArrayLike) -> float:
    """IRS = mean over rows of the cosine between the original's embedding and the normalized's."""
    return float(cosines(original, normalized).mean())


def cosines(original: ArrayLike, normalized: ArrayLike) -> np.ndarray:
    """An emptied row has a vector of zeros, and scores 0."""
    lengths = np.linalg.norm(original, axis=1) * np.linalg.norm(normalized, axis=1)
    products = np.multiply(original, normalized).sum(axis=1)
    return np.clip(products / np.maximum(lengths, 1e-30), -1, 1)


class InformationRetention(Metric):
    title, order = "Information Retention Score", 20
    columns = (Column("irs", "IRS", better=1), Column("irs_rescaled", "rescaled", better=1))
    takes, cost = (*ENCODER_OPTIONS, "irs_error", "max_rows", "seed"), 60
    glossary = {
        "IRS": "Information retention score: the cosine between each text's embeddings before and "
        "after. Higher keeps more meaning.",
        "rescaled": "IRS with 0 for an unrelated text and 1 for the same.",
    }

    def set_up(self) -> None:
        options, self.settings = self.options, self.original.embedder.settings()
        self._rows = self.original.sample(self.original.has_text, options.max_rows)
        if options.irs_error and len(self._rows) > LEAST_ROWS:
            self.intervals = (self.columns[0], Column("irs_rows", "rows used", ".0f"))
            self._rows = shuffled(self.original, self._rows)
            self.settings |= {"irs_error": f"{options.irs_error:g}", "seed": options.seed}
        if options.max_rows:
            self.settings |= {"max_rows": options.max_rows, "seed": options.seed}

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        own, original_sum, normalized_sum = np.zeros(0), np.zeros(1), np.zeros(1)
        while (needed := rows_needed(own, len(self._rows), self.options.irs_error)) > len(own):
            new = np.zeros(needed - len(own))
            for block, u, v in embedded_blocks(pair, self._rows[len(own) : needed], len(own)):
                new[block] = np.where((u == v).all(axis=1) & u.any(axis=1), 1, cosines(u, v))
                original_sum, normalized_sum = original_sum + u.sum(0), normalized_sum + v.sum(0)
            own = np.append(own, new)
        order = np.argsort(self._rows[: len(own)])
        rows, own = self._rows[order], own[order]
        values = {"irs": fsum(own) / len(rows), "irs_rows": len(rows)}
        texts = np.array(self.original.texts_at(rows), object)
        _, text_of, copies = np.unique(texts, return_inverse=True, return_counts=True)
        if len(copies) > 1:
            every = len(self._rows)
            mean = sampled_mean(own, every) if len(rows) < every else clustered_t(own, text_of)
            values["irs_low"], values["irs_high"] = mean.interval()
            # Take the pairs that share their original out of the sum over all pairs of rows.
            mismatched = float(original_sum @ normalized_sum) - fsum(copies[text_of] * own)
            values["irs_floor"] = floor = mismatched / (len(rows) ** 2 - int(copies @ copies))
            if floor < 1 - 1e-6:
                values["irs_rescaled"] = (values["irs"] - floor) / (1 - floor)
        return Score(
            values,
            lambda: {"rows": rows.tolist(), "cosines": own.tolist()},
            partial(_listings, rows, own, text_of),
        )


def _listings(rows: np.ndarray, own: np.ndarray, text_of: np.ndarray) -> list[Listing]:
    order = np.lexsort((text_of, own.round(5)))
    worst = order[np.sort(np.unique(text_of[order], return_index=True)[1])][:LISTED]
    entries = [
        Entry([], None, f"cosine {own[i]:.2f}", int(rows[i])) for i in worst if own[i] < 0.995
    ]
    return [Listing("rows", "Rows that lost most meaning", "Lowest IRS first.", entries)]


METRIC = InformationRetention
