from pathlib import Path

import langcodes

from normeval_hf.core.errors import InputError
from normeval_hf.core.language_tags import language_code
from normeval_hf.corpus.named.builder import CorpusBuilder, Files, classes
from normeval_hf.corpus.named.download import Remote, github

_REPOSITORY = ("dadelani/sib-200", "593cea88519930f776c1a4a1980b6a35b39dca57")
_SHA256 = {
    "ben_Beng/train.tsv": "7fb79c8bca20b10142ac16d30b913788ee173cde9bbd009b4a8c34f5161b2810",
    "ben_Beng/dev.tsv": "76e3eb79544dca81770813d451a9524e8f5f3a98aa12bd29718a3064412b0f5f",
    "ben_Beng/test.tsv": "0d524daff72c5a72bf6aad931782a3a39e0e275676dd1ebf725bff91d76ef7a8",
    "eng_Latn/train.tsv": "056c2989673d0724cb27edb0d9ee5c6305b2548c17f9fd8f2092f40c98ac0156",
    "eng_Latn/dev.tsv": "48fe23ed3c66e6978c6cdeff3f661ab9ea6451001d967e23d94796b009777181",
    "eng_Latn/test.tsv": "fd7012f846f5a8caead1e7419023d64a28351893f3d9c7ebcde4c5481ca5d326",
    "deu_Latn/train.tsv": "2c336ae7b65365a2e5c139fdf768c7f229b2faf76678cf0c450d563eecc93a2b",
    "deu_Latn/dev.tsv": "809f5772264d1504f9ff70458514620eaf04aca0a817e01c181a6ba89b2f6ef6",
    "deu_Latn/test.tsv": "c7709a01e81725fd929145787fec51426e3c76be4125b2113b0dfecde9da4b39",
    "hin_Deva/train.tsv": "2cd00a2b1d0f3259a3ed5a7c349f91f8eb73d23e06001b51486b37d684e8fe47",
    "hin_Deva/dev.tsv": "fb0a429bf9957ac8386f53a987e816fba025d9e496bf590a4d1a40f7df242709",
    "hin_Deva/test.tsv": "cf0fa55bb3ed7a146798fa22e6350eae49ae0fb96126e9d84726628b406b55c6",
    "tha_Thai/train.tsv": "632daf37bbb370f1442c6116090ffd5b998f1409c8ca5ce037cde39b253c4771",
    "tha_Thai/dev.tsv": "88fe461aa7f88204b8b75f1d6c4cc56573db27e294c2a6e94b61c1d87ec8d03a",
    "tha_Thai/test.tsv": "ddf607a911ff853493bc60aef658cbd2bcfef60e90add7af02a207400d092c08",
}
_TOPICS = "science/technology travel politics sports health entertainment geography"
_FOLDERS = Path(__file__).with_name("languages.txt").read_text("utf-8").split()
_ONLY_VARIETY = {"ff": "fuv", "ps": "pbt", "qu": "quy"}  # which the short code does not stand for


def folder_of(tag: str) -> str:
    """The FLORES code for a tag: its own variety and script, or else the language's usual ones."""
    language = language_code(tag)
    listed_as = _ONLY_VARIETY.get(language, language)
    folders = [name for name in _FOLDERS if language_code(name) == listed_as]
    if not folders:
        raise InputError(f"sib200 has no language {tag!r}. Its card lists those that it has.")
    variety, *subtags = tag.lower().replace("_", "-").split("-")
    script = next((subtag.title() for subtag in subtags if len(subtag) == 4), None)
    if script is None:  # the region can decide, as in zh-TW
        script = str(langcodes.Language.get("-".join([language, *subtags])).maximize().script)
    elif not any(name.endswith(script) for name in folders):
        raise InputError(f"sib200 has {tag!r} only as {' and '.join(folders)}.")
    return max(folders, key=lambda name: (name.endswith(script), name.startswith(variety)))


class Sib200(CorpusBuilder):
    """Parallel sentences by topic (Adelani et al. 2023), in about 200 languages."""

    languages = ("bn", "en")
    headings = {"text": "text", "label": "category"}
    columns = {"label": classes(*_TOPICS.split())}
    any_language = True

    def files(self) -> Files:
        names = {split: f"{folder_of(self.tag)}/{split}.tsv" for split in ("train", "dev", "test")}
        return {
            split: [Remote(name, github(*_REPOSITORY, f"data/annotated/{name}"), _SHA256.get(name))]
            for split, name in names.items()
        }
