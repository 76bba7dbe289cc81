"""What `dialforge read` costs for one photograph, and for each further one, beside another model if one is named.

python benchmarks/reader.py FOLDER [--model M]
"""

import argparse
import tempfile
from pathlib import Path

from usage import measure

MOST_PHOTOGRAPHS = 41


def costs(photographs: list[str], flags: list[str]) -> tuple[float, float, float]:
    """Return the CPU seconds of a call on one photograph, those of each further one, and the peak megabytes."""
    with tempfile.TemporaryDirectory() as cache:
        measure(["read", photographs[0], *flags], Path(cache))  # this fills the disk's cache
        one = measure(["read", photographs[0], *flags], Path(cache))
        many = measure(["read", *photographs, *flags], Path(cache))
    return one.cpu_seconds, (many.cpu_seconds - one.cpu_seconds) / (len(photographs) - 1), many.peak_mb


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="two JPEG files or more, of which some are taken evenly")
    parser.add_argument("--model", help="a model to compare with")
    arguments = parser.parse_args()
    files = sorted(map(str, arguments.folder.glob("*.jpg")))
    if len(files) < 2:
        parser.error(f"{arguments.folder} has fewer than two .jpg files")
    photographs = files[:: max(1, len(files) // MOST_PHOTOGRAPHS)][:MOST_PHOTOGRAPHS]

    bundled = costs(photographs, [])
    other = costs(photographs, [f"--model={arguments.model}"]) if arguments.model else None
    for place, name in enumerate(("CPU seconds for one", "CPU seconds for each further one", "peak MB")):
        ratio = f", {bundled[place] / other[place]:.2f} times the other's" if other else ""
        print(f"{name}: {bundled[place]:.2f}{ratio}")


if __name__ == "__main__":
    main()
