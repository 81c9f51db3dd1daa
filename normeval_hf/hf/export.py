"""The repositories that the Hub needs, written to a folder."""

import json
import re
import shutil
import tempfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt

from normeval_hf import __version__
from normeval_hf.core import catalog
from normeval_hf.core.errors import InputError
from normeval_hf.corpus.named.loading import builder_class, load_corpus
from normeval_hf.corpus.readers.stored import quiet_datasets
from normeval_hf.hf.register import check_namespace
from normeval_hf.scoring import metric

_HERE = Path(__file__).parent
_SOURCE = "normeval-hf"  # a model repository, which is free and can be cloned
_MARK = ".normeval-hf"  # in each folder that an export wrote, and that the next may replace
_CLUTTER = shutil.ignore_patterns("__pycache__", "*.pyc")
_FRONT_MATTER = re.compile(r"\A---\n(.*?)---\n", re.DOTALL)


@dataclass(frozen=True)
class Repository:
    id: str
    kind: str
    sdk: str | None  # of a Space
    folder: Path

    @property
    def is_paid(self) -> bool:
        """The Hub runs a Gradio Space only on a paid plan."""
        return self.sdk == "gradio"


def source_requirement(namespace: str, commit: str | None = None) -> str:
    """What pip installs to get the published source."""
    address = f"git+https://huggingface.co/{namespace}/{_SOURCE}"
    return f"{address}@{commit}" if commit else address


def export_repositories(
    folder: Path, namespace: str, requirement: str | None, widgets: bool = False
) -> list[Repository]:
    """The package's source comes first: the Spaces install it."""
    check_namespace(namespace)
    requirement = requirement or source_requirement(namespace)
    if not requirement.isprintable():
        raise InputError("requirement must be one line.")
    home = folder / namespace
    repositories = _repositories(home, namespace, widgets)
    for repository in repositories:
        if repository.folder.exists() and not (repository.folder / _MARK).exists():
            raise InputError(
                f"{repository.folder} exists and is not an earlier export. Move it away."
            )
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home) as drafts:
        _source(Path(drafts, _SOURCE), namespace, requirement)
        for name in catalog.metric_names():
            _metric_space(Path(drafts, name), namespace, requirement, widgets)
        _sample(Path(drafts, "sample"))
        _demo(Path(drafts, "demo"), requirement)
        for repository in repositories:
            draft = Path(drafts, repository.folder.name)
            (draft / _MARK).write_text(f"{__version__}\n")
            shutil.copytree(draft, repository.folder, dirs_exist_ok=True)
            _drop_stale(repository.folder, draft)
    return repositories


def _repositories(home: Path, namespace: str, widgets: bool) -> list[Repository]:
    def repository(name: str, kind: str, sdk: str | None = None) -> Repository:
        return Repository(f"{namespace}/{name}", kind, sdk, home / name)

    metric_sdk = "gradio" if widgets else "static"
    return [
        repository(_SOURCE, "model"),
        *(repository(name, "space", metric_sdk) for name in catalog.metric_names()),
        repository("sample", "dataset"),
        repository("demo", "space", "gradio"),
    ]


def _drop_stale(folder: Path, fresh: Path) -> None:
    """Source files of an older version would otherwise be installed with the new ones."""
    for file in (folder / "normeval_hf").rglob("*.py"):
        if not (fresh / file.relative_to(folder)).exists():
            file.unlink()


def _write(path: Path, template: str, **values: object) -> None:
    source = (_HERE / "templates" / f"{template}.jinja").read_text("utf-8")
    text = jinja2.Template(source, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    path.write_text(text.render(values, version=__version__), "utf-8")


def _metric_space(folder: Path, namespace: str, requirement: str, widget: bool) -> None:
    name = folder.name
    source = catalog.folder("metrics") / name
    folder.mkdir()
    script = (source / f"{name}.py").read_text("utf-8")
    # evaluate prints what follows "From:" as the argument of `pip install`.
    hint = requirement.partition(" @ ")[2] or requirement
    script = script.replace("# From: .", f"# From: {hint}")
    script = script.replace(f'"./metrics/{name}"', f'"{namespace}/{name}"')
    (folder / f"{name}.py").write_text(script, "utf-8")
    shutil.copy(source / "score.py", folder)  # for readers; what runs is the package's copy
    card = (source / "README.md").read_text("utf-8")
    card = card.replace(f'"./metrics/{name}"', f'"{namespace}/{name}"')
    runtime = _runtime(widget)
    title = metric.find(name).title
    _write(folder / "README.md", "card.md", title=json.dumps(title), runtime=runtime, card=card)
    page = MarkdownIt().enable("table").render(card)
    _write(folder / "index.html", "index.html", title=title, card=page)
    _write(folder / "app.py", "app.py", name=name)
    (folder / "requirements.txt").write_text(f"{requirement}\n", "utf-8")


def _runtime(widget: bool) -> list[str]:
    """The lines of a card that say how its Space runs. A widget runs as the demo does."""
    if not widget:
        return ["sdk: static", "app_file: index.html", "license: mit"]
    demo_card = (catalog.folder("spaces_app") / "README.md").read_text("utf-8")
    return re.findall(r"^(?:sdk|python_version|app_file|license).*$", demo_card, re.MULTILINE)


def _source(folder: Path, namespace: str, requirement: str) -> None:
    package = folder / "normeval_hf"
    shutil.copytree(_HERE.parent, package, ignore=_CLUTTER)
    for part in ("metrics", "dataset_scripts", "spaces_app"):
        shutil.copytree(catalog.folder(part), package / part, ignore=_CLUTTER, dirs_exist_ok=True)
    needs = [need for need in metadata.requires("normeval-hf") or () if "extra ==" not in need]
    _write(folder / "pyproject.toml", "pyproject.toml", needs=json.dumps(needs))
    _write(folder / "README.md", "source.md", namespace=namespace, requirement=requirement)


def _demo(folder: Path, requirement: str) -> None:
    folder.mkdir()
    for name in ("app.py", "README.md"):
        shutil.copy(catalog.folder("spaces_app") / name, folder)
    (folder / "requirements.txt").write_text(f"{requirement}\n", "utf-8")


def _sample(folder: Path) -> None:
    folder.mkdir()
    languages = builder_class("sample").languages
    for language in languages:
        with quiet_datasets():
            load_corpus("sample", language).to_parquet(folder / f"{language}.parquet")
    configs = [{"config_name": code, "data_files": f"{code}.parquet"} for code in languages]
    card = (catalog.folder("dataset_scripts") / "sample" / "README.md").read_text("utf-8")
    card = _FRONT_MATTER.sub(
        lambda head: f"---\n{head[1]}configs: {json.dumps(configs)}\n---\n", card
    )
    (folder / "README.md").write_text(card, "utf-8")
