"""Every `>>>` in the README, the docs and the cards runs, and every link leads somewhere."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import evaluate
import pytest
from conftest import ROOT

import normeval_hf
from normeval_hf import Options
from normeval_hf.cli.arguments import parser
from normeval_hf.core import catalog
from normeval_hf.hf.module import Module

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[a-z]*/*/README.md")])
PAGES = [page for page in PAGES if "build" not in page.relative_to(ROOT).parts]


def run_commands(text):
    """Each command after a $ must print what the page shows, where … stands for any lines."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", text, re.MULTILINE):
        done = subprocess.run(
            line, shell=True, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        printed = " ".join((done.stdout + done.stderr).split())
        for part in shown.split("…"):
            assert " ".join(part.split()) in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_page(page, tmp_path, monkeypatch):
    text = page.read_text("utf-8")
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", text):
        linked = (page.parent / target).read_text("utf-8") if target else text
        headings = re.findall("^#+ (.*)", linked.lower(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", name).replace(" ", "-") for name in headings]
    for line in re.findall(
        r"^(?:\$ )?normeval-hf ((?:.*\\\n)*.*)", text.partition("```")[2], re.MULTILINE
    ):
        if re.match("compare|show|list|app|hub|cache", line):
            parser().parse_args(shlex.split(line.replace("\\\n", " "), comments=True))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "metrics").symlink_to(ROOT / "metrics")
    if page.name == "tutorial.md":
        run_commands(text)
    examples = doctest.DocTestParser().get_doctest(
        text.replace("```", ""), {}, page.name, str(page), 0
    )
    assert (
        not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        .run(examples)
        .failed
    )


@pytest.mark.parametrize("name", catalog.metric_names())
def test_a_modules_own_description_runs_and_names_every_output(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    module = normeval_hf.load(name)
    usage = module.inputs_description
    assert " = " in module.description
    returned = set()

    def compute(self, **given):
        result = real_compute(self, **given)
        returned.update(result)
        return result

    real_compute = Module._compute
    monkeypatch.setattr(Module, "_compute", compute)
    examples = doctest.DocTestParser().get_doctest(usage, {"evaluate": evaluate}, name, name, 0)
    assert not doctest.DocTestRunner().run(examples).failed
    outputs = usage.partition("Returns:")[2].partition("Examples:")[0]
    stems = {re.sub("_(low|high|p_value|original|normalized)$", "", key) for key in returned}
    assert name in stems
    assert [stem for stem in stems if stem not in outputs] == []


def test_every_metric_corpus_and_option_is_documented():
    for name in catalog.metric_names():
        card = (ROOT / "metrics" / name / "README.md").read_text("utf-8")
        assert all(
            part in card
            for part in (">>>", "## Inputs", "## Outputs", "## Limitations", "## Citation")
        )
    assert all(
        (ROOT / "dataset_scripts" / name / "README.md").is_file() for name in catalog.corpus_names()
    )
    page = (ROOT / "docs/options.md").read_text("utf-8")
    assert [
        name for name in vars(Options()).keys() - {"script", "named"} if f"`{name}`" not in page
    ] == []
