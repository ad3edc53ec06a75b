from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 opens the site to other computers.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Processes; one a core is enough.")] = 1,
) -> None:
    """Bring the database up to date, then serve the site."""
    from eigenwalker.accounts.researchers import first_account_invitation
    from eigenwalker.installation import open_installation
    from eigenwalker.settings import Settings
    from eigenwalker.web.access import WELCOME
    from eigenwalker.web.server import require_free_port, run_server, site_address

    require_free_port(host, port)
    settings = Settings()
    address = site_address(settings, host, port)
    with open_installation(settings) as database:
        invitation = first_account_invitation(database)
    typer.echo(f"Eigenwalker is starting at {address}/")
    if invitation:
        typer.echo(
            f"Make the first researcher account with this one-time link:\n{address}{WELCOME}/{invitation}"
        )
    run_server(settings, host, port, workers)
