"""What commands share in presenting a result."""

from collections.abc import Mapping
from typing import Annotated

import orjson
import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def print_json(result: Mapping[str, object]) -> None:
    typer.echo(orjson.dumps(result, option=orjson.OPT_SERIALIZE_NUMPY))


def present(as_json: bool, result: Mapping[str, object], text: str) -> None:
    if as_json:
        print_json(result)
    else:
        typer.echo(text)
