"""What release 0.2.0 saved opens whole. The study's reports have format 2."""

import json
from hashlib import sha256

import pytest
from conftest import ROOT
from test_report import part_of

from normeval_hf import Normalizer, Report, Study
from normeval_hf.core import records
from normeval_hf.normalizers.tools import bangla_light

SAVED = ROOT / "tests" / "saved"


@pytest.fixture(scope="module")
def study():
    return Study.load(SAVED / "study-format-1.json")


def test_nothing_of_a_study_is_lost(study):
    saved = json.loads((SAVED / "study-format-1.json").read_text("utf-8"))
    assert [report["format"] for report in saved["reports"].values()] == [2, 2, 2]
    for name, old in saved["reports"].items():
        new = study.reports[name].to_dict()
        assert part_of(new, old) == old | {"format": 3}
        assert new["results"] == old["results"]
        assert Report.from_dict(new).to_dict() == new
    for format in ("table", "html", "markdown", "latex", "csv"):
        assert "porter" in study.render(format)


def test_the_signature_becomes_records(study, tmp_path):
    embedding, training = study.reports["labelled"].summary.methods.records
    assert (embedding.encoder.name, embedding.sampling.drawn) == ("Letters", 20)
    assert [classifier.built_in for classifier in training.classifiers] == ["svm", "nb"]
    assert training.folds == records.Folds(2, 2, ("near-duplicates",), "wilcoxon")
    assert study.reports["labelled"].summary.methods.learners == ["porter+repair"]
    (prediction,) = study.reports["frozen"].summary.methods.records
    assert (prediction.tested_rows, prediction.sampling.drawn) == (12, None)
    for report in study.reports.values():
        for record in report.summary.methods.records:
            settings = [f"{key}:{value}|" for key, value in record.settings().items() if value]
            assert [setting for setting in settings if setting not in report.signature] == []
    study.save_paper(tmp_path)
    assert "on embeddings from Letters" in (tmp_path / "methods.tex").read_text()


def test_a_report_of_format_1_gets_its_methods(tmp_path):
    Report.load(SAVED / "report-format-1.json").save_paper(tmp_path)
    assert "a linear SVM and complement naive Bayes" in (tmp_path / "methods.tex").read_text()


def test_a_report_from_before_the_leak_was_mended_says_so():
    saved = json.loads((SAVED / "study-format-1.json").read_text("utf-8"))["reports"]["frozen"]
    name = next(iter(saved["results"]))
    head = saved["signature"].partition("|tools:")[0]
    with_repair = saved | {"signature": f"{head}|tools:{name}=porter+repair"}
    assert Report.from_dict(with_repair).notices == saved["notices"]  # a test set had no leak
    cross_fitted = with_repair | {"corpus": saved["corpus"] | {"test_rows": 0}}
    *kept, added = Report.from_dict(cross_fitted).notices
    assert kept == saved["notices"]
    assert f"{name} could learn from" in added


def test_the_version_of_bangla_light_follows_its_rules():
    """If a change moves any stem, raise `_RULES_VERSION`. Then put the new digest here."""
    files = sorted((ROOT / "normeval_hf" / "languages").glob("bangla*.py"))
    digest = sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()
    assert (bangla_light.STEP.version, digest[:8]) == ("0.3.0", "e02e80ca")


@pytest.mark.filterwarnings("ignore:.*has changed since it was saved")
def test_a_saved_normalizer_keeps_what_it_learned():
    normalizer = Normalizer.load(SAVED / "normalizer-format-1.json")
    assert normalizer.transform(["The university follows universal laws"]) == [
        "The university follow univers law"
    ]
