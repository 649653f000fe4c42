"""The flags of `parley staging`. Standard library only: ./run checks them before any set-up."""

import argparse

from parley.serve.options import port_number


def build_parser(prog: str = "parley staging") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=prog,
        description="Serves a staging site: a store of its own, the local model, and a mock"
        " hosted model whose daily quota is spent.",
        allow_abbrev=False,
    )
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (127.0.0.1)")
    parser.add_argument("--port", default=8100, type=port_number, help="8100; 0 takes a free one")
    parser.add_argument("--no-demo", action="store_true", help="leave a new store empty")
    parser.add_argument(
        "--data-dir", metavar="FOLDER", help="its store (your data folder's name plus -staging)"
    )
    parser.add_argument("--public-url", metavar="URL", help="its address behind one reverse proxy")
    return parser
