"""What a row of each recipe costs once its plates are cached, as a ratio to the first recipe's, and what masks add.

python benchmarks/row_cost.py [RECIPE ...]
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from usage import measure

RECIPES = ("gauge_wild", "meter_wild", "linear_wild")
PLATES = 24


def cached_row_ms(
    recipe: str, rows: int, scratch: Path, plates: int = PLATES, own_keys: Sequence[str] = ()
) -> tuple[float, float]:
    """Return the CPU milliseconds of one more row, without a mask and with one. Start-up is left out."""

    def cpu_seconds(count: int, labels: str) -> float:
        keys = [f"plates.limit={plates}", f"plates.frames_per_plate={rows // plates}", f"labels=[{labels}]", *own_keys]
        command = ["render", f"--recipe={recipe}", f"--count={count}", "--workers=1", *(f"--set={key}" for key in keys)]
        return measure([*command, f"--out={tempfile.mkdtemp(dir=scratch)}"], scratch / "cache").cpu_seconds

    def row_ms(labels: str) -> float:
        return 1000 * (cpu_seconds(rows, labels) - cpu_seconds(1, labels)) / (rows - 1)

    cpu_seconds(rows, "masks")  # this bakes the plates, and compiles the kernels
    return row_ms(""), row_ms("masks")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="*", default=RECIPES)
    parser.add_argument("--rows", type=int, default=480, help=f"a multiple of {PLATES}, which is the number of plates")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        costs = [cached_row_ms(recipe, arguments.rows, Path(scratch)) for recipe in arguments.recipes]
    for recipe, (plain, masked) in zip(arguments.recipes, costs, strict=True):
        ratio = f"{plain / costs[0][0]:.2f} times {arguments.recipes[0]}"
        print(f"{recipe:<14}{plain:6.1f} CPU ms a row, {ratio}. Masks add {masked / plain - 1:.0%}.")


if __name__ == "__main__":
    main()
