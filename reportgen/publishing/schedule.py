"""Entries that make the system's own scheduler run reportgen."""

import json
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from datetime import time
from html import escape
from pathlib import PurePath

from reportgen.errors import InputError

DAYS = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")


@dataclass(frozen=True)
class Job:
    python: PurePath
    config: PurePath
    #: "day", "month" (the first of each), or one of DAYS.
    every: str
    at: time
    #: The environment variables that the settings file reads.
    secrets: tuple[str, ...] = ()

    @property
    def command(self) -> list[str]:
        # -P keeps a stray module in the working folder from replacing a library.
        return [str(self.python), "-P", "-m", "reportgen", "run", "--config", str(self.config)]

    @property
    def cron_time(self) -> str:
        weekday = DAYS.index(self.every) if self.every in DAYS else "*"
        return f"{self.at.minute} {self.at.hour} {1 if self.every == 'month' else '*'} * {weekday}"

    def __post_init__(self) -> None:
        if any(character < " " for word in self.command for character in word):
            raise InputError(f"A scheduler cannot take the control character in {self.command!r}. Rename the folder.")


def cron(job: Job) -> str:
    if any("\\" in word for word in job.command):
        raise InputError("Versions of cron disagree about the backslash in this path. Choose another --for.")
    command = shlex.join([*job.command, "--quiet"]).replace("%", "\\%")  # cron ends a command at a bare %
    secrets = "".join(f"# Set above it: {name}=...\n" for name in job.secrets)
    return f"# Add this line with `crontab -e`. cron mails you any error.\n{secrets}{job.cron_time} {command}\n"


def systemd(job: Job) -> str:
    # systemd allows these characters in an argument, but not in the program's path.
    through_env = ["/usr/bin/env"] if set(job.command[0]) & set("'\"\\") else []
    program, *arguments = *through_env, *job.command
    command = " ".join(_unit_word(word) for word in (program, *(word.replace("$", "$$") for word in arguments)))
    days = {"day": "*-*-*", "month": "*-*-01"}.get(job.every) or f"{job.every[:3].title()} *-*-*"
    secrets = f"# Set {', '.join(job.secrets)} in this file, one NAME=value a line.\nEnvironmentFile=%E/reportgen.env\n"
    return f"""\
# ~/.config/systemd/user/reportgen.service
[Unit]
Description=Write the reportgen report

[Service]
Type=oneshot
{secrets if job.secrets else ""}ExecStart={command}

# ~/.config/systemd/user/reportgen.timer
# Start it with: systemctl --user enable --now reportgen.timer && loginctl enable-linger
[Unit]
Description=Schedule the reportgen report

[Timer]
OnCalendar={days} {job.at:%H:%M}
Persistent=true

[Install]
WantedBy=timers.target
"""


def _unit_word(word: str) -> str:
    return json.dumps(word, ensure_ascii=False).replace("%", "%%")


def task_scheduler(job: Job) -> str:
    """XML, since `schtasks /TR` is limited to 261 characters and is quoted differently in each shell."""
    months = "January February March April May June July August September October November December"
    calendar = {
        "day": "<ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>",
        "month": "<ScheduleByMonth><DaysOfMonth><Day>1</Day></DaysOfMonth><Months>"
        + "".join(f"<{month}/>" for month in months.split())
        + "</Months></ScheduleByMonth>",
    }.get(job.every) or (
        f"<ScheduleByWeek><DaysOfWeek><{job.every.title()}/></DaysOfWeek>"
        "<WeeksInterval>1</WeeksInterval></ScheduleByWeek>"
    )
    secrets = f"<!-- Set these with setx: {', '.join(job.secrets)} -->\n" if job.secrets else ""
    task = f"""\
<!-- Save as reportgen.xml, then run: schtasks /Create /TN reportgen /XML reportgen.xml -->
{secrets}<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <CalendarTrigger>
      <StartBoundary>2024-01-01T{job.at:%H:%M}:00</StartBoundary>
      {calendar}
    </CalendarTrigger>
  </Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec>
      <Command>"{escape(job.command[0])}"</Command>
      <Arguments>{escape(subprocess.list2cmdline(job.command[1:]))}</Arguments>
    </Exec>
  </Actions>
</Task>
"""
    # Pure ASCII survives whichever encoding the shell saves it in.
    return task.encode("ascii", "xmlcharrefreplace").decode()


def github(job: Job) -> str:
    """For a self-hosted runner on this machine, where the data and the history stay between runs."""
    # The empty quotes keep GitHub from reading ${{ in a path as an expression.
    command = shlex.join(job.command).replace("${{", "$''{{")
    secrets = "".join(f"          {name}: ${{{{ secrets.{name} }}}}\n" for name in job.secrets)
    environment = f"        env:\n{secrets}" if secrets else ""
    return f"""\
# .github/workflows/reportgen.yml in a private repository, with a self-hosted runner on this machine.
name: Report
on:
  schedule:
    - cron: "{job.cron_time}" # UTC
  workflow_dispatch:
permissions: {{}}
concurrency: reportgen
jobs:
  report:
    runs-on: self-hosted
    steps:
      - shell: bash
        run: {json.dumps(command, ensure_ascii=False)}
{environment}"""


SCHEDULERS: dict[str, Callable[[Job], str]] = {
    "cron": cron,
    "systemd": systemd,
    "windows": task_scheduler,
    "github": github,
}
