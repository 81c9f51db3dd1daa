import json
import runpy
import shutil
import sys
from base64 import b64decode
from urllib.parse import urlsplit

import datasets
import pytest
import yaml
from conftest import ROOT, Reply, python
from gradio_client import Client

from normeval_hf.core import catalog
from normeval_hf.hf.export import export_repositories
from normeval_hf.spaces_app import serving

LOAD_ALL = f"""
import evaluate
modules = [evaluate.load(f"normeval/{{name}}") for name in {catalog.metric_names()}]
result = modules[1].compute(predictions=["cat"], references=["cats"])
print([module.name for module in modules], result["anld"])
"""
LOADED = f"{catalog.metric_names()} 0.25\n"


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    export_repositories(folder, "normeval", None)
    return folder / "normeval"


def test_register_works_offline_and_refreshes(tmp_path):
    stale = tmp_path / "evaluate_modules/metrics/normeval--anld" / ("0" * 64)
    stale.mkdir(parents=True)
    (stale / "anld.py").write_text("raise RuntimeError('stale')")
    script = (
        "import normeval_hf.cli; assert normeval_hf.cli.main(['hub', 'register']) == 0" + LOAD_ALL
    )
    settings = {"HF_MODULES_CACHE": str(tmp_path), "HF_EVALUATE_OFFLINE": "1"}
    assert python("-c", script, cwd=tmp_path, **settings).stdout.endswith(LOADED)
    assert not stale.exists()


def test_every_exported_module_loads_from_a_hub_with_an_empty_cache(export, serve, tmp_path):
    def respond(request):
        space, _, file = request.path.removeprefix("/spaces/normeval/").partition("/resolve/main/")
        path = export / space / file
        return path.read_bytes() if file and path.is_file() else None

    settings = {
        "HF_ENDPOINT": serve(respond),
        "HF_HOME": str(tmp_path),
        "HF_MODULES_CACHE": str(tmp_path / "modules"),
    }
    assert python("-c", LOAD_ALL, cwd=tmp_path, **settings).stdout == LOADED


def front_matter(card):
    return yaml.safe_load(card.read_text("utf-8").split("---")[1])


def test_cards_and_requirements(export, tmp_path, command):
    head = front_matter(export / "anld/README.md")
    assert head["sdk"] == "static"
    assert "<table>" in (export / "anld" / head["app_file"]).read_text("utf-8")
    source = (export / "anld/requirements.txt").read_text()
    assert source == "git+https://huggingface.co/normeval/normeval-hf\n"
    assert head["tags"] == ["evaluate", "metric"]
    flags = ["--namespace", "my-lab", "--widgets", "--requirement", "git+https://example.org/n"]
    for _ in range(2):  # the second export replaces the first
        status, _, _ = command("hub", "export", tmp_path, *flags)
        assert status == 0
    assert (tmp_path / "my-lab/cr/requirements.txt").read_text() == "git+https://example.org/n\n"
    assert "# From: git+https://example.org/n" in (tmp_path / "my-lab/cr/cr.py").read_text()
    assert '"my-lab/cr"' in (tmp_path / "my-lab/cr/README.md").read_text("utf-8")
    head = front_matter(tmp_path / "my-lab/cr/README.md")
    assert (head["sdk"], head["app_file"]) == ("gradio", "app.py")
    assert head.keys() >= {"title", "sdk_version", "python_version"}
    (tmp_path / "mine/cr").mkdir(parents=True)
    assert "not an earlier export" in command("hub", "export", tmp_path, "--namespace", "mine")[2]
    assert command("hub", "export", tmp_path, "--namespace", "../up")[0] == 2


def test_the_exported_sample_opens(export):
    rows = datasets.load_dataset(str(export / "sample"), "bn", split="train")
    assert (len(rows), rows.features["label"].names) == (459, ["simple", "compound", "complex"])


@pytest.mark.parametrize("name", ["anld", "mpd", "paice", "retrieval"])
def test_an_exported_widget_computes_its_example(export, name):
    page = runpy.run_path(str(export / name / "app.py"))["demo"]
    serving.launch(page, prevent_thread_lock=True, quiet=True)
    try:
        scores, _ = Client(page.local_url, verbose=False).predict(api_name="/compute")
        assert name in scores
    finally:
        page.close()


@pytest.mark.parametrize("source", ["checkout", "export"])
def test_a_wheel_carries_everything(source, export, tmp_path):
    copy = shutil.copytree(
        ROOT if source == "checkout" else export / "normeval-hf",
        tmp_path / "source",
        ignore=shutil.ignore_patterns(".*", "*.egg-info", "build"),
    )
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    python("-m", "pip", "install", *offline, "--target", tmp_path / "site", copy)
    script = f"""
import runpy, normeval_hf
from normeval_hf.core import catalog
assert str(catalog.folder("metrics")).startswith({str(tmp_path / "site")!r})
assert (catalog.folder("metrics") / "cr/README.md").is_file()
report = normeval_hf.compare("sample", ["bangla-light"], language="bn", metrics="cr,anld")
assert "<svg" in report.render("html")
"""
    if source == "export":
        script += f"""
from gradio_client import Client
app = runpy.run_path({str(export / "demo/app.py")!r})
page = app["demo"]
app["serving"].launch(page, prevent_thread_lock=True)
page, files = Client(page.local_url).predict(metrics=["cr"], upload=None, api_name="/compare")
assert "bangla-light" in page
"""
    python("-c", script, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site"))


def test_a_dry_run_uploads_nothing(command, monkeypatch):
    monkeypatch.setattr("normeval_hf.hf.publish.HfApi", lambda: sys.exit("reached the Hub"))
    status, out, _ = command("hub", "publish", "--dry-run")
    assert (status, out.count("Would upload")) == (0, len(catalog.metric_names()) + 2)


def test_a_requirement_of_your_own_is_published_as_it_is(command, monkeypatch):
    requirements = set()

    def upload(repository):
        requirements.update(file.read_text() for file in repository.folder.glob("requirements.txt"))
        return "a" * 40

    monkeypatch.setattr("normeval_hf.hf.publish.get_token", lambda: "made-up")
    monkeypatch.setattr("normeval_hf.hf.publish._upload", upload)
    assert command("hub", "publish", "--requirement", "normeval-hf==0.3.0")[0] == 0
    assert requirements == {"normeval-hf==0.3.0\n"}


@pytest.mark.parametrize(
    ("flags", "paying"), [("", False), ("--widgets --demo", False), ("--widgets --demo", True)]
)
def test_publish_talks_to_a_loopback_hub(serve, tmp_path, flags, paying):
    created = {}
    committed = {}
    cards = {}
    requirements = {}
    unpaid = Reply(b'{"error": "Gradio Spaces need a PRO subscription"}', 402)

    def respond(request):
        path = urlsplit(request.path).path
        if path.endswith("/repos/create"):
            asked = json.loads(request.body)
            if asked.get("sdk") == "gradio" and not paying:
                return unpaid
            created.setdefault(asked["name"], (asked.get("type"), asked.get("sdk")))
            answer = {"url": f"{hub}/spaces/lab/{asked['name']}"}
        elif "/preupload/" in path:
            regular = {"uploadMode": "regular", "shouldIgnore": False}
            answer = {"files": [file | regular for file in json.loads(request.body)["files"]]}
        elif "/commit/" in path:
            files = [json.loads(line)["value"] for line in request.body.splitlines()]
            files = {file.get("path"): file.get("content") for file in files}
            card = b64decode(files["README.md"]).decode()
            if "sdk: gradio" in card and not paying:
                return unpaid
            name = path.split("/")[4]
            committed[name] = files.keys()
            cards[name] = card
            if "requirements.txt" in files:
                requirements[name] = b64decode(files["requirements.txt"]).decode()
            commit = ("a" if name == "normeval-hf" else "0") * 40
            answer = {"commitUrl": f"{hub}/spaces/lab/x/commit/{commit}", "commitOid": commit}
        elif path.startswith("/api/spaces/") and path.count("/") == 4:
            name = path.split("/")[4]
            return json.dumps({"id": name}).encode() if name in created else None
        else:
            answer = [] if "/tree/" in path else {}
        return json.dumps(answer).encode()

    hub = serve(respond)
    refused = bool(flags) and not paying
    done = python(
        *f"-m normeval_hf hub publish --namespace lab {flags}".split(),
        status=int(refused),
        HF_ENDPOINT=hub,
        HF_TOKEN="made-up",
        HF_HOME=str(tmp_path),
        HF_HUB_DISABLE_XET="1",
    )
    assert (created["anld"], created["sample"]) == (("space", "static"), ("dataset", None))
    free = {"normeval-hf", "sample", *catalog.metric_names()}
    assert committed.keys() == (free | {"demo"} if paying else free)
    assert committed["anld"] >= {"anld.py", "index.html", "README.md", "requirements.txt"}
    assert committed["normeval-hf"] >= {"pyproject.toml", "normeval_hf/__init__.py"}
    assert f"sdk: {'gradio' if paying else 'static'}" in cards["anld"]
    pinned = f"git+https://huggingface.co/lab/normeval-hf@{'a' * 40}\n"
    spaces = committed.keys() - {"normeval-hf", "sample"}
    assert requirements == dict.fromkeys(spaces, pinned)
    widgets_and_demo = len(catalog.metric_names()) + 1
    assert done.stderr.count("need a PRO subscription") == (widgets_and_demo if refused else 0)
