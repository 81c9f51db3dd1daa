"""What a visitor types."""

from typing import Any

import gradio as gr

# The text is in the browser's storage only between a page's end and its next start.
_KEEP = """(...values) => {
    window.onpagehide = () => sessionStorage.setItem("typed", JSON.stringify(values));
}"""
_RESTORE = """(...values) => {
    const kept = JSON.parse(sessionStorage.getItem("typed"));
    sessionStorage.removeItem("typed");
    return kept?.length === values.length ? kept : values;
}"""


def kept_over_reload(page: gr.Blocks, controls: list[Any]) -> Any:
    """Gradio reloads the page after a network cut. Gives the event that restores the controls."""
    changes = [control.change for control in controls]
    gr.on(changes, None, controls, js=_KEEP, api_visibility="private")
    return page.load(None, controls, controls, js=_RESTORE, api_visibility="private")


def lines_of(text: str | None, expected: int | None = None) -> list[str]:
    """Without the empty lines at its end, but for those that make up the `expected` number."""
    lines = (text or "").replace("\r\n", "\n").split("\n")
    while len(lines) > (expected or 1) and not lines[-1]:
        lines.pop()
    return lines
