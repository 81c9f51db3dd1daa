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
WATCH_TOASTS = """let leaving = false;
addEventListener("beforeunload", () => { leaving = true; });  // which cuts the connection
new MutationObserver(() => {
    if (leaving) return;
    for (const toast of document.querySelectorAll(".toast-body.error")) sawToast(toast.innerText);
}).observe(document, {childList: true, subtree: true});"""
PHONE = {"width": 390, "height": 700}


@pytest.fixture(scope="module")
def browser():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    chromium = next(filter(None, found), None) or absent("Chromium is not on PATH")
    expect.set_options(timeout=25_000)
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
def blank_page(browser, capfd, caplog):
    """The test fails if the page ever shows an error toast, or the server logs a traceback."""
    page = browser.new_page()
    toasts = []
    page.expose_function("sawToast", lambda text: toasts.append(text))
    page.add_init_script(WATCH_TOASTS)
    yield page
    page.close()
    assert toasts == []
    assert "Traceback" not in "".join(capfd.readouterr())
    assert [record.message for record in caplog.get_records("call") if record.exc_info] == []


@pytest.fixture
def page(blank_page, space, brake):
    blank_page.goto(space.local_url)
    expect(blank_page.locator("#try-result")).to_contain_text("bangla-light on this text")
    return blank_page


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
    pick(page, "Header row", "no header")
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
    expect(page.locator("a[download='my-reviews-report.html']")).to_be_visible()
    pick(page, "Normalizer to take", "stopwords+snowball+repair")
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


@pytest.mark.parametrize("example", ["Bangla example", "English example"])
@pytest.mark.parametrize("screen", [PHONE, {"width": 1280, "height": 720}], ids=["phone", "laptop"])
def test_a_click_on_an_example_ends_with_a_decision_on_screen(page, screen, example):
    page.set_viewport_size(screen)
    page.get_by_role("tab", name="Compare").click()
    button(page, example).click()
    answer = page.locator("#compare-result h1")
    expect(answer).to_have_text(re.compile("^(Use|Leave) "))
    expect(answer).to_be_in_viewport(ratio=1)
    assert answer.bounding_box()["y"] < page.locator("#report-files").bounding_box()["y"]
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
    assert {"macro-F1", "control", "gate"} <= set(page.locator("dt").all_inner_texts())
    expect(page.locator("#compare-result")).to_contain_text("ANLD is at most 0.2.")


def test_language_and_corpus_change_by_mouse(page):
    for language, tool in (("English", "porter"), ("Bangla", "bangla-light")):
        pick(page, "Language", language)
        expect(box(page, "Normalizer")).to_have_value(tool)
    page.get_by_role("tab", name="Compare").click()
    for label, choice, tool in (
        ("Corpus", "banking77", "snowball"),
        ("Corpus", "bangla_sentiment", "bangla-light"),
        ("Corpus", "sample", "bangla-light"),
        ("Language", "English", "snowball"),
    ):
        pick(page, label, choice)
        expect(box(page, tool)).to_be_checked()
        page.wait_for_timeout(500)


def english_upload(page, path, rows=None):
    if rows:
        path.write_text(delimited(rows))
    upload(page, path)
    pick(page, "Language", "English")
    expect(box(page, "snowball")).to_be_checked()
    for name in (
        page.get_by_role("checkbox", checked=True).locator("visible=true").element_handles()
    ):
        name.uncheck()
    box(page, "porter").check()


def test_the_run_reads_a_file_without_a_header_as_its_preview(page, tmp_path, sample):
    rows = [(text, row % 3) for row, text in enumerate(sample[0][:60])]
    english_upload(page, tmp_path / "a.csv", [rows[2], *rows[3:], ("", 1)])
    expect(page.locator("#preview")).to_contain_text("a.csv: 59 rows")
    expect(page.locator("#preview")).to_contain_text("1 row without text will be left out")
    pick(page, "Kind of label", "numbers")
    button(page, "Compare").click()
    expect(page.locator("#compare-result")).to_contain_text("58 rows")
    expect(page.locator("#compare-result")).to_contain_text("Regression: R²")


def test_the_preview_has_the_chosen_header_and_columns(page, tmp_path, sample):
    names = [*(f"c{number}" for number in range(10)), "text", "long", "asks"]
    rows = [[*"x" * 10, text, int(len(text) > 50), int("?" in text)] for text in sample[0][:60]]
    english_upload(page, tmp_path / "a.csv", [["Exported today"], names, *rows])
    expect(page.locator("#preview thead")).to_contain_text("text (text)")
    pick(page, "Header row", "row 3")
    expect(page.locator("#preview")).to_contain_text("a.csv: 59 rows")
    pick(page, "Header row", "row 2")
    expect(page.locator("#preview")).to_contain_text("a.csv: 60 rows")
    box(page, "Or 0/1 label columns").click()
    for name in ("long", "asks"):
        page.get_by_role("option", name=name, exact=True).click()
    page.keyboard.press("Escape")
    expect(page.locator("#preview thead")).to_contain_text("asks (label)")
    button(page, "Compare").click()
    expect(page.locator("#compare-result")).to_contain_text("2 labels (multi-label)")


def test_a_workbook_opens_on_the_sheet_with_its_table(page, tmp_path):
    rows = [("Kalam", "Dhoron"), *[("ছেলেরা বই পড়ে।", "ক")] * 5]
    upload(page, save_book(tmp_path / "a.xlsx", Notes=[("Collected in March",)], Data=rows))
    expect(box(page, "Sheet")).to_have_value("Data")


def test_try_it_lists_every_change_and_takes_an_empty_last_line(page):
    pick(page, "Language", "English")
    expect(box(page, "Normalizer")).to_have_value("porter")
    pick(page, "Normalizer", "your own output")
    page.locator("textarea").first.fill("not good\nnot bad\nnot cheap\nthe")
    page.get_by_label("Your normalizer's output").fill("not good\nbad\nnot cheap\n")
    button(page, "Normalize and score").click()
    expect(page.locator("#try-result")).to_contain_text("2 of 5 distinct words changed")
    expect(page.locator("#try-result .ne-chips")).to_contain_text("not → erased")


def test_what_no_longer_applies_goes(page, brake):
    status, text = page.locator("#try-status"), page.locator("textarea").first
    brake.hold(button(page, "Normalize and score"))
    button(page, "Stop").click()
    expect(status).to_contain_text("Stopped")
    text.fill("")
    expect(status).not_to_contain_text("Stopped")
    button(page, "Normalize and score").click()
    expect(status).to_contain_text("Type some text")
    text.fill("বই")
    expect(status).not_to_contain_text("Type some text")

    page.get_by_role("tab", name="Compare").click()
    button(page, "English example").click()
    pick(page, "Normalizer to take", "simplemma")
    button(page, "Get it, and your file normalized").click()
    taken = page.locator("a[download$='.normalizer.json']")
    expect(taken).to_be_visible()
    expect(page.locator("#take-status")).to_contain_text("the corpus is not an upload")
    pick(page, "Normalizer to take", "truncate:4")
    expect(taken).to_be_hidden()


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.json", "a.conllu"])
def test_a_broken_file_gets_no_raw_exception(page, tmp_path, name):
    (tmp_path / name).write_text("PAR1 {not what its name says")
    upload(page, tmp_path / name)
    problem = page.locator("#preview .problem")
    expect(problem).to_contain_text(name)
    assert not re.search("Error|Exception|BadZip|Arrow", problem.inner_text())


def test_typed_text_survives_a_short_network_cut(browser, space, brake):
    page = browser.new_page()
    page.goto(space.local_url)
    expect(page.locator("#try-result")).to_contain_text("bangla-light on this text")
    text = page.locator("textarea").first
    text.fill("গাছগুলো")
    page.context.set_offline(True)
    button(page, "Normalize and score").click()
    page.wait_for_timeout(3000)
    page.context.set_offline(False)
    page.wait_for_timeout(5000)
    expect(text).to_have_value("গাছগুলো", timeout=1000)
    button(page, "Normalize and score").click()
    expect(page.locator("#try-result .ne-chips")).to_contain_text("গাছগুলো")
    page.close()


def test_a_widget_takes_an_empty_last_line_and_shows_its_warnings(blank_page):
    blocks = widget.build(ROOT / "metrics/retrieval/retrieval.py")
    serving.launch(blocks, prevent_thread_lock=True, quiet=True)
    try:
        blank_page.goto(blocks.local_url)
        blank_page.locator("textarea").nth(1).fill("cat\na cat\nprice\n")
        button(blank_page, "Compute").click()
        expect(blank_page.locator("#notices")).to_contain_text("too few to trust")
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
