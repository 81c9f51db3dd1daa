"""The command's arguments. Nothing heavy is imported here, so that --help is instant."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import fields
from itertools import zip_longest
from pathlib import Path
from typing import Any, NoReturn

from normeval_hf import __version__
from normeval_hf.core.options import Options, comma_separated

_READING = {
    "--text-column": "the name or number of the column with the texts (default: found)",
    "--label-column": "the column with the labels, several 0/1 columns as a,b,c, or none "
    "(default: found)",
    "--group-column": "rows with the same value in this column stay in one fold",
    "--lemma-column": "the column with the gold lemmas (default: found)",
    "--sheet": "the sheet to read in a workbook",
    "--encoding": "the encoding of a text file, such as cp1252 (default: UTF-8, or what its "
    "byte-order mark says)",
    "--split": "the split to read in a dataset or a folder",
    "--config": "the configuration of a Hub dataset",
    "--data-dir": "read a named corpus's original files from this folder, and download nothing",
}


class _Parser(ArgumentParser):
    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return super().parse_known_args(
            _with_header_value(sys.argv[1:] if args is None else args), namespace
        )

    def error(self, message: str) -> NoReturn:
        shown = message if message.isprintable() else ascii(message)
        self.exit(2, f"{self.prog}: {shown}. See {self.prog} --help.\n")


def _with_header_value(arguments: Sequence[str]) -> list[str]:
    """argparse would take the file in `--header a.csv` for the number of a row."""
    return [
        "--header=" if argument == "--header" and not following.isdecimal() else argument
        for argument, following in zip_longest(arguments, arguments[1:], fillvalue="")
    ]


def row_number(text: str) -> int | bool:
    return int(text) if text else True


def parser(typed: Sequence[str] = ()) -> ArgumentParser:
    """`typed` are the arguments, which `compare` repeats in its next step."""
    top = _Parser(
        prog="normeval-hf", description="Should I stem or lemmatize this corpus, and with what?"
    )
    top.add_argument("--version", action="version", version=f"normeval-hf {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    compare = _command(
        commands, "reports:compare", "score normalizers on a corpus and recommend one"
    )
    compare.set_defaults(typed=list(typed))
    compare.add_argument(
        "corpora",
        nargs="+",
        metavar="CORPUS",
        help="a file, a folder, a Hub id, a name from `normeval-hf list`, or - for standard input. "
        "For a study, give several, or a .toml file",
    )
    compare.add_argument(
        "-n",
        "--normalizer",
        dest="normalizers",
        action="append",
        metavar="[NAME=]STEP[+STEP]",
        help="a normalizer from `normeval-hf list`. Repeat -n for several "
        "(default: all that are installed for the language)",
    )
    compare.add_argument(
        "--fail-on",
        choices=("harmful", "inconclusive"),
        help="Exit with status 3 if a normalizer is harmful. "
        "With `inconclusive`, also if that cannot be ruled out.",
    )
    _add_output(compare)
    _add_reading(compare.add_argument_group("what to read"), *_READING)
    _add_options(compare.add_argument_group("how to score", "Commas separate a LIST."))

    apply = _command(commands, "apply:apply", "normalize the text column of a file")
    apply.add_argument("normalizer", help="a saved normalizer (.json), or steps from `list`")
    apply.add_argument("source", type=Path, metavar="FILE")
    apply.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        help="the file to write, in the format of FILE. For a workbook it can be a .csv file",
    )
    apply.add_argument("--language", help="the language, if you name steps and not a saved file")
    apply.add_argument(
        "--tokenizer", help="the tokenizer of such steps: words, exact or whitespace"
    )
    apply.add_argument(
        "--allow-code", action="store_true", help="let a saved normalizer run its python: steps"
    )
    _add_reading(apply, "--text-column", "--sheet", "--encoding")

    _command(commands, "inventory:inventory", "show the metrics, corpora and normalizers", "list")

    show = _command(commands, "reports:show", "open a saved JSON report or study")
    show.add_argument("path", type=Path, metavar="REPORT.json")
    _add_output(show)
    view = show.add_mutually_exclusive_group()
    view.add_argument(
        "--diff", nargs=2, metavar=("A", "B"), help="show the words that only one of the two merges"
    )
    view.add_argument(
        "--table", metavar="NAME", help="show each word with its form; -o saves the table"
    )
    view.add_argument("--normalizer", metavar="NAME", help="show a fitted normalizer; -o saves it")
    view.add_argument(
        "--keywords",
        metavar="NAME",
        help="show its kept words, for a keyword_marker; -o saves them",
    )
    show.add_argument("--corpus", metavar="NAME", help="show only this report of a study")

    cache = _command(commands, "cache:cache", "show or clear the cache of costly results")
    cache.add_argument("action", nargs="?", choices=("info", "clear"), default="info")
    cache.add_argument(
        "--cache", dest="folder", metavar="DIR", help="the cache's folder, if it is not the default"
    )

    app = _command(commands, "app:app", "serve the Gradio app on this machine")
    app.add_argument("--port", type=int, help="default: the first free one from 7860")

    hub = commands.add_parser("hub", help="make evaluate.load('normeval/anld') work")
    actions = hub.add_subparsers(required=True, metavar="ACTION")
    register = _command(
        actions, "hub:register", "put the modules in evaluate's cache, for use offline"
    )
    export = _command(actions, "hub:export", "write the Hub's repositories to a folder")
    export.add_argument("folder", type=Path, metavar="DIR")
    publish = _command(actions, "hub:publish", "upload the source, the metrics and the sample")
    publish.add_argument("--dry-run", action="store_true", help="only list what would be uploaded")
    for action in (register, export, publish):
        action.add_argument(
            "--namespace", default="normeval", help="Hub user or organization (default: normeval)"
        )
    for action in (export, publish):
        action.add_argument(
            "--requirement",
            help="what pip installs this package from (default: its exported source)",
        )
        action.add_argument(
            "--widgets", action="store_true", help="make the metrics' Spaces run; needs a paid plan"
        )
    publish.add_argument(
        "--demo", action="store_true", help="publish the app too; this needs a paid plan"
    )
    return top


def _command(commands: Any, function: str, help: str, name: str = "") -> ArgumentParser:
    """Only the module of the function that runs is imported."""
    name = name or function.partition(":")[2]
    command = commands.add_parser(name, help=help, description=help, allow_abbrev=False)
    command.set_defaults(command=function)
    return command


def _add_reading(group: Any, *flags: str) -> None:
    for flag in flags:
        metavar = "DIR" if flag.endswith("dir") else "NAME"
        group.add_argument(flag, metavar=metavar, help=_READING[flag])
    group.add_argument(
        "--header",
        nargs="?",
        type=row_number,
        metavar="ROW",
        help="the table has a header; ROW says where, counted from 1 (default: found)",
    )
    group.add_argument(
        "--no-header", dest="header", action="store_false", default=None, help="every row is data"
    )


def _add_output(command: ArgumentParser) -> None:
    command.add_argument(
        "-o",
        "--output",
        dest="outputs",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="also save as .html, .md, .tex, .csv or .json; repeat for several",
    )
    command.add_argument(
        "--paper", type=Path, metavar="DIR", help="write LaTeX tables, figures and methods there"
    )
    formats = ("table", "json", "markdown", "latex", "csv", "html")
    command.add_argument(
        "--format", choices=formats, default="table", help="the format of what is printed"
    )
    command.add_argument(
        "--full", action="store_true", help="print every table, more findings and the signature"
    )
    command.add_argument(
        "--lists", action="store_true", help="as --full, with every finding and its example"
    )


def _add_options(group: Any) -> None:
    for option in fields(Options):
        parse = option.metadata.get("parse")
        if parse is None:  # not on the command line
            continue
        flag = f"--{option.name.replace('_', '-')}"
        help = option.metadata["help"]
        default = ",".join(option.default) if isinstance(option.default, tuple) else option.default
        if default:
            help += f" (default: {default})"
        if parse is bool:
            group.add_argument(flag, action="store_true", default=None, help=help)
        elif parse is list:
            group.add_argument(
                flag, action="extend", type=comma_separated, metavar="LIST", help=help
            )
        else:
            group.add_argument(flag, type=parse, metavar="TEXT" if parse is str else "N", help=help)
    group.add_argument(
        "--no-cache", dest="cache", action="store_false", default=None, help="keep nothing on disk"
    )
