"""Runs the programs that the campaign is made of."""

import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path


class Failure(Exception):
    """Ends the campaign with its message."""


def output_of(command: Sequence[str | Path], directory: Path | None = None) -> str:
    """Both of the command's streams would mix badly, so messages are shown only on failure."""
    words = [str(word) for word in command]
    installed(words[0])
    done = subprocess.run(words, cwd=directory, capture_output=True, text=True,
                          stdin=subprocess.DEVNULL, check=False)
    if done.returncode != 0:
        raise Failure(f"{shlex.join(words)} ended with status {done.returncode}\n{done.stderr}")
    return done.stdout


def installed(program: str) -> Path:
    path = shutil.which(program)
    if path is None:
        raise Failure(f"{program} is missing\n  fix: start the campaign with ./run accuracy")
    return Path(path)
