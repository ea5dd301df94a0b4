"""The options that commands share, and arguments that are formulas."""

import re
from typing import Any

import click

given = click.option("--given", multiple=True, metavar="COND", help="A hypothesis. Repeat for more.")
integers = click.option("--integer", "integers", multiple=True, metavar="VAR", help="A variable that is an integer.")
timeout = click.option("--timeout", type=float, metavar="SECONDS", help="A hard limit for each step, and its effort.")
cache = click.option(
    "--cache/--no-cache", default=True, help="Use what earlier runs found, and keep what this one does."
)
seed = click.option("--seed", type=int, default=0, show_default=True, metavar="N")
notation = click.option(
    "--notation", multiple=True, metavar="NAME=SYMBOL", help="Your own symbol, as in m=n or log=log. Repeat for more."
)
_LONG_OPTION = re.compile(r"--([a-z][a-z-]+(=(?!=).*)?)?", re.DOTALL)


class FormulaCommand(click.Command):
    """A command that does not take a formula such as `-log(delta) > 0` for an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        known = {name for option in options for name in option.opts}
        valued = {name for option in options if not option.is_flag for name in option.opts}
        # Click sees these with a space in front, which is taken off again afterwards.
        disguised = {
            place: f" {arg}"
            for place, (before, arg) in enumerate(zip(["", *args], args, strict=False))
            if arg.startswith("-") and not (before in valued or arg in known or _LONG_OPTION.fullmatch(arg))
        }

        def restored(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(restored, value))
            return value[1:] if value in disguised.values() else value

        rest = super().parse_args(ctx, [disguised.get(place, arg) for place, arg in enumerate(args)])
        ctx.params = {name: restored(value) for name, value in ctx.params.items()}
        return rest
