"""The command line. Each command imports its machinery when it runs, so that `--help` is instant."""

import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from functools import partial
from typing import Any

import click

from symbound.render.terminal import safe
from symbound.support.errors import InputError, describe_fault
from symbound.support.interpreter import tuned

# Each command is the function `command` of the module of its name.
_COMMANDS = (
    "best check compare errata eval export latex list lsp maximise minimise plot prove rademacher report show "
    "simulate solve verify"
)
_ERROR, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141  # the last two as a shell gives them for signals


@contextmanager
def _failures_in_words() -> Iterator[None]:
    """Left to Python or Click, each of these would end in status 1, which means refuted."""
    try:
        yield
    except (click.ClickException, click.exceptions.Exit):
        raise
    except KeyboardInterrupt:
        _stop(_INTERRUPTED, "interrupted")
    except BrokenPipeError:
        _stop(_PIPE_CLOSED, "")
    except InputError as error:
        _stop(_ERROR, f"error: {error}")
    except OSError as error:
        _stop(_ERROR, f"error: {error.filename or 'input or output failed'}: {error.strerror or error}")
    except Exception as error:
        _stop(_ERROR, f"error: {describe_fault(error)}")


def _stop(status: int, message: str) -> None:
    with suppress(OSError):
        click.echo(safe(message, lines=True), nl=bool(message), err=True)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    raise SystemExit(status)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS.split()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0][:1].isalpha() and args[0] not in self.list_commands(ctx) and not ctx.resilient_parsing:
            nearest = "".join(f" Did you mean {x}?" for x in get_close_matches(args[0], self.list_commands(ctx), 1))
            ctx.fail(f"No such command {args[0]!r}.{nearest}")
        return super().resolve_command(ctx, args)

    def main(self, *args: Any, **options: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        atexit.register(gc.freeze)  # or most of the time to exit would go on collecting SymPy
        with _failures_in_words():
            return tuned(partial(super().main, *args, color=False if os.environ.get("NO_COLOR") else None, **options))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failures_in_words():  # --help is printed here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_in_words():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="symbound")
def main() -> None:
    """Derive and verify the bounds of learning theory."""
