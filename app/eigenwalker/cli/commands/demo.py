from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def demo(
    host: Annotated[str, typer.Option(help="0.0.0.0 opens the site to other computers.")] = "127.0.0.1",
    # Not the port of `serve`: browsers keep unsent ratings by address, and would send them here.
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8100,
) -> None:
    """Serve a throwaway site of simulated raters. Your own database is not opened."""
    from eigenwalker.traits.demo import open_demo
    from eigenwalker.web.server import require_free_port, run_server, site_address

    require_free_port(host, port)
    with open_demo() as site:
        address = site_address(site.settings, host, port)
        typer.echo(f"A demonstration with simulated raters is starting at {address}/")
        typer.echo(f"Sign in as a researcher with this one-time link:\n{address}/demo/{site.sign_in}")
        typer.echo(
            f"Until you stop it, other commands reach it with EIGENWALKER_DATA_DIR={site.settings.data_dir}"
        )
        run_server(site.settings, host, port)
