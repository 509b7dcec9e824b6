"""Runs the `console` blocks of a manual page as they are written, in a copy of a folder.

Each line that a block shows has to be printed, in that order. Measured figures may differ.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

MEASURED = re.compile(r"[\d.,]+(×| (ns|µs|ms|s|B|KiB|MiB|cases)\b)")


def outline(line: str) -> str:
    return " ".join(MEASURED.sub("#", line).split())


def commands(page: str) -> list[tuple[str, list[str]]]:
    """Each command, with the lines that are shown after it."""
    found: list[tuple[str, list[str]]] = []
    for block in re.findall(r"^```console\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        for line in block.splitlines():
            if line.startswith("$ "):
                found.append((line[2:], []))
            else:
                found[-1][1].append(line)
    return found


def main(page: Path, folder: Path) -> None:
    steps = commands(page.read_text(encoding="utf-8"))
    if not steps:
        sys.exit(f"{page} has no commands.")
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, folder.name))
        environment = {**os.environ, "BAKEOFF_CACHE": scratch}
        for command, shown in steps:
            print("$", command, flush=True)
            output = subprocess.run(
                ["bash", "-c", f"exec 2>&1; {command}"],
                cwd=copy,
                env=environment,
                stdout=subprocess.PIPE,
                encoding="utf-8",
                check=False,
            ).stdout
            printed = map(outline, output.splitlines())
            for line in shown:
                if outline(line) not in printed:
                    sys.exit(f"{output}\n{page} shows a line that was not printed there:\n{line}")


main(Path(sys.argv[1]), Path(sys.argv[2]))
