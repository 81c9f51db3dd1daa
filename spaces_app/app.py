"""The Space's entry point. It runs as a script there, so its import is by the installed name."""

from normeval_hf.spaces_app import page, serving  # type: ignore[import-not-found]

demo = page.build()

if __name__ == "__main__":
    serving.launch(demo)
