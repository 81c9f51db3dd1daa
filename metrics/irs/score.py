from functools import partial
from math import fsum

import numpy as np
from numpy.typing import ArrayLike

from normeval_hf.core.records import Embedding, Sampling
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


def cosines(original: ArrayLike, normalized: ArrayLike) -> np.ndarray:
    """Between each row's two embeddings. An emptied row has a vector of zeros, and scores 0."""
    original, normalized = np.asarray(original), np.asarray(normalized)
    lengths = np.linalg.norm(original, axis=1) * np.linalg.norm(normalized, axis=1)
    products = np.multiply(original, normalized).sum(axis=1)
    is_unchanged = np.equal(original, normalized).all(axis=1) & (lengths > 0)  # 1, with no rounding
    return np.where(is_unchanged, 1, np.clip(products / np.maximum(lengths, 1e-30), -1, 1))


def irs(cosines: np.ndarray) -> float:
    """IRS = the mean of the rows' cosines."""
    return fsum(cosines) / len(cosines)


def rescaled(irs: float, floor: float) -> float:
    """The floor is the mean cosine between a text and the normalized form of another text."""
    return (irs - floor) / (1 - floor)


class InformationRetention(Metric):
    title = "Information Retention Score"
    described = "information retention score (IRS)"
    source = "kafi2025"
    order = 20
    columns = (Column("irs", "IRS", better=1), Column("irs_rescaled", "rescaled", better=1))
    roles = {"meaning": columns[0]}
    takes = (*ENCODER_OPTIONS, "irs_error", "max_rows", "seed")
    cost = 60
    glossary = {
        "IRS": "Information retention score: the cosine between each text's embeddings before and "
        "after. Higher keeps more meaning.",
        "rescaled": "IRS with 0 for an unrelated text and 1 for the same.",
    }

    def set_up(self) -> None:
        original, options = self.original, self.options
        self._rows = original.sample(original.has_text, options.max_rows)
        drawn = len(self._rows) if len(self._rows) < original.has_text.sum() else None
        may_stop_early = options.irs_error > 0 and len(self._rows) > LEAST_ROWS
        if may_stop_early:
            self.intervals = (self.columns[0], Column("irs_rows", "rows used", ".0f"))
            self._rows = shuffled(original, self._rows)
        self._record = Embedding(
            original.embedder.record(),
            Sampling(options.seed, options.max_rows, drawn),
            options.irs_error if may_stop_early else None,
        )

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        row_cosines, sum_over_all_pairs = self._cosines_until_precise(pair)
        order = np.argsort(self._rows[: len(row_cosines)])
        rows, row_cosines = self._rows[order], row_cosines[order]
        numbers = {"irs": irs(row_cosines), "irs_rows": len(rows)}
        bounds = {}

        texts = np.array(self.original.texts_at(rows), object)
        _, text_of_row, copies = np.unique(texts, return_inverse=True, return_counts=True)
        if len(copies) > 1:
            if len(rows) < len(self._rows):
                bounds["irs"] = sampled_mean(row_cosines, len(self._rows)).interval()
            else:
                bounds["irs"] = clustered_t(row_cosines, text_of_row).interval()
            floor = _floor(sum_over_all_pairs, row_cosines, copies[text_of_row])
            numbers["irs_floor"] = floor
            if floor < 1 - 1e-6:
                numbers["irs_rescaled"] = rescaled(numbers["irs"], floor)
        return Score(
            numbers,
            intervals=bounds,
            record=self._record,
            details=lambda: {"rows": rows.tolist(), "cosines": row_cosines.tolist()},
            listings=partial(_listings, rows, row_cosines, text_of_row),
        )

    def _cosines_until_precise(self, pair: Pair) -> tuple[np.ndarray, float]:
        """Embeds rows in their order until the mean is precise enough.

        Gives each such row's cosine, and the summed cosines of every original with every output.
        """
        found = np.zeros(0)
        # Embeddings have length 1, so the dot product of their sums adds up all pairs' cosines.
        original_sum = normalized_sum = np.zeros(1)
        while (needed := rows_needed(found, len(self._rows), self.options.irs_error)) > len(found):
            rows = self._rows[len(found) : needed]
            new = np.zeros(len(rows))
            for places, original, normalized in embedded_blocks(pair, rows, len(found)):
                new[places] = cosines(original, normalized)
                original_sum = original_sum + original.sum(axis=0)
                normalized_sum = normalized_sum + normalized.sum(axis=0)
            found = np.append(found, new)
        return found, float(original_sum @ normalized_sum)


def _floor(sum_over_all_pairs: float, row_cosines: np.ndarray, copies: np.ndarray) -> float:
    """The mean cosine of an original and an output that come from two different texts.

    `copies` says for each row how many rows have its text, and so how many pairs to leave out.
    """
    other_pairs = len(copies) ** 2 - int(copies.sum())
    return (sum_over_all_pairs - fsum(copies * row_cosines)) / other_pairs


def _listings(rows: np.ndarray, row_cosines: np.ndarray, text_of_row: np.ndarray) -> list[Listing]:
    lowest_first = np.lexsort((text_of_row, row_cosines.round(5)))
    _, first_of_each_text = np.unique(text_of_row[lowest_first], return_index=True)
    worst = lowest_first[np.sort(first_of_each_text)][:LISTED]
    entries = [
        Entry([], None, f"cosine {cosine:.2f}", int(row))
        for row, cosine in zip(rows[worst], row_cosines[worst], strict=True)
        if cosine < 0.995
    ]
    return [Listing("rows", "Rows that lost most meaning", "Lowest IRS first.", entries)]


METRIC = InformationRetention
