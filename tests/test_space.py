import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pandas as pd
import pytest
from conftest import ROOT, absent
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

import normeval_hf
from normeval_hf.spaces_app import app, serving


@pytest.fixture(scope="module")
def space():
    page = app.demo
    serving.launch(page, prevent_thread_lock=True, quiet=True)
    yield page
    page.close()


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
    assert "<ins>feline</ins>" in client.predict(
        "The cats", "en", "porter", "the feline", api_name="/try"
    )


def test_compare_gives_the_librarys_report(client):
    page, files = compare(client)
    saved = normeval_hf.Report.load(next(file for file in files["value"] if file.endswith(".json")))
    assert (
        saved.results
        == normeval_hf.compare("sample", ["porter"], language="en", metrics="cr,anld").results
    )
    assert page == saved.render("html", page=False)


def test_visitors_get_only_their_own_data(space, tmp_path):
    def visit(word):
        (tmp_path / word).mkdir()
        (tmp_path / word / "same.csv").write_text(f"text,mine\n{word}s nap,{word} nap\n")
        return compare(
            Client(space.local_url, verbose=False),
            tmp_path / word / "same.csv",
            ready_columns=["mine"],
        )[0]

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
    assert (space.analytics_enabled, space.max_file_size, space._queue.max_size) == (
        False,
        20 * 2**20,
        20,
    )
    card = (ROOT / "spaces_app/README.md").read_text()
    assert all(
        f"{value:,}" in card
        for name, value in vars(serving).items()
        if name.startswith(("MAX_", "MODEL_"))
    )


def test_in_a_browser(space, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    chromium = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not chromium:
        absent("Chromium is not on PATH")
    (tmp_path / "mine.csv").write_text(
        "Review;Stars\nছেলেরা বইগুলো পড়ে;5\nছেলেটি <img src=x> বই পড়েনি;1\n", "utf-8"
    )
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        # Nothing but the loopback address resolves, so the page is also shown to work offline.
        offline = [
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        page = playwright.chromium.launch(executable_path=chromium, args=offline).new_page()
        page.goto(space.local_url)
        page.get_by_role("button", name="English example").first.click()
        expect(page.locator("#try-result .ne-chips")).to_contain_text("university → univers")
        assert page.locator(".toast-body").count() == 0
        page.get_by_role("tab", name="Compare").click()
        page.locator("input[type=file]").first.set_input_files(tmp_path / "mine.csv")
        expect(page.get_by_label("Text column")).to_have_value("Review")
        page.get_by_role("button", name="Compare", exact=True).click()
        expect(page.locator("#compare-result")).to_contain_text("mine.csv (bn): 2 rows")
        assert page.locator("#compare-result img").count() == 0
        with page.expect_download() as download:
            page.locator("a[download='report.html']").click()
        download.value.save_as(tmp_path / "report.html")

        requests = []
        page = page.context.browser.new_page(viewport={"width": 380, "height": 800})
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        assert [Path(url).name for url in requests] == ["report.html"]
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
