"""A visitor's comparison within the Space's limits, and its downloads."""

import re
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import gradio as gr
import pyarrow as pa

from normeval_hf import compare
from normeval_hf.core.errors import InputError
from normeval_hf.core.progress import Watcher
from normeval_hf.corpus.headings import texts_of
from normeval_hf.corpus.labels import as_labels, labels_of
from normeval_hf.corpus.reading import Reading
from normeval_hf.corpus.roles import find_roles
from normeval_hf.normalizers.building import rebuilt
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.recipe import Recipe
from normeval_hf.report.document import SUFFIXES
from normeval_hf.report.report import Report
from normeval_hf.shipping.files import FitsOnlyCsv, apply_to_file

from . import offer, serving
from .uploads import by_its_name, read_upload

EXTRAS = {"Each step's share": "ablate", "Learning curve": "curve"}


@dataclass(frozen=True)
class Upload:
    path: str
    reading: Reading
    ready_columns: list[str]
    task: Any = None


@dataclass(frozen=True)
class Compared:
    files: list[str]
    recipes: dict[str, Recipe]
    stem: str  # of the downloads' names
    upload: Upload | None


def run(
    watch: Watcher | None,
    source: str | Upload,
    language: str,
    normalizers: list[str],
    steps: list[str],
    metrics: list[str],
    extras: list[str],
) -> tuple[Report, Compared]:
    offer.allow(normalizers, offer.normalizers(language), "normalizer")
    offer.allow(steps, offer.steps(language), "step")
    offer.allow(metrics, offer.METRICS, "metric")
    offer.allow(extras, EXTRAS, "extra")
    upload = source if isinstance(source, Upload) else None
    ready = upload.ready_columns if upload else []
    if len(steps) > serving.MAX_STEPS or len(ready) > serving.MAX_READY_COLUMNS:
        raise InputError(
            f"This page takes {serving.MAX_STEPS} steps and {serving.MAX_READY_COLUMNS} "
            "normalized columns."
        )
    settings: dict[str, Any] = {"language": language, "cache": False}
    settings |= dict.fromkeys((EXTRAS[name] for name in extras), True)
    # With every box ticked, metrics that the corpus cannot give are passed over in silence.
    settings["metrics"] = None if set(metrics) == set(offer.METRICS) else metrics
    rows = serving.MODEL_ROWS
    if upload:
        table = read_upload(upload.path, upload.reading).table
        offer.allow(ready, table.column_names, "column")  # or a + would add a step
        rows = _model_rows(table, upload)
        settings |= asdict(upload.reading)
        if upload.reading.label_column is not False:
            settings["task"] = upload.task
    else:
        offer.allow([str(source)], offer.corpora(), "corpus")
        offer.allow([language], (code for _, code in offer.languages(str(source))), "language")
    settings["max_rows"] = rows
    chosen = list(normalizers)
    if steps:
        chosen.append("+".join(steps))
    chosen += [f"column:{column}" for column in ready]
    if not (metrics and chosen):
        raise InputError("Choose at least one normalizer and one metric.")
    corpus = Path(upload.path) if upload else source
    report = serving.reworded(
        compare(corpus, {name: name for name in chosen}, progress=watch, **settings)
    )
    stem = _file_name(Path(upload.path).stem if upload else f"{source}-{language}")
    folder = _folder()
    files = [folder / f"{stem}-report{suffix}" for suffix in SUFFIXES]
    for path in files:
        report.save(path)
    saved = report.details().normalizers
    recipes = {name: recipe for name, recipe in saved.items() if isinstance(recipe, Recipe)}
    return report, Compared(list(map(str, files)), recipes, stem, upload)


def _model_rows(table: pa.Table, upload: Upload) -> int:
    roles = find_roles(table, upload.reading)
    texts, label = texts_of(table, roles.require_text(table)), roles.columns.get("label")
    labels = as_labels(labels_of(table, *roles.label_columns), upload.task) if label else None
    classes = labels.used_by(labels.codes) if labels and labels.task != "numbers" else ()
    if labels and not labels.unfit and len(classes) > serving.MAX_CLASSES:
        raise InputError(
            f"The column {label!r} is over this page's limit of {serving.MAX_CLASSES} classes."
        )
    characters = sum(map(len, texts.to_pylist())) / table.num_rows
    return min(serving.MODEL_ROWS, int(serving.MODEL_CHARACTERS / max(characters, 1)))


def ship(compared: Compared, name: str) -> tuple[list[str], str]:
    """The fitted normalizer with the normalized upload, and why that is missing if it is."""
    if not compared.recipes:
        raise InputError("There is nothing to take: those columns were normalized elsewhere.")
    if not name:
        raise InputError("Choose the normalizer to take.")
    offer.allow([name], compared.recipes, "normalizer")
    recipe, upload = compared.recipes[name], compared.upload
    stem = _folder() / f"{compared.stem}-{_file_name(name)}"
    saved = f"{stem}.normalizer.json"
    recipe.save(saved)
    if upload is None:
        return [saved], "There is no normalized file, because the corpus is not an upload of yours."
    pipeline = Pipeline(name, rebuilt(recipe, False, recipe.options()))
    try:
        return [saved, str(_normalized(upload, pipeline, recipe, stem))], ""
    except InputError as error:
        return [saved], f"There is no normalized file. {serving.page_words(error.message)}"


def _normalized(upload: Upload, pipeline: Pipeline, recipe: Recipe, stem: Path) -> Path:
    """In the upload's format or, where that would lose something, as CSV."""
    source = Path(upload.path)
    target = Path(f"{stem}{source.suffix}")
    with by_its_name(source):
        try:
            apply_to_file(pipeline, recipe.options(), source, target, upload.reading)
        except FitsOnlyCsv:
            target = Path(f"{stem}.csv")
            apply_to_file(pipeline, recipe.options(), source, target, upload.reading)
    return target


def _file_name(text: str) -> str:
    return re.sub(r"[\x00-,./:-@\[-^`{-\x9f]+", "-", text)[:35].strip("-") or "corpus"


def _folder() -> Path:
    """Under a name that cannot be guessed, in the cache that Gradio serves and clears."""
    folder = Path(gr.utils.get_upload_folder(), secrets.token_hex(32))
    folder.mkdir(parents=True)
    return folder
