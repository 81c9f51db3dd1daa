"""`normeval-hf app`."""

from importlib import import_module
from importlib.util import find_spec

from normeval_hf.core.errors import InputError


def app(port: int | None) -> None:
    if not find_spec("gradio"):
        raise InputError('The app needs Gradio: pip install "gradio>=6.34,<7"')
    space = import_module("normeval_hf.spaces_app.app")
    space.serving.launch(space.demo, server_name="127.0.0.1", server_port=port)
