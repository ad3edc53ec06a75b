from pathlib import Path
from typing import Annotated

import typer

from eigenwalker.cli.output import JsonFlag, present

app = typer.Typer()

MAX_CONSENT_BYTES = 100_000


@app.command()
def site(
    name: Annotated[str | None, typer.Option(help="The site's name.")] = None,
    institution: Annotated[str | None, typer.Option(help="Who is responsible for it.")] = None,
    contact: Annotated[str | None, typer.Option(help="An email address, a link or a line of text.")] = None,
    imprint_url: str | None = None,
    privacy_url: str | None = None,
    consent_file: Annotated[
        str | None, typer.Option(metavar="FILE", help="The consent text for public visits, in Markdown.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show or change who runs the site. An empty value clears a setting."""
    from eigenwalker.installation import open_existing
    from eigenwalker.sessions.operator import change_operator
    from eigenwalker.spreadsheet import decode, read_file

    given = {
        "site_name": name,
        "institution": institution,
        "contact": contact,
        "imprint_url": imprint_url,
        "privacy_url": privacy_url,
        "consent_text": consent_file
        and decode(read_file(Path(consent_file), MAX_CONSENT_BYTES), consent_file),
    }
    with open_existing() as database:
        operator = change_operator(
            database, {key: value for key, value in given.items() if value is not None}
        )
    lines = (f"{type(operator).model_fields[field].title}: {value or 'not set'}" for field, value in operator)
    present(as_json, operator.model_dump(), "\n".join(lines))
