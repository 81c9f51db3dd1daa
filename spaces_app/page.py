"""The Space: try a normalizer on a sentence, or compare several on a corpus."""

import gradio as gr

from . import compare_tab, serving, try_tab


def build() -> gr.Blocks:
    with serving.blocks("normeval-hf") as page:
        gr.Markdown(
            "## Should I stem or lemmatize?\n"
            "See what a normalizer gains on your text, and what it breaks."
        )
        with gr.Tab("Try it"):
            try_tab.build(page)
        with gr.Tab("Compare"):
            compare_tab.build(page)
    return page
