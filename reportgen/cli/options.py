"""Flags made from the settings, and help that lists them by topic."""

from collections.abc import Iterable
from dataclasses import Field, fields
from typing import Any, Literal, get_args, get_origin

import click

from reportgen.settings import Settings, flag_of


class Flag(click.Option):
    """Takes text as typed. `make_settings` checks it, as it does for the settings file and the Python call."""

    def __init__(self, setting: Field[Any]) -> None:
        about, choices = setting.metadata, choices_of(setting.type)
        default = ",".join(setting.default) if isinstance(setting.default, tuple) else setting.default
        text = about["help"] + (f" One of: {', '.join(choices)}." if choices else "")
        super().__init__(
            [flag_of(setting.name)],
            is_flag=setting.type is bool or None,
            multiple=get_origin(setting.type) is tuple,
            default=None,
            metavar=about["metavar"] or ("NAME,…" if about.get("commas") else "NAME"),
            help=text + (f" Default: {default}." if default not in (None, "") and setting.type is not bool else ""),
        )
        self.topic = about["group"]


def choices_of(annotation: Any) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return next((found for inner in get_args(annotation) if (found := choices_of(inner))), ())


def flags(topics: Iterable[str] | None = None, names: Iterable[str] = ()) -> list[click.Parameter]:
    return [
        Flag(setting)
        for setting in fields(Settings)
        if not setting.metadata.get("no_flag")
        and (topics is None or setting.metadata["group"] in topics or setting.name in names)
    ]


def given_flags(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, (), False)}


class ByTopic(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        topics: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                topics.setdefault(getattr(parameter, "topic", "General"), []).append(record)
        for topic, records in topics.items():
            with formatter.section(topic):
                formatter.write_dl(records)
