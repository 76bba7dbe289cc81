"""What whole scenes cost: a dataset from an empty cache, its memory at ten times the rows, and a cached row.

python benchmarks/scenes.py [dataset] [row] [--keep DIR]
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
from row_cost import cached_row_ms
from usage import Usage, measure

SIZE = "size=640x480"


def time_dataset(count: int, scratch: Path) -> None:
    """Render scenes from an empty cache, and then again with the plates cached, at a tenth and at all of the rows."""

    def render(rows: int, name: str) -> Usage:
        command = ["render", "--recipe=scene_wild", f"--count={rows}", "--workers=2", f"--out={scratch / name}"]
        return measure(command, scratch / "cache")

    cold = render(count, "cold")
    table = pq.read_table(scratch / "cold/data", columns=["plate_id"])
    views = Counter(table["plate_id"].to_pylist())
    print(f"{count} scenes from an empty cache: {cold.seconds / 60:.1f} minutes, {cold.peak_mb:.0f} MB a worker.")
    print(f"{len(views)} views, of which the commonest has {max(views.values()) / count:.1%} of the rows.")
    print(f"{count_arrangements(scratch / 'cold')} different arrangements.", flush=True)
    few, many = render(count // 10, "few"), render(count, "many")
    print(f"Cached: {few.peak_mb:.0f} MB for {count // 10} rows, and {many.peak_mb:.0f} MB for {count}.")
    print(f"Those {count} take {many.seconds / 60:.1f} minutes.", flush=True)


def count_arrangements(dataset: Path) -> int:
    """Count the different combinations of a view, a crop and the layers in it. Faces and colours are left out."""
    arrangements = set()
    for shard in sorted(dataset.glob("data/*.parquet")):
        for batch in pq.ParquetFile(shard).iter_batches(64, columns=["plate_id", "spec"]):
            for row in batch.to_pylist():
                spec = json.loads(row["spec"])
                look = spec["appearance"]
                layers = {look["shot"].get("layer"), *(one["layer"] for one in spec.get("neighbours", ()))}
                layers.update(look["shot"]["props"])
                arrangements.add((row["plate_id"], json.dumps(look["framing"]), frozenset(layers)))
    return len(arrangements)


def compare_rows(scratch: Path) -> None:
    """Compare a cached scene of four instruments with a close-up of the same size."""
    close_up = cached_row_ms("gauge_wild", 240, scratch, 12, [SIZE])
    scene = cached_row_ms("scene_wild", 240, scratch, 12, [SIZE, "scenery.instruments=4"])
    for name, (plain, masked) in {"gauge_wild": close_up, "four instruments": scene}.items():
        print(f"{name}: {plain:.1f} CPU ms a row, {plain / close_up[0]:.2f} times. Masks add {masked / plain - 1:.0%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["dataset", "row"])
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the datasets and the cache")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        scratch = arguments.keep or Path(temporary)
        scratch.mkdir(exist_ok=True)
        if "dataset" in arguments.parts:
            time_dataset(arguments.count, scratch)
        if "row" in arguments.parts:
            compare_rows(scratch)


if __name__ == "__main__":
    main()
