"""The command line. Each command imports its machinery when it runs, so that `--help` is instant."""

from __future__ import annotations

import importlib
from typing import Any

import click

from symbound.errors import InputError
from symbound.render.terminal import safe

# Each command is the function `command` of a module in this package.
_COMMANDS = {
    "check": "check", "errata": "errata", "eval": "evaluate", "export": "export", "latex": "latex",
    "list": "listing", "plot": "plot", "prove": "prove", "rademacher": "rademacher", "report": "report",
    "show": "show", "simulate": "simulate", "verify": "verify",
}  # fmt: skip
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{_COMMANDS[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"error: {safe(error, lines=True)}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="symbound")
def main() -> None:
    """Derive and verify the bounds of learning theory."""
