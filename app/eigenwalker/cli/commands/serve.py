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
    from eigenwalker.sets.store import open_installation
    from eigenwalker.settings import Settings
    from eigenwalker.web.server import run_server

    settings = Settings()
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}{settings.root_path}"
    with open_installation(settings):
        typer.echo(f"Eigenwalker is starting at {address}/")
    run_server(settings, host, port, workers)
