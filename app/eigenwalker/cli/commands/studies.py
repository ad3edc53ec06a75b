from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eigenwalker.cli.output import JsonFlag, print_json
from eigenwalker.errors import InvalidInputError

if TYPE_CHECKING:
    from eigenwalker.db.database import Database
    from eigenwalker.studies.store import Study

app = typer.Typer(name="studies", help="Make and manage studies.", no_args_is_help=True)

Code = Annotated[str, typer.Argument(help="The study's code.")]
Number = Annotated[int, typer.Argument(help="The session's number in the exports.")]
Owner = Annotated[
    str | None, typer.Option(help="An account's name. Without one, every researcher here owns the study.")
]


@contextmanager
def opened_study(code: str) -> Iterator[tuple["Database", "Study"]]:
    from eigenwalker.installation import open_existing
    from eigenwalker.studies.store import find_study

    with open_existing() as database:
        with database.read() as connection:
            study = find_study(connection, code)
        yield database, study


@app.command()
def create(
    file: Annotated[Path | None, typer.Argument(help="A study file, as `studies export` writes it.")] = None,
    template: Annotated[
        str | None, typer.Option(help="mood, calm, sex, own, form-images, form-surround or form-crowd.")
    ] = None,
    title: str | None = None,
    language: Annotated[str | None, typer.Option(help="Of the participants' pages, such as de.")] = None,
    walker_set: Annotated[str | None, typer.Option("--set", help="A walker set's name or id.")] = None,
    owner: Owner = None,
    as_json: JsonFlag = False,
) -> None:
    """Make an open study from a template or a file."""
    from eigenwalker.accounts.researchers import find_researcher
    from eigenwalker.i18n.catalogues import site_languages
    from eigenwalker.installation import open_installation
    from eigenwalker.sets.catalogue import find_entry
    from eigenwalker.settings import Settings
    from eigenwalker.spreadsheet import read_file
    from eigenwalker.studies import templates
    from eigenwalker.studies.definition import MAX_FILE_BYTES, read_definition
    from eigenwalker.studies.languages import require_languages
    from eigenwalker.studies.store import create_study

    if file is not None and template is None:
        definition = read_definition(read_file(file, MAX_FILE_BYTES), file.name)
    elif template is not None and file is None:
        definition = templates.template(template)
    else:
        raise InvalidInputError("Give either a study file or --template.")
    definition = definition.changed(title=title or definition.title, language=language or definition.language)
    require_languages(definition, site_languages(Settings().data_dir))
    with open_installation() as database:
        with database.read() as connection:
            owner_id = None if owner is None else find_researcher(connection, owner).id
            set_name = walker_set or definition.set
            set_id = set_name and find_entry(connection, set_name).id
        study = create_study(database, definition.changed(set=set_id), owner_id)
    links = {"join_path": f"/join/{study.code}", "dashboard_path": f"/research/studies/{study.code}"}
    if as_json:
        print_json({"code": study.code, "title": study.title, **links})
    else:
        typer.echo(f"{study.title} is open, with the code {study.code}.")
        typer.echo("Participants go to {join_path}, and you to {dashboard_path}.".format(**links))


@app.command("list")
def list_all(as_json: JsonFlag = False) -> None:
    """List all studies, the newest first."""
    from eigenwalker.installation import open_existing
    from eigenwalker.studies.listing import summaries

    with open_existing(or_empty=True) as database, database.read() as connection:
        found = summaries(connection)
    if as_json:
        print_json({"studies": found})
        return
    lines = (
        f"{each.code}  {'open' if each.is_open else 'closed':6}  {each.n_joined:5} joined  {each.title}"
        for each in found
    )
    typer.echo("\n".join(lines) or "There is no study yet.")


@app.command()
def export(code: Code) -> None:
    """Print a study's file, from which `studies create` makes the same study."""
    from eigenwalker.studies.definition import write_definition

    with opened_study(code) as (_, study):
        typer.echo(write_definition(study.definition), nl=False)


def _set_open(code: str, is_open: bool) -> None:
    from eigenwalker.studies.store import switch

    with opened_study(code) as (database, study):
        switch(database, study, is_open=is_open)
    typer.echo(f"{study.code} is {'open' if is_open else 'closed'}.")


@app.command("open")
def open_study(code: Code) -> None:
    """Let people join."""
    _set_open(code, True)


@app.command()
def close(code: Code) -> None:
    """Let nobody else join. Those who have joined can finish."""
    _set_open(code, False)


@app.command()
def exclude(
    code: Code, session: Number, reason: Annotated[str, typer.Option(help="Kept in the exports.")]
) -> None:
    """Leave a participant out of every result. The exports keep their rows, marked."""
    from eigenwalker.studies import participants
    from eigenwalker.validation import refusing_invalid

    with refusing_invalid():
        exclusion = participants.Exclusion(reason=reason)
    with opened_study(code) as (database, study):
        participants.exclude(database, study, session, exclusion.reason)
    typer.echo(f"Session {session} is excluded.")


@app.command()
def include(code: Code, session: Number) -> None:
    """Undo an exclusion."""
    from eigenwalker.studies import participants

    with opened_study(code) as (database, study):
        participants.exclude(database, study, session, None)
    typer.echo(f"Session {session} is not excluded.")


@app.command()
def erase(code: Code, participant: Annotated[str, typer.Argument(help="A recruitment identifier.")]) -> None:
    """Delete a participant's sessions and ratings."""
    from eigenwalker.db.scrubbing import scrub
    from eigenwalker.studies.participants import erase_participant

    with opened_study(code) as (database, study):
        typer.echo(f"Sessions erased: {erase_participant(database, study, participant)}.")
        scrub(database)


@app.command()
def plan(
    code: Code,
    agreement: Annotated[float | None, typer.Option(help="An assumed ICC(2,1); 0.2.")] = None,
    pilot: Annotated[
        str | None, typer.Option(help="The code of a study to take agreement and pace from.")
    ] = None,
    reliability: Annotated[float, typer.Option(help="The ICC(2,k) to reach.")] = 0.8,
    correlation: Annotated[
        float, typer.Option(help="Of two groups' true ratings, to tell them apart.")
    ] = 0.7,
    power: float = 0.8,
    seconds: Annotated[float | None, typer.Option(help="For one answer; 4, or the pilot's median.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Say how many participants a study needs, and how long it takes each."""
    from eigenwalker.studies.sizing import Aims, size_study

    aims = Aims(
        agreement=agreement,
        pilot=pilot,
        seconds=seconds,
        reliability=reliability,
        correlation=correlation,
        power=power,
    )
    with opened_study(code) as (database, study):
        size = size_study(database, None, study, aims)
    if as_json:
        print_json(vars(size))
    else:
        typer.echo("\n".join(size.sentences))
