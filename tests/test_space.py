from concurrent.futures import ThreadPoolExecutor

import httpx
import pandas as pd
import pytest
from conftest import ROOT
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

import normeval_hf
from normeval_hf.corpus.reading import Reading
from normeval_hf.spaces_app import comparing, offer, serving


@pytest.fixture(scope="module")
def client(space):
    return Client(space.local_url, verbose=False)


def compare(client, upload=None, **given):
    settings = {"language": "en", "normalizers": ["porter"], "metrics": ["cr", "anld"]} | given
    return client.predict(upload=upload and handle_file(upload), api_name="/compare", **settings)


def test_try_it(client):
    page = client.predict("The <b>cats</b> don't nap", "en", "simplemma", "", api_name="/try")
    assert "<del>cats</del>" in page
    assert "&lt;b&gt;" in page
    assert "Negation is lost" in page
    pasted = client.predict("The cats", "en", "porter", "the feline", api_name="/try")
    assert "<ins>feline</ins>" in pasted


def test_compare_gives_the_librarys_report(client):
    page, files = compare(client)
    saved = normeval_hf.Report.load(next(file for file in files["value"] if file.endswith(".json")))
    direct = normeval_hf.compare("sample", ["porter"], language="en", metrics="cr,anld")
    assert saved.results == direct.results
    assert page == saved.render("html", page=False)


def test_visitors_get_only_their_own_data(space, tmp_path):
    def visit(word):
        (tmp_path / word).mkdir()
        (tmp_path / word / "same.csv").write_text(f"text,mine\n{word}s nap,{word} nap\n")
        visitor = Client(space.local_url, verbose=False)
        page, _ = compare(visitor, tmp_path / word / "same.csv", ready_columns=["mine"])
        return page

    words = ["zebra", "yak", "wombat"]
    with ThreadPoolExecutor(3) as pool:
        for word, page in zip(words, pool.map(visit, words), strict=True):
            assert [other for other in words if other in page] == [word]


@pytest.mark.parametrize(
    "spec", ["python:os.getcwd", "file:README.md", "table:README.md", "hf:some/model"]
)
def test_visitors_reach_no_code_path_or_model(client, spec):
    with pytest.raises(AppError, match=r"not in the list|not offered"):
        compare(client, normalizers=[spec])
    with pytest.raises(AppError, match=r"not in the list|not offered"):
        client.predict("cats", "en", spec, "", api_name="/try")
    with pytest.raises(AppError, match=r"not in the list|not offered"):
        compare(client, corpus=spec.partition(":")[2])


def test_a_server_path_is_neither_read_nor_served(space, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("private words")
    assert httpx.get(f"{space.local_url}gradio_api/file={secret}").status_code == 403
    upload = {"path": str(secret), "meta": {"_type": "gradio.FileData"}}
    call = f"{space.local_url}gradio_api/call/compare"
    event = httpx.post(
        call, json={"data": ["sample", upload, "en", ["porter"], ["cr"], None, None, None, []]}
    ).json()
    answer = httpx.get(f"{call}/{event['event_id']}").text
    assert "error" in answer
    assert "private" not in answer


def test_limits_and_plain_errors(client, space, tmp_path):
    with pytest.raises(AppError, match="5,000 characters"):
        client.predict("a " * 2501, "en", "porter", "", api_name="/try")
    pd.DataFrame({"text": ["a b" * 5000] * 20_000}).to_parquet(tmp_path / "packed.parquet")
    contents = {
        "many.txt": "a\n" * 50_001,
        "long.txt": "a " * 10_001,
        "broken.jsonl": "{",
        "odd.csv": "<i>a,b\nc d,e f\ng h,i j\n",
    }
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    causes = {
        "many.txt": "50,000 rows",
        "long.txt": "20,000 characters",
        "broken.jsonl": "^broken.jsonl, line 1",
        "odd.csv": "&lt;i&gt;a",
        "packed.parquet": "unpacks to over",
    }
    for name, cause in causes.items():
        with pytest.raises(AppError, match=cause):
            compare(client, tmp_path / name)
    assert space.analytics_enabled is False
    assert space.max_file_size == 20 * 2**20
    assert space._queue.max_size == 20
    card = (ROOT / "spaces_app/README.md").read_text()
    assert all(
        f"{value:,}" in card
        for name, value in vars(serving).items()
        if name.startswith(("MAX_", "MODEL_"))
    )


def test_only_corpora_and_languages_that_can_work_are_offered():
    assert [code for _, code in offer.languages("btsd")] == ["bn"]
    assert [code for _, code in offer.languages("banking77")] == ["en"]
    assert ("German", "de") in offer.languages("sib200")


@pytest.mark.parametrize(
    "step", ["keep:README.md", "python:os.getcwd", "README.json", "lower+hf:x"]
)
def test_a_pipeline_has_only_built_in_steps(step, tmp_path):
    with pytest.raises(normeval_hf.InputError, match="not offered"):
        comparing.run(None, "sample", "en", [], ["porter", step], ["cr"], [])
    (tmp_path / "a.csv").write_text("text,out\ncats,cat\n")
    upload = comparing.Upload(str(tmp_path / "a.csv"), Reading(), [f"out+{step}"])
    with pytest.raises(normeval_hf.InputError, match="not offered"):
        comparing.run(None, upload, "en", [], [], ["cr"], [])
