"""The checks of `make test` can fail."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, absent

SOURCE = ("normeval_hf", "metrics", "dataset_scripts", "spaces_app")
PLANTED = {
    "Imports go one way": ("normeval_hf/text/words.py", "normeval_hf.corpus.corpus"),
    "No import circle": ("normeval_hf/scoring/pair.py", "normeval_hf.scoring.metric"),
    "Formulas and corpora": ("metrics/cr/score.py", "evaluate"),
    "Formulas and": ("dataset_scripts/bist/builder.py", "normeval_hf.report.report"),
    "Renderers only draw": ("normeval_hf/report/render/html.py", "normeval_hf.scoring.pair"),
    "The package finds": ("normeval_hf/core/errors.py", "metrics.cr.score"),
}


@pytest.mark.parametrize("contract", PLANTED)
def test_a_forbidden_import_breaks_its_contract(tmp_path, contract):
    linter = Path(sys.executable).with_name("lint-imports")
    if not linter.exists():
        absent("import-linter is not installed")
    for folder in SOURCE:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pyc*"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    file, module = PLANTED[contract]
    with (tmp_path / file).open("a") as source:
        source.write(f"import {module}\n")
    done = subprocess.run([linter, "--no-cache"], cwd=tmp_path, capture_output=True, text=True)
    assert [line for line in done.stdout.splitlines() if contract in line and "BROKEN" in line]


def test_every_metric_and_corpus_is_a_package_that_the_checks_can_see():
    files = [*ROOT.glob("metrics/*/*.py"), *ROOT.glob("dataset_scripts/*/*.py")]
    assert files
    assert [file for file in files if not file.with_name("__init__.py").exists()] == []
