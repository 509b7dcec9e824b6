"""Follows a page of the manual as it is written, in a copy of a folder.

A block of code is added to the file whose name ends the paragraph before it. The commands of a
`console` block are run, and each line that it shows has to be printed, in that order. Measured
figures may differ.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

MEASURED = re.compile(r"[\d.,]+(×|%| (ns|µs|ms|s|B|KiB|MiB|cases)\b)|(?<=slope )[\d.]+")
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
GIT_USER = {
    f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")
}


def outline(line: str) -> str:
    return " ".join(MEASURED.sub("#", line).split())


def commands(block: str) -> list[tuple[str, list[str]]]:
    """Each command, with the lines that are shown after it."""
    found: list[tuple[str, list[str]]] = []
    for line in block.splitlines():
        if line.startswith("$ "):
            found.append((line[2:], []))
        elif line:
            found[-1][1].append(line)
    return found


def run(command: str, shown: list[str], scratch: Path) -> None:
    print("$", command, flush=True)
    if command.startswith("cd "):
        os.chdir(command.removeprefix("cd "))
        return
    ended = subprocess.run(
        ["bash", "-c", f"exec 2>&1; {command}"],
        env={**os.environ, **GIT_USER, "BAKEOFF_CACHE": str(scratch)},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=False,
    )
    if ended.returncode != 0 and not shown:
        sys.exit(f"{ended.stdout}\nThat command failed.")
    printed = map(outline, ended.stdout.splitlines())
    for line in shown:
        if outline(line) not in printed:
            sys.exit(f"{ended.stdout}\nThe page shows a line that was not printed there:\n{line}")


def main(page: Path, folder: Path) -> None:
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    if not any(language == "console" for _, language, _ in blocks):
        sys.exit(f"{page} has no commands.")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(shutil.copytree(folder, Path(scratch, folder.name)))
        for name, language, text in blocks:
            if language == "console":
                for command, shown in commands(text):
                    run(command, shown, Path(scratch))
            elif name:
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                with Path(name).open("a", encoding="utf-8") as file:
                    file.write(text)


main(Path(sys.argv[1]), Path(sys.argv[2]))
