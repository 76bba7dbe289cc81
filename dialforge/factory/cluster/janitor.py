"""Clears up after a cluster of our own, even if its driver is killed. Ray's agents would linger for a minute."""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import psutil


@contextmanager
def janitor(folder: str, processes: Sequence[psutil.Process]) -> Iterator[None]:
    """Its input ends when the block does, or this process."""
    command = [sys.executable, "-m", __name__, folder, *(str(process.pid) for process in processes)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
        yield


def _clear_up(folder: str, *numbers: str) -> None:
    # A Process knows when it began, so one that has taken over a number is left alone.
    processes = []
    for number in numbers:
        with suppress(psutil.Error):
            processes.append(psutil.Process(int(number)))
    sys.stdin.read()
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _clear_up(*sys.argv[1:])
