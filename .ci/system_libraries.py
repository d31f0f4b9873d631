"""Install the system libraries that WeasyPrint and LightGBM load, or print the line that does."""

import os
import shutil
import subprocess
import sys
from ctypes.util import find_library

LIBRARIES = ("pango-1.0", "pangoft2-1.0", "harfbuzz-subset", "gomp")
AS_ROOT = {
    "apt-get": "apt-get update && apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 libgomp1",
    "dnf": "dnf install -y pango harfbuzz libgomp",
    "pacman": "pacman -S --needed --noconfirm pango harfbuzz gcc-libs",
    "apk": "apk add pango harfbuzz-subset libgomp",
}


def succeeds(*command: str) -> bool:
    return bool(shutil.which(command[0])) and subprocess.run(command, stdout=subprocess.DEVNULL).returncode == 0


def line_left_to_run() -> str | None:
    if sys.platform == "darwin":
        packages = ("pango", "libomp")
        done = succeeds("brew", "list", *packages) or succeeds("brew", "install", *packages)
        return None if done else f"brew install {' '.join(packages)}"
    if all(find_library(name) for name in LIBRARIES):
        return None
    line = next((line for manager, line in AS_ROOT.items() if shutil.which(manager)), AS_ROOT["apt-get"])
    without_a_prompt = () if os.geteuid() == 0 else ("sudo", "--non-interactive")
    return None if succeeds(*without_a_prompt, "sh", "-c", line) else f"sudo sh -c '{line}'"


if __name__ == "__main__" and (remaining := line_left_to_run()):
    print(f"Pango, HarfBuzz-Subset or libgomp is missing. To install them, run:\n    {remaining}", file=sys.stderr)
