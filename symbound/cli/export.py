"""`symbound export`: a Python module of NumPy functions."""

import click

from symbound.cli import arguments, completion
from symbound.cli.printing import print_or_announce
from symbound.cli.progress import Progress


@click.command("export", cls=arguments.FormulaCommand)
@click.argument("what", metavar="[NAME|PATH|FORMULA]...", nargs=-1, shell_complete=completion.names)
@click.option("-o", "--output", metavar="FILE.py", help="The file to write.  [default: standard output]")
@arguments.given
@arguments.integers
def command(what: tuple[str, ...], output: str | None, given: tuple[str, ...], integers: tuple[str, ...]) -> None:
    """Write closed forms as a Python module that needs only NumPy.

    With no argument, every closed form of the catalogue. Each theorem is checked first.

    \b
      symbound export vc-bound finite-agnostic -o bounds.py
      symbound export "gap = sqrt(log(1/delta)/(2*m))" --given "0 < delta < 1" --integer m -o gap.py
    """
    from symbound.api.export import export

    output = None if output == "-" else output
    with Progress("checking and exporting"):
        text = export(*what, output=output, given=given, integers=integers)
    print_or_announce(text, output)
