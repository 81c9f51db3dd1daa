"""What a public page needs whatever it shows: limits, plain errors and no analytics."""

import functools
import html
import logging
from collections.abc import Callable
from typing import Any

import gradio as gr

from normeval_hf.core.errors import InputError

MAX_UPLOAD_MB = 20
MAX_UNPACKED_MB = 200
MAX_ROWS = 50_000
MAX_ROW_CHARACTERS = 20_000
MAX_TYPED_CHARACTERS = 5_000
MODEL_ROWS = 3_000  # IRS and MPD use a sample of this size
MODEL_CHARACTERS = 600_000  # or a smaller one, if the rows are long
MAX_CLASSES = 200
MAX_QUEUE = 20
KEPT_SECONDS = 3600

_FONTS = ["system-ui", "Noto Sans", "Noto Sans Bengali", "sans-serif"]  # none is fetched
_CSS = ".gradio-container { max-width: 1280px !important; margin: auto; width: 100%; }"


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
            ssr_mode=False,
            **where,
        )
    except (OSError, OverflowError) as error:
        raise InputError("The app could not open its port. Choose another with --port.") from error


def plain_errors(handler: Callable[..., Any]) -> Callable[..., Any]:
    """Gradio shows an error as HTML, so the message is escaped."""

    @functools.wraps(handler)
    def guarded(*arguments: Any) -> Any:
        try:
            return handler(*arguments)
        except InputError as error:
            raise gr.Error(html.escape(str(error)), print_exception=False) from None
        except Exception:
            logging.getLogger(__name__).exception("A request failed")
            raise gr.Error("Something went wrong on the server.", print_exception=False) from None

    return guarded


def check_typed(*texts: str) -> None:
    if any(len(text) > MAX_TYPED_CHARACTERS for text in texts):
        raise InputError(
            f"The text is over this page's limit of {MAX_TYPED_CHARACTERS:,} characters."
        )
