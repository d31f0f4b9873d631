"""Write docs/settings.md from the settings themselves."""

from dataclasses import MISSING, fields
from pathlib import Path

from reportgen.cli.options import choices_of
from reportgen.settings import Settings, flag_of

PAGE = Path(__file__).with_name("settings.md")
INTRODUCTION = """\
<!-- Written by `make generated` from reportgen/settings.py. -->
# Settings

A setting has one name: `test_size` in Python and in [`reportgen.toml`](schedules.md#the-settings-file), and
`--test-size` as a flag. Flags and keywords win over the file. Those marked … take a list, or a repeated flag.
"""


def _row(setting):
    about, choices = setting.metadata, choices_of(setting.type)
    name = setting.name if about.get("no_flag") else f"{flag_of(setting.name)} {about['metavar'] or ''}".strip()
    default = ",".join(setting.default) if isinstance(setting.default, tuple) else setting.default
    shown = "" if default in (None, "", MISSING) or default is False else f"`{default}`"
    text = about["help"] + (f" One of: {', '.join(f'`{one}`' for one in choices)}." if choices else "")
    return f"| `{name}`{' …' * isinstance(setting.default, tuple)} | {text} | {shown} |\n"


def page():
    groups = {}
    for setting in fields(Settings):
        groups.setdefault(setting.metadata["group"], []).append(_row(setting))
    header = "| setting | meaning | default |\n| --- | --- | --- |\n"
    return INTRODUCTION + "".join(f"\n## {group}\n\n{header}{''.join(rows)}" for group, rows in groups.items())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
