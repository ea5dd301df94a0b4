"""`symbound lsp`: the editor server."""

import click

from symbound.cli import arguments


@click.command("lsp")
@arguments.timeout
@click.option("--jobs", type=click.IntRange(min=1), default=1, show_default=True, metavar="N", help="Worker processes.")
@arguments.cache
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
def command(timeout: float | None, jobs: int, cache: bool) -> None:
    """Check LaTeX and Markdown in an editor, as you type.

    It speaks the Language Server Protocol on standard input and output. Your editor starts it.
    """
    from symbound.lsp.server import serve

    serve(timeout, jobs, cache)
