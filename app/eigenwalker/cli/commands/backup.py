from pathlib import Path
from typing import Annotated

import typer

from eigenwalker.cli.output import JsonFlag, present

app = typer.Typer()


def _report(done: str, counts: dict[str, int], as_json: bool) -> None:
    held = f"{counts['sessions']:,} sessions, {counts['answers']:,} answers"
    present(as_json, {"rows": counts}, f"{done}: {held}, verified row for row.")


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file.")], as_json: JsonFlag = False) -> None:
    """Write the whole installation to one file, while the site keeps running."""
    from rich.console import Console

    from eigenwalker.db.backup import back_up
    from eigenwalker.installation import open_existing

    with open_existing() as database, Console(stderr=True).status("Starting") as status:
        counts = back_up(database, file, status.update)
    _report(f"Backed up to {file}", counts, as_json)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file that `backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Discard what the installation holds.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Load a backup into the configured database, SQLite or Postgres."""
    from rich.console import Console

    from eigenwalker.db import backup
    from eigenwalker.installation import open_installation, store_built_in

    with open_installation() as database, Console(stderr=True).status("Starting") as status:
        counts = backup.restore(database, file, replace=replace, progress=status.update)
        store_built_in(database)  # An earlier release's backup may hold another.
    _report(f"Restored {file}", counts, as_json)
