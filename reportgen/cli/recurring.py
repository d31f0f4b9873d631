"""`reportgen init` and `reportgen schedule`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from reportgen.cli.options import ByTopic, flags, given_flags
from reportgen.publishing.schedule import DAYS, SCHEDULERS, Job
from reportgen.settings import make_settings

config_option = click.option(
    "--config", metavar="FILE", type=Path, default="reportgen.toml", help="The settings file. Default: reportgen.toml."
)


@click.command(cls=ByTopic, params=flags())
@click.argument("data")
@config_option
def init(config: Path, **values: Any) -> None:
    """Write a settings file that pins every inferred choice."""
    from reportgen.config import variables
    from reportgen.pipeline.choices import inferred_choices
    from reportgen.pipeline.running import check_early
    from reportgen.publishing.config_file import check_new, write_config

    given = given_flags(values)
    settings = make_settings(given)
    check_new(config)
    check_early(settings)
    inferred, roles = inferred_choices(settings)
    write_config(config, {name: getattr(settings, name) for name in given} | inferred, roles)
    click.echo(f"Wrote {config}. Run it with: reportgen run --config {config}")
    if needed := variables(config):
        click.echo(f"It holds no secret. Put the full URLs in these environment variables: {', '.join(needed)}")


@click.command(cls=ByTopic)
@config_option
@click.option(
    "--for",
    "scheduler",
    type=click.Choice(list(SCHEDULERS)),
    default="windows" if sys.platform == "win32" else "cron",
    show_default=True,
    help="The scheduler.",
)
@click.option(
    "--every",
    metavar="PERIOD",
    type=click.Choice(["day", *DAYS, "month"], case_sensitive=False),
    default="monday",
    show_default=True,
    help="day, a weekday, or month.",
)
@click.option("--at", metavar="HH:MM", type=click.DateTime(["%H:%M"]), default="06:00", show_default=True, help="When.")
def schedule(config: Path, scheduler: str, every: str, at: datetime) -> None:
    """Print an entry for cron, systemd, Task Scheduler or GitHub Actions."""
    from reportgen.config import variables

    if not config.exists():
        click.echo(f"Warning: there is no {config} yet. `reportgen init` writes it.", err=True)
    secrets = variables(config) if config.exists() else ()
    job = Job(Path(sys.executable).absolute(), config.absolute(), every, at.time(), secrets)
    click.echo(SCHEDULERS[scheduler](job), nl=False)
