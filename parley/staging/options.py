"""The flags of `parley staging`. Standard library only: ./run checks them before any set-up."""

import argparse

from parley.serve.options import add_flags


def build_parser(prog: str = "parley staging") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=prog,
        description="Serves a staging site: a store of its own, the local model, and a mock"
        " hosted model whose daily quota is spent.",
        allow_abbrev=False,
    )
    add_flags(parser, port=8100)
    parser.add_argument(
        "--data-dir", metavar="FOLDER", help="its store (your data folder's name plus -staging)"
    )
    parser.add_argument("--public-url", metavar="URL", help="its address behind one reverse proxy")
    return parser
