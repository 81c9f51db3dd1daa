"""A workbook's copy with new text in some cells.

openpyxl would drop the results of formulas, charts, dropdowns and the last digits of numbers. So
the sheet's XML is edited, and every other part of the archive is copied as it is.
"""

import re
import zipfile
from collections.abc import Iterator
from copy import deepcopy
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, BinaryIO

from lxml import etree
from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS, WORKSHEET_TYPE, XML_NS
from rapidfuzz.distance import Levenshtein

from normeval_hf.core.errors import InputError, detail
from normeval_hf.corpus.readers.table_file import WouldLose

Place = tuple[int, int]  # a row and a column, counted from 1
Element = Any
_MOST_CHARACTERS = 32_767  # in a cell, for Excel
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_copy(source: Path, sheet_part: str, texts: dict[Place, str], output: BinaryIO) -> bool:
    """Tells whether the workbook has formulas."""
    with zipfile.ZipFile(source) as archive:
        try:
            edited, has_formulas = _edited_parts(archive, sheet_part, texts)
            with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as copy:
                for name in archive.namelist():
                    copy.writestr(name, edited.get(name) or archive.read(name))
        except (etree.XMLSyntaxError, zipfile.BadZipFile, KeyError) as error:
            raise InputError(f"A part of {source} is damaged.", detail(error)) from error
    return has_formulas


def _edited_parts(
    archive: zipfile.ZipFile, sheet_part: str, texts: dict[Place, str]
) -> tuple[dict[str, bytes], bool]:
    parts = {name: _parsed(archive, name) for name in _parts_of_type(archive, SHARED_STRINGS)}
    shared = [item for table in parts.values() for item in table.iterchildren(_tag("si"))]
    sheet = parts[sheet_part] = _parsed(archive, sheet_part)
    _check_no_formula_spills(sheet, texts)
    for place, cell in _cells(sheet):
        if place in texts:
            _set_text(cell, texts[place], shared, place)

    in_use: set[int] = set()
    has_formulas = False
    for name in {sheet_part, *_parts_of_type(archive, WORKSHEET_TYPE)}:
        tree = sheet if name == sheet_part else _parsed(archive, name)
        has_formulas |= tree.find(f".//{_tag('f')}") is not None
        values = tree.iterfind(f".//{_tag('c')}[@t='s']/{_tag('v')}")
        in_use.update(int(value.text) for value in values if value.text)
    # The old texts must not stay hidden in the file. Their places do, as cells count by them.
    for index, item in enumerate(shared):
        if index not in in_use:
            item[:] = [etree.Element(_tag("t"))]

    written = {
        name: etree.tostring(tree, xml_declaration=True, encoding="UTF-8", standalone=True)
        for name, tree in parts.items()
    }
    return written, has_formulas


def _tag(name: str) -> str:
    return f"{{{SHEET_MAIN_NS}}}{name}"


def _parsed(archive: zipfile.ZipFile, name: str) -> Element:
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def _parts_of_type(archive: zipfile.ZipFile, content_type: str) -> list[str]:
    entries = _parsed(archive, "[Content_Types].xml")
    names = (
        entry.get("PartName", "").lstrip("/")
        for entry in entries
        if entry.get("ContentType") == content_type
    )
    return [name for name in names if name in archive.namelist()]


def _cells(sheet: Element) -> Iterator[tuple[Place, Element]]:
    """A row or a cell that does not say where it is comes next after the one before."""
    row_number = 0
    for row in sheet.iter(_tag("row")):
        row_number = int(float(row.get("r", row_number + 1)))
        column = 0
        for cell in row.iterchildren(_tag("c")):
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
            yield (row_number, column), cell


def _refusal(place: Place, loss: str) -> WouldLose:
    row, column = place
    return WouldLose(f"The cell {get_column_letter(column)}{row} would lose {loss}.")


def _check_no_formula_spills(sheet: Element, texts: dict[Place, str]) -> None:
    """An array formula stands in one cell, and fills others."""
    columns = {column for _, column in texts}
    for formula in sheet.iterfind(f".//{_tag('f')}[@t='array'][@ref]"):
        left, top, right, bottom = range_boundaries(formula.get("ref"))
        for column in columns.intersection(range(left, right + 1)):
            for row in range(top, bottom + 1):
                if (row, column) in texts:
                    raise _refusal((row, column), "its formula")


def _set_text(cell: Element, text: str, shared: list[Element], place: Place) -> None:
    if cell.find(_tag("f")) is not None:
        raise _refusal(place, "its formula")
    if len(text) > _MOST_CHARACTERS:
        raise _refusal(place, f"its end, as Excel keeps {_MOST_CHARACTERS:,} characters")
    if cell.get("t") == "s":
        old = shared[int(cell.findtext(_tag("v")))]
    else:
        old = cell.find(_tag("is"))
    if old is not None and old.find(_tag("rPh")) is not None:
        raise _refusal(place, "its phonetic guide")
    runs = [] if old is None else old.findall(_tag("r"))

    for child in [*cell.iterchildren(_tag("v"), _tag("is"))]:
        cell.remove(child)
    cell.set("t", "inlineStr")  # which is never run as a formula
    string = etree.Element(_tag("is"))
    cell.insert(0, string)
    if not runs or not text:
        _add_text(string, text)
        return
    old_pieces = [unescape(run.findtext(_tag("t"), "")) for run in runs]
    for run, piece in zip(runs, _cut_like(text, old_pieces), strict=True):
        if piece:
            new_run = etree.SubElement(string, _tag("r"))
            new_run.extend(map(deepcopy, run.iterchildren(_tag("rPr"))))
            _add_text(new_run, piece)


def _add_text(parent: Element, text: str) -> None:
    element = etree.SubElement(parent, _tag("t"), {f"{{{XML_NS}}}space": "preserve"})
    element.text = _NEEDS_ESCAPE.sub(lambda sign: f"_x{ord(sign[0]):04X}_", text)


def _cut_like(text: str, old_pieces: list[str]) -> list[str]:
    """Each run of a cell has its own font. Aligning the letters shows where they now end."""
    new_places = []  # of each old letter
    for step in Levenshtein.opcodes("".join(old_pieces), text):
        for offset in range(step.src_end - step.src_start):
            new_places.append(min(step.dest_start + offset, step.dest_end))
    new_places.append(len(text))
    cuts = [new_places[end] for end in accumulate(map(len, old_pieces[:-1]))]
    return [text[start:stop] for start, stop in pairwise([0, *cuts, len(text)])]
