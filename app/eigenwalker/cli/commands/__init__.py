"""One module a command or group of commands, each with a Typer `app`."""
