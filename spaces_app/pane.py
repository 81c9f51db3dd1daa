"""Where a tab's result stands, with its progress, its errors and its Stop.

A result is dimmed whenever the inputs are not those that it answers, or an error has followed it.
The browser can tell, as each request carries a key of its inputs, which comes back with the result.
"""

import html
from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr

from normeval_hf.core.errors import InputError
from normeval_hf.core.progress import Step, Watcher

from . import serving
from .turns import Superseded, Turns

Job = Callable[..., Sequence[Any]]  # from a watcher and the inputs to the page and other outputs
_AT_ONCE = 12  # requests that hold a thread, as they run or wait; later ones are in Gradio's queue
_SEND_KEY = """(_, ...values) => {{
    if (innerWidth < 800 && {scroll}) document.getElementById("{name}-status").scrollIntoView();
    return [JSON.stringify(values), ...values];
}}"""
_SHOW_ANSWER = """() => {{
    const status = document.getElementById("{name}-status");
    const {{ top }} = status.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) status.scrollIntoView();
}}"""
_DIM_IF_STALE = """(shown, ...values) => {{
    const stale = shown !== JSON.stringify(values);
    document.getElementById("{name}-pane").classList.toggle("stale", stale);
}}"""
PRIVATE: dict[str, Any] = {"api_visibility": "private"}
QUIET = PRIVATE | {"show_progress": "hidden", "trigger_mode": "always_last"}


def message(text: str, kind: str = "problem") -> str:
    return f'<p class="{kind}" role="alert">{html.escape(text)}</p>'


class Pane:
    def __init__(self, name: str, page: gr.Blocks) -> None:
        self._name = name
        self.turns = Turns()
        self.status = gr.HTML(elem_id=f"{name}-status", min_height=44, padding=False)
        self.box = gr.Column(elem_id=f"{name}-pane")
        self._asked_key = gr.Textbox(visible="hidden")  # its place is filled in by _SEND_KEY
        self._shown_key = gr.Textbox(visible="hidden")
        page.unload(self._give_up)  # so that a reload does not wait behind the run that it left

    def _give_up(self, request: gr.Request) -> None:
        self.turns.give_up(request.session_hash)

    def stop_on(self, button: gr.Button) -> None:
        def stop(request: gr.Request) -> str:
            had_job = self.turns.give_up(request.session_hash)
            return message("Stopped.", "remark") if had_job else ""

        button.click(stop, None, self.status, queue=False, **QUIET)

    def answers(self, job: Job, inputs: list[Any], outputs: list[Any]) -> Callable[..., None]:
        """Gives a function that makes an event run the job."""

        def handler(
            request: gr.Request,
            progress: gr.Progress = gr.Progress(),  # noqa: B008 (Gradio looks for this default)
            key: str = "",
            *values: Any,
        ) -> Sequence[Any]:
            """The status, the key of the result that is shown, and the job's outputs."""
            unchanged = [gr.skip() for _ in outputs]
            progress(0, "waiting for a turn")
            try:
                with self.turns.take(request.session_hash) as check:
                    made = serving.in_plain_words(job)(_watcher(progress, check), *values)
                return "", key, *made
            except Superseded:
                return gr.skip(), gr.skip(), *unchanged
            except InputError as error:
                return message(str(error)), "", *unchanged

        def run_on(event: Any, scroll: bool = True) -> None:
            run = event(
                handler,
                [self._asked_key, *inputs],
                [self.status, self._shown_key, *outputs],
                js=_SEND_KEY.format(name=self._name, scroll=str(scroll).lower()),
                trigger_mode="multiple",
                concurrency_limit=_AT_ONCE,
                concurrency_id=self._name,
                show_progress_on=self.status,
                **PRIVATE,
            )
            if scroll:
                run.then(None, js=_SHOW_ANSWER.format(name=self._name), **PRIVATE)

        # An error, or "Stopped.", was about other inputs.
        gr.on(
            [control.change for control in inputs],
            None,
            None,
            self.status,
            js="() => ''",
            **PRIVATE,
        )
        watched = [self._shown_key, *inputs]
        changes = [control.change for control in watched]
        gr.on(changes, None, watched, js=_DIM_IF_STALE.format(name=self._name), **PRIVATE)
        return run_on

    def endpoint(self, function: Callable[..., Any], inputs: list[Any], outputs: list[Any]) -> None:
        """For programs, which get an error as an error."""
        gr.Button(visible=False).click(function, inputs, outputs, api_name=self._name)


def _watcher(progress: gr.Progress, check: Callable[[], None]) -> Watcher:
    def watch(step: Step) -> None:
        check()
        progress(step.done / step.total, ", ".join(filter(None, [step.title, step.time_left()])))

    return watch


def when_changed(
    control: Any,
    function: Callable[..., Sequence[Any]],
    others: list[Any],
    outputs: list[Any],
    unchecked: bool = False,
) -> gr.State:
    """A dropdown also fires when it only loses focus. The state is its last value.

    A mouse makes it fire twice, and Gradio would check the second event's inputs against choices
    that the first has replaced. So a function that replaces choices gets its inputs `unchecked`.
    """
    last = gr.State(control.value)

    def handler(before: Any, value: Any, *values: Any) -> Sequence[Any]:
        if value == before:
            return [gr.skip()] * (1 + len(outputs))
        return value, *function(value, *values)

    control.input(
        serving.plain_errors(handler),
        [last, control, *others],
        [last, *outputs],
        preprocess=not unchecked,
        **QUIET,
    )
    return last
