import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from eigenwalker.cli.output import JsonFlag, present

if TYPE_CHECKING:
    from eigenwalker.accounts.researchers import Researcher
    from eigenwalker.db.database import Database

app = typer.Typer(name="accounts", help="Manage researchers' accounts.", no_args_is_help=True)

AccountName = Annotated[str, typer.Argument(help="The name to sign in with.")]


@contextmanager
def _opened(name: str) -> Iterator[tuple["Database", "Researcher"]]:
    from eigenwalker.accounts.researchers import find_researcher
    from eigenwalker.installation import open_existing

    with open_existing() as database:
        with database.read() as connection:
            researcher = find_researcher(connection, name)
        yield database, researcher


def _read_password() -> str:
    # Never an option: other users of the computer can read a command's arguments.
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


@app.command()
def add(name: AccountName) -> None:
    """Make an account. The password is asked for, or read from standard input."""
    from eigenwalker.accounts.researchers import create_account
    from eigenwalker.installation import open_installation

    with open_installation() as database:
        typer.echo(f"Made the account {create_account(database, name, _read_password()).name}.")


@app.command()
def reset_password(name: AccountName) -> None:
    """Set a new password, and revoke the account's sign-ins, API tokens and invitations."""
    from eigenwalker.accounts.researchers import set_password

    with _opened(name) as (database, researcher):
        set_password(database, researcher, _read_password())
    typer.echo(f"{researcher.name} has a new password and is signed out everywhere.")


@app.command()
def token(
    name: AccountName, label: Annotated[str, typer.Option(help="What the token is for.")] = "Command line"
) -> None:
    """Print a new API token for an account."""
    from eigenwalker.accounts.credentials import issue

    with _opened(name) as (database, researcher):
        typer.echo(issue(database, "api_token", researcher.id, label))


@app.command()
def remove(
    name: AccountName,
    to: Annotated[str | None, typer.Option(help="The account that takes over its studies and sets.")] = None,
) -> None:
    """Remove an account. What it owns goes to a colleague, and nothing else is deleted."""
    from eigenwalker.accounts.removal import remove_account

    with _opened(name) as (database, researcher):
        handed = remove_account(database, researcher, to)
    typer.echo(f"Removed {researcher.name}" + (f", and handed {handed} to {to}." if handed else "."))


@app.command("list")
def list_accounts(as_json: JsonFlag = False) -> None:
    """Name all accounts."""
    from eigenwalker.accounts.researchers import all_researchers
    from eigenwalker.installation import open_existing

    with open_existing(or_empty=True) as database, database.read() as connection:
        names = [researcher.name for researcher in all_researchers(connection)]
    present(as_json, {"accounts": names}, "\n".join(names) or "There is no account yet.")
