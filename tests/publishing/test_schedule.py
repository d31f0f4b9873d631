import json
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import time
from pathlib import PurePosixPath, PureWindowsPath
from xml.etree import ElementTree

import pytest
import yaml

from reportgen.errors import InputError
from reportgen.publishing.schedule import Job, cron, github, systemd, task_scheduler

AWKWARD = PurePosixPath("""/srv/it's 100% "new" $HOME ${{ x }} & 顧客/reportgen.toml""")


@pytest.fixture(params=["monday", "day", "month"])
def job(request, tmp_path):
    """Its "python" prints its arguments."""
    python = tmp_path / "my 100% env" / "python"
    python.parent.mkdir()
    python.write_text(f"#!{sys.executable} -S\nimport json, sys; print(json.dumps(sys.argv))")
    python.chmod(0o755)
    return Job(python, AWKWARD, request.param, time(6, 30), ("MAIL",))


def arguments_of(command):
    return json.loads(subprocess.run(["sh", "-c", command], capture_output=True, check=True).stdout)


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def test_cron_passes_awkward_paths_unchanged(job):
    *when, command = cron(job).splitlines()[-1].split(" ", 5)
    assert " ".join(when) == {"monday": "30 6 * * 1", "day": "30 6 * * *", "month": "30 6 1 * *"}[job.every]
    assert command.count("%") == command.count("\\%")
    assert arguments_of(command.replace("\\%", "%")) == [*job.command, "--quiet"]


@pytest.mark.parametrize("python", [None, PurePosixPath("/home/o'neil/python")])
def test_systemd_accepts_its_units(job, python, tmp_path):
    job = replace(job, python=python or job.python)
    for unit in systemd(job).split("# ~/.config/systemd/user/")[1:]:
        name, text = unit.split("\n", 1)
        (tmp_path / name).write_text(text)
    command = [tool("systemd-analyze"), "verify", *tmp_path.glob("reportgen.*")]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert (checked.returncode, "reportgen." in checked.stderr) == (0, False), checked.stderr
    assert r'''"/srv/it's 100%% \"new\" $$HOME $${{ x }} & 顧客/reportgen.toml"''' in systemd(job)


def test_github_passes_awkward_paths_unchanged(job):
    (step,) = yaml.safe_load(github(job))["jobs"]["report"]["steps"]
    assert arguments_of(step["run"]) == job.command
    assert "${{" not in step["run"]
    assert step["env"] == {"MAIL": "${{ secrets.MAIL }}"}


def test_actionlint_accepts_the_workflow(job):
    command = [tool("actionlint"), "-shellcheck=", "-"]
    checked = subprocess.run(command, input=github(job), capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


def test_the_windows_task_is_well_formed_and_quoted(job):
    job = replace(job, python=PureWindowsPath(r"C:\My Env\python.exe"), config=PureWindowsPath(r"C:\R & D\顧客.toml"))
    task = ElementTree.fromstring(task_scheduler(job).encode("ascii"))
    assert task.findtext(".//{*}Command") == r'"C:\My Env\python.exe"'
    assert task.findtext(".//{*}Arguments").endswith(r'--config "C:\R & D\顧客.toml"')


def test_a_line_break_in_a_path_is_refused():
    with pytest.raises(InputError, match="control character"):
        Job(PurePosixPath("/bin/python"), PurePosixPath("/a\nb.toml"), "day", time(6))
