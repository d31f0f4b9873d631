"""The command line. Everything heavy is imported late, so that --help is instant."""

import json
import sys
from importlib.resources import files
from pathlib import Path
from typing import Any

import click

from reportgen import __version__
from reportgen.cli.options import ByTopic, flags, given_flags
from reportgen.cli.recurring import init, schedule
from reportgen.errors import InputError
from reportgen.settings import make_settings

BAD_INPUT = 2


class Commands(click.Group):
    command_class = ByTopic

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(BAD_INPUT)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="reportgen")
def main() -> None:
    """Turn a table and a target into an honest HTML and PDF report.

    \b
    Try first:  reportgen demo
    Then:       reportgen run customers.csv --target churn
    """


@main.command(params=flags())
@click.argument("data", required=False)
@click.option("--config", metavar="FILE", help="Take the settings from this file. Flags win over it.")
def run(config: str | None, **values: Any) -> None:
    """Write the report for a table.

    \b
    DATA is a file, - for standard input, or a database URL. Try first:
      reportgen run customers.csv --target churn
    """
    from reportgen.cli.run import run_command

    sys.exit(run_command(given_flags(values), config))


@main.command(params=flags(["Output", "Resources"], ["study", "tune", "seed", "capacity", "gain", "cost", "by"]))
def demo(**values: Any) -> None:
    """Write the report for the bundled sample: who will buy item X?"""
    from reportgen.cli.run import run_command

    users, purchases, bought = (
        Path(str(files("reportgen_data"))) / f"{name}.csv" for name in ("users", "purchases", "bought_x")
    )
    sample = {"data": users, "related": purchases, "target_from": bought, "target": "bought_x", "score": users}
    rows = {"en": {"row_name": "users"}, "ja": {"row_name": "ユーザー"}}.get(values["lang"] or "en", {})
    sys.exit(run_command(sample | rows | given_flags(values), None))


@main.command(params=flags(["Reading"], ["target", "id", "keep", "redact"]))
@click.argument("data")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def inspect(as_json: bool, **values: Any) -> None:
    """Show how a table is read, and the option that changes each decision."""
    from reportgen.reading import inspection, read_table
    from reportgen.report.inspection import as_text

    settings = make_settings(given_flags(values))
    table = read_table(settings.data, settings)
    click.echo(json.dumps(inspection.as_json(table), ensure_ascii=False, indent=1) if as_json else as_text(table))


main.add_command(init)
main.add_command(schedule)
