"""The `eigenwalker` command."""

import signal
import sys

import typer

from eigenwalker.cli import commands
from eigenwalker.discovery import members
from eigenwalker.errors import EigenwalkerError


def create_cli() -> typer.Typer:
    cli = typer.Typer(
        help="Rate point-light walkers, run studies and analyse the ratings.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for group in members(commands, "app"):
        cli.add_typer(group)
    return cli


def main() -> None:
    # An ordinary exit, so that a command that is told to stop deletes its unfinished files.
    for stop in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
        if signal.getsignal(stop) is signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(create_cli()(prog_name="eigenwalker", standalone_mode=False))
    except typer.TyperException as error:
        # Empty where a command without arguments has printed its help.
        if refusal := " ".join(error.format_message().split()):
            typer.echo(refusal, err=True)
        sys.exit(error.exit_code)
    except typer.Abort:
        sys.exit("Nothing was done.")
    except EigenwalkerError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.strerror}: {error.filename}." if error.filename else str(error))
