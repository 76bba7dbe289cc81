"""What a row of each recipe costs once its plates are cached, as a ratio to a row of the first recipe.

python benchmarks/row_cost.py [RECIPE ...]
"""

import argparse
import tempfile
from pathlib import Path

from usage import measure

RECIPES = ("gauge_wild", "meter_wild", "linear_wild")
PLATES = 24


def cached_row_ms(recipe: str, rows: int, scratch: Path) -> float:
    """Return the CPU milliseconds of one more row, so that start-up is left out."""

    def cpu_seconds(name: str, count: int) -> float:
        keys = ["--set", f"plates.limit={PLATES}", "--set", f"plates.frames_per_plate={rows // PLATES}"]
        command = ["render", "--recipe", recipe, "--count", str(count), "--workers", "1", *keys]
        return measure([*command, "--out", str(scratch / recipe / name)], scratch / "cache").cpu_seconds

    cpu_seconds("baking", rows)
    return 1000 * (cpu_seconds("cached", rows) - cpu_seconds("start-up", 1)) / (rows - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="*", default=RECIPES)
    parser.add_argument("--rows", type=int, default=480, help=f"a multiple of {PLATES}, which is the number of plates")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        costs = [cached_row_ms(recipe, arguments.rows, Path(scratch)) for recipe in arguments.recipes]
    for recipe, cost in zip(arguments.recipes, costs, strict=True):
        print(f"{recipe:<14}{cost:6.1f} CPU ms a row{cost / costs[0]:6.2f} times {arguments.recipes[0]}")


if __name__ == "__main__":
    main()
