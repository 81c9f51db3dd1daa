"""Normalizing a column of a file, a block of rows at a time."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.options import Options
from normeval_hf.corpus.columns import has_text
from normeval_hf.corpus.headings import is_list, texts_of
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.runner import Runner

_NO_EDIT = pa.scalar(None, pa.large_string())


class CellNormalizer:
    def __init__(self, pipeline: Pipeline, options: Options) -> None:
        self._pipeline, self._runner = pipeline, Runner(options)
        self.cells = self.changed = 0

    def edits(
        self, table: pa.Table, name: str, holds_text: np.ndarray, first_row: int
    ) -> pa.ChunkedArray:
        """Each row's new cell, or null where the cell stays as it is."""
        texts = texts_of(table, name)
        editable = holds_text & has_text(texts)
        if is_list(table[name].type):
            edits = self._edited_lists(table[name], first_row)
        else:
            rows = np.arange(first_row, first_row + len(texts))
            edits = self._edited_texts(texts, editable, rows)
        self.cells += int(editable.sum())
        self.changed += len(edits) - edits.null_count
        return edits

    def _edited_texts(
        self, texts: pa.ChunkedArray, editable: np.ndarray, rows: np.ndarray
    ) -> pa.ChunkedArray:
        self._runner.start_block(rows)
        normalized = self._runner.run(self._pipeline, texts)
        return pc.if_else(pc.and_(editable, pc.not_equal(normalized, texts)), normalized, _NO_EDIT)

    def _edited_lists(self, column: pa.ChunkedArray, first_row: int) -> pa.ChunkedArray:
        """Item by item, so that a list of words stays as long as its list of tags."""
        lists = column.cast(pa.large_list(pa.large_string())).combine_chunks()
        items = lists.flatten()
        lengths = pc.fill_null(lists.value_lengths(), 0).to_numpy()
        row_of_item = np.repeat(np.arange(len(lists)), lengths)
        texts = pa.chunked_array([pc.fill_null(items, "")])
        new_items = self._edited_texts(texts, has_text(texts), first_row + row_of_item)
        stays = np.ones(len(lists), bool)
        stays[row_of_item[new_items.is_valid().to_numpy()]] = False
        edited = pa.LargeListArray.from_arrays(
            np.concatenate([[0], lengths.cumsum()]),
            pc.coalesce(new_items, items).combine_chunks(),
            mask=pa.array(stays),
        )
        return pa.chunked_array([edited])
