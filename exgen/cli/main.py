"""The `exgen` command."""

import io
import sys
from importlib import import_module
from pkgutil import iter_modules

from exgen import cli
from exgen.cli.app import app
from exgen.errors import ExgenError

for _module in iter_modules(cli.__path__):
    import_module(f"exgen.cli.{_module.name}")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe cannot take every name.
    try:
        app(prog_name="exgen")
    except ExgenError as error:
        sys.exit(f"exgen: {error}")
