"""What the package knows of each language: a file for each."""

from normeval_hf.languages.bangla import Bangla
from normeval_hf.languages.english import English

LANGUAGES: tuple[English | Bangla, ...] = (English(), Bangla())
