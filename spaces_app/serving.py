"""What a public page needs whatever it shows: limits, plain errors and no analytics."""

import functools
import html
import logging
from collections.abc import Callable
from typing import Any

import gradio as gr

from normeval_hf.core.errors import InputError
from normeval_hf.core.messages import worded
from normeval_hf.report.report import Report

MAX_UPLOAD_MB = 20
MAX_UNPACKED_MB = 200
MAX_ROWS = 50_000
MAX_ROW_CHARACTERS = 20_000
MAX_TYPED_CHARACTERS = 5_000
MODEL_ROWS = 3_000  # IRS and MPD use a sample of this size
MODEL_CHARACTERS = 600_000  # or a smaller one, if the rows are long
MAX_CLASSES = 200
MAX_STEPS = 5
MAX_READY_COLUMNS = 5
MAX_QUEUE = 20
KEPT_SECONDS = 3600

_FONTS = ["system-ui", "Noto Sans", "Noto Sans Bengali", "sans-serif"]  # none is fetched
_CSS = """
.gradio-container { max-width: 1280px !important; margin: auto; width: 100%; }
textarea { text-align: start !important; unicode-bidi: plaintext; }
#report-files tbody { display: flex; flex-wrap: wrap; }
#report-files tr { flex: 1 0 50%; width: auto; }
.stale { filter: grayscale(1); opacity: .35; }
.problem, .remark { background: #808a9b26; border-radius: 8px; margin: 0; padding: 10px 14px; }
.problem { background: rgba(224, 82, 92, .16); }
@media (max-width: 640px) { .gradio-container .main { padding: 10px !important; } }
"""
# The page's name for an option, with the value that a message suggests for it.
_CONTROLS: dict[tuple[str, object], str] = {
    ("text_column", None): "the Text column box",
    ("label_column", None): "the Label column box",
    ("label_column", False): "“(none)” in the Label column box",
    ("label_column", "a,b,c"): "the box for 0/1 label columns",
    ("sheet", None): "the Sheet box",
    ("encoding", "cp1252"): "the Encoding box",
    ("header", True): "the Header row box",
    ("header", False): "“no header” in the Header row box",
    ("task", "classes"): "“classes” in the Kind of label box",
    ("task", "multi-label"): "“several labels” in the Kind of label box",
    ("task", "numbers"): "“numbers” in the Kind of label box",
    ("ablate", None): "“Each step's share”",
    ("curve", None): "“Learning curve”",
    ("curve", True): "“Learning curve”",
}


def blocks(title: str) -> gr.Blocks:
    return gr.Blocks(title=title, analytics_enabled=False, delete_cache=(600, KEPT_SECONDS))


def launch(page: gr.Blocks, **where: Any) -> None:
    theme = gr.themes.Default(
        primary_hue="blue", font=_FONTS, font_mono=["ui-monospace", "monospace"]
    )
    try:
        page.queue(max_size=MAX_QUEUE).launch(
            theme=theme,
            css=_CSS,
            max_file_size=f"{MAX_UPLOAD_MB}mb",
            enable_monitoring=False,
            footer_links=[],
            run_history=False,  # which would keep a visitor's text in the browser
            ssr_mode=False,
            **where,
        )
    except (OSError, OverflowError) as error:
        raise InputError("The app could not open its port. Choose another with --port.") from error


def _control(option: str, value: object) -> str | None:
    return _CONTROLS.get((option, value))


def page_words(message: str) -> str:
    return worded(message, _control)


def in_plain_words(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def guarded(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except InputError as error:
            raise InputError(page_words(error.message)) from None
        except Exception:
            logging.getLogger(__name__).exception("A request failed")
            raise InputError("Something went wrong on the server.") from None

    return guarded


def plain_errors(handler: Callable[..., Any]) -> Callable[..., Any]:
    """Gradio shows an error as HTML, so the message is escaped."""

    @functools.wraps(handler)
    def guarded(*arguments: Any) -> Any:
        try:
            return in_plain_words(handler)(*arguments)
        except InputError as error:
            raise gr.Error(html.escape(str(error)), duration=None, print_exception=False) from None

    return guarded


def reworded(report: Report) -> Report:
    return report.worded(_control)


def check_typed(*texts: str) -> None:
    if any(len(text) > MAX_TYPED_CHARACTERS for text in texts):
        raise InputError(
            f"The text is over this page's limit of {MAX_TYPED_CHARACTERS:,} characters."
        )
