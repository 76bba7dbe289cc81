"""Run a dialforge command and measure it from outside."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the command and its workers
    peak_mb: float  # of the largest process among them


def measure(arguments: list[str], cache: Path) -> Usage:
    started = time.perf_counter()
    environment = os.environ | {"DIALFORGE_CACHE": str(cache)}
    process = subprocess.Popen([sys.executable, "-m", "dialforge", *arguments], env=environment, stdout=sys.stderr)
    _, status, resources = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"dialforge {' '.join(arguments)} failed")
    kilobytes = resources.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Usage(time.perf_counter() - started, resources.ru_utime + resources.ru_stime, kilobytes / 1024)
