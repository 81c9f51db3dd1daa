"""The Space and the HTML report, as a visitor meets them."""

import re
import shutil
import threading
import time
from itertools import combinations

import pytest
from conftest import ROOT, Trigrams, absent
from playwright.sync_api import expect, sync_playwright
from test_files import delimited, save_book

import normeval_hf
from normeval_hf.core.progress import Step
from normeval_hf.spaces_app import comparing, serving, try_tab, widget

STALE = re.compile("stale")
PHONE = {"width": 390, "height": 700}


@pytest.fixture(scope="module")
def browser():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    chromium = next(filter(None, found), None) or absent("Chromium is not on PATH")
    expect.set_options(timeout=60_000)
    # Nothing but the loopback address resolves, so the page is also shown to work offline.
    offline = [
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=offline)


class Brake:
    """Holds each comparison while it is on. It also spares the tests the encoder."""

    def __init__(self):
        self.on, self.running = False, threading.Semaphore(0)

    def compare(self, *arguments, progress=None, **options):
        if self.on:
            self.on = False
            self.running.release()
            for _ in range(2000):
                progress(Step("loading the encoder", 1, 2, None))
                time.sleep(0.05)
        return normeval_hf.compare(*arguments, progress=progress, encoder=Trigrams(), **options)

    def hold(self, button):
        self.on = True
        button.click()
        assert self.running.acquire(timeout=60)


@pytest.fixture
def brake(monkeypatch):
    brake = Brake()
    for module in (comparing, try_tab):
        monkeypatch.setattr(module, "compare", brake.compare)
    return brake


@pytest.fixture
def page(browser, space, brake):
    page = browser.new_page()
    page.goto(space.local_url)
    expect(page.locator("#try-result")).to_contain_text("bangla-light on this text")
    yield page
    page.close()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).locator("visible=true")


def box(page, label):
    return page.get_by_label(label, exact=True).locator("visible=true")


def pick(page, label, option):
    box(page, label).click()
    page.get_by_role("option", name=option, exact=True).click()


def upload(page, path):
    page.get_by_role("tab", name="Compare").click()
    page.locator("input[type=file]").first.set_input_files(path)
    expect(box(page, "Corpus")).to_have_value("your upload")


def test_the_last_request_wins_and_an_old_result_dims(page, brake):
    page.get_by_role("tab", name="Compare").click()
    brake.hold(button(page, "Compare"))
    expect(page.locator("#compare-status")).to_contain_text("loading the encoder")
    pick(page, "Language", "English")
    expect(box(page, "snowball")).to_be_checked()
    button(page, "Compare").click()
    expect(page.locator("#compare-result")).to_contain_text("sample (en)")
    expect(page.locator("#compare-pane")).not_to_have_class(STALE)
    box(page, "Learning curve").check()
    expect(page.locator("#compare-pane")).to_have_class(STALE)
    box(page, "Learning curve").uncheck()
    expect(page.locator("#compare-pane")).not_to_have_class(STALE)


def test_in_try_it_too(page, brake):
    brake.hold(button(page, "Normalize and score"))
    button(page, "English example").click()
    expect(page.locator("#try-result")).to_contain_text("porter on this text (en)")
    expect(page.locator("#try-result .ne-chips")).to_contain_text("university → univers")
    expect(page.locator("#try-pane")).not_to_have_class(STALE)


@pytest.mark.parametrize("how", ["stop", "reload"])
def test_an_abandoned_run_frees_the_queue(page, brake, browser, space, how):
    brake.hold(button(page, "Normalize and score"))
    if how == "stop":
        button(page, "Stop").click()
        expect(page.locator("#try-status")).to_contain_text("Stopped")
        page = browser.new_page()
    page.goto(space.local_url)
    expect(page.locator("#try-result")).to_contain_text("bangla-light on this text")


def test_try_it_scores_what_was_chosen_or_says_why_not(page):
    def fails(cause):
        button(page, "Normalize and score").click()
        expect(page.locator("#try-status")).to_contain_text(cause)
        expect(page.locator("#try-pane")).to_have_class(STALE)

    text, own = page.locator("textarea").first, page.get_by_label("Your normalizer's output")
    text.fill("The cats nap\nDogs run")
    fails("Latin script")
    pick(page, "Language", "English")
    expect(box(page, "Normalizer")).to_have_value("porter")
    pick(page, "Normalizer", "your own output")
    own.fill("the cat nap dog run")
    fails("2 lines and the output has 1")
    own.fill("the cat nap\n")
    text.fill("a " * 2600)
    fails("limit of 5,000 characters")
    text.fill("go nap")
    pick(page, "Normalizer", "porter")
    expect(own).to_be_hidden()
    button(page, "Normalize and score").click()
    expect(page.locator("#try-result .ne-notices")).to_contain_text("porter changes no word")
    expect(page.locator("#try-result .ne-glossary")).to_contain_text("Compression ratio")
    assert "cats nap" not in page.evaluate(
        "JSON.stringify([{...localStorage}, {...sessionStorage}])"
    )
    assert text.evaluate("box => getComputedStyle(box).unicodeBidi") == "plaintext"


def test_passing_through_a_control_changes_nothing(page, tmp_path):
    rows = [("Review", "Stemmed", "label"), *[("ছেলেরা বই পড়ে", "ছেলে বই পড়", "ক")] * 3]
    upload(page, save_book(tmp_path / "two.xlsx", March=rows, April=rows))
    expect(box(page, "Label column")).to_have_value("label")
    box(page, "truncate:3").check()
    pick(page, "Text column", "Stemmed")
    pick(page, "Label column", "(none)")
    for label in ("Corpus", "Language", "Sheet"):
        box(page, label).click()
        page.keyboard.press("Tab")
        page.wait_for_timeout(400)
    button(page, "Compare").click()
    expect(page.locator("#compare-result")).to_contain_text("Columns: text = Stemmed.")
    expect(page.locator("#compare-result")).to_contain_text("truncate:3")
    pick(page, "Corpus", "sample")
    expect(page.locator("#preview")).to_be_hidden()
    button(page, "Compare").click()
    expect(page.locator("#compare-result")).to_contain_text("sample (bn)")


def test_an_upload_has_a_preview_and_errors_stay_in_the_pages_words(page, tmp_path):
    (tmp_path / "a.csv").write_text("left,right\nএক দুই,<img src=x> চার\nপাঁচ ছয়,সাত আট\n", "utf-8")
    upload(page, tmp_path / "a.csv")
    expect(page.locator("#preview")).to_contain_text("a.csv: 2 rows")
    button(page, "Compare").click()
    expect(page.locator("#compare-status")).to_contain_text("Choose with the Text column box")
    box(page, "Data").check()
    expect(page.locator("#preview")).to_contain_text("a.csv: 3 rows")
    assert page.locator("#preview img").count() == 0


def test_the_preview_asks_for_the_encoding_and_keeps_the_label(page, tmp_path):
    rows = "left,right,Label\nthe caf\xe9s,red cats,a\nblue dogs,old mice,b\n"
    (tmp_path / "a.csv").write_bytes(rows.encode("cp1252"))
    upload(page, tmp_path / "a.csv")
    expect(page.locator("#preview")).to_contain_text("the Encoding box")
    pick(page, "Encoding", "Windows-1252 (Western)")
    expect(page.locator("#preview")).to_contain_text("the cafés")
    expect(page.locator("#preview")).to_contain_text("Which column is the text?")
    expect(box(page, "Label column")).to_have_value("Label")


def test_a_pipeline_is_compared_and_taken_home(page, tmp_path, sample):
    (tmp_path / "my reviews.csv").write_text(
        delimited([("text", "label"), *zip(sample[0], sample[2], strict=True)])
    )
    upload(page, tmp_path / "my reviews.csv")
    pick(page, "Language", "English")
    expect(box(page, "snowball")).to_be_checked()
    for name in (
        page.get_by_role("checkbox", checked=True).locator("visible=true").element_handles()
    ):
        name.uncheck()
    box(page, "And a pipeline of your own").click()
    for step in ("stopwords", "snowball", "repair"):
        page.get_by_role("option", name=step, exact=True).click()
    page.keyboard.press("Escape")
    box(page, "Learning curve").check()
    button(page, "Compare").click()
    expect(page.locator("#compare-result")).to_contain_text("MPD as the training set grows")
    files, result = (
        page.locator(one).bounding_box() for one in ("#report-files", "#compare-result")
    )
    assert files["y"] < result["y"]
    expect(page.locator("a[download='my-reviews-report.html']")).to_be_visible()
    button(page, "Get it, and your file normalized").click()
    for name in ("normalizer.json", "csv"):
        with page.expect_download() as download:
            page.locator(f"a[download='my-reviews-stopwords-snowball-repair.{name}']").click()
        download.value.save_as(tmp_path / f"got.{name}")
    expected = normeval_hf.Normalizer.load(tmp_path / "got.normalizer.json").transform(sample[0])
    assert (tmp_path / "got.csv").read_text() == delimited(
        [("text", "label"), *zip(expected, sample[2], strict=True)]
    )
    assert expected != sample[0]


def test_on_a_phone_a_tap_shows_its_result(page):
    page.set_viewport_size(PHONE)
    page.get_by_role("tab", name="Compare").click()
    expect(page.get_by_text("model-written")).to_be_visible()
    button(page, "English example").click()
    expect(page.locator("#compare-status")).to_be_in_viewport()
    expect(page.locator("#compare-result h1")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_widget_shows_its_warnings(browser):
    blocks = widget.build(ROOT / "metrics/retrieval/retrieval.py")
    serving.launch(blocks, prevent_thread_lock=True, quiet=True)
    try:
        page = browser.new_page()
        page.goto(blocks.local_url)
        button(page, "Compute").click()
        expect(page.locator("#notices")).to_contain_text("too few to trust")
    finally:
        blocks.close()


BOXES = """selector => [...document.querySelectorAll(selector)].map(one => {
    const {left, right, top, bottom} = one.getBoundingClientRect();
    return {left, right, top, bottom, text: one.textContent};
})"""


def overlap(a, b):
    across, down = (
        min(a[j], b[j]) - max(a[i], b[i]) for i, j in (("left", "right"), ("top", "bottom"))
    )
    return across > 1.5 and down > 1.5


@pytest.mark.parametrize("width", [390, 1280])
def test_the_report_can_be_read(browser, sample, tmp_path, width):
    long = "python:experiments/stemmers/2026/final/stemmer.py:stem_"
    tools = {f"{long}a": "porter", f"{long}b": "snowball", "শ্রেষ্ঠ স্টেমারের " * 4: "porter+lower"}
    how = {"labels": sample[2], "language": "en", "encoder": Trigrams(), "repeats": 1}
    normeval_hf.compare(sample[0], tools, ablate=True, curve=True, **how).save(tmp_path / "r.html")
    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    assert len(requests) == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert all(one["right"] <= width for one in page.evaluate(BOXES, ".ne-tag"))
    labels, marks = (
        page.evaluate(BOXES, f"figure svg {kind}") for kind in ("text", ":is(path, circle, line)")
    )
    assert not any(overlap(label, mark) for label in labels for mark in marks)
    assert not any(overlap(*two) for two in combinations(labels, 2))
    assert all(
        0 <= one["left"] < one["right"] <= width and one["bottom"] - one["top"] > 11
        for one in labels
    )
    assert all(name in "".join(one["text"] for one in labels) for name in tools)
    assert not any(
        re.match("[\u09be-\u09cd]", one["text"]) or one["text"].endswith("\u09cd") for one in labels
    )
    terms = set(page.locator("dt").all_inner_texts())
    assert terms >= {"CR", "IRS", "SES", "AES", "JSD", "MPD", "ANLD", "gate", "verdict"}


def test_right_to_left_text_has_its_direction_in_markdown():
    report = normeval_hf.compare(["الكتاب والكتاب"], "snowball", language="ar", metrics="anld")
    assert '<span dir="rtl">' in report.render("markdown")
