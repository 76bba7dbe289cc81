"""CPU time of a SynClock row at 448 px, and its ratio to a bare JPEG encode of the same pictures.

The row's figure is a whole `dialforge render` process: start-up, redrawn attempts, JPEG and Parquet included.
"""

import argparse
import tempfile
import time
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from usage import measure

import dialforge


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    rows = parser.parse_args().rows

    with tempfile.TemporaryDirectory() as scratch:
        command = ["render", "--recipe", "synclock", "--count", str(rows), "--workers", "1", "--out", f"{scratch}/set"]
        row_ms = 1000 * measure(command, Path(scratch, "cache")).cpu_seconds / rows
        pictures = [np.asarray(row["image"]) for row in islice(dialforge.read(f"{scratch}/set"), 500)]
    started = time.process_time()
    for picture in pictures:
        cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])
    jpeg_ms = 1000 * (time.process_time() - started) / len(pictures)
    print(f"{row_ms:.2f} CPU ms a row; a JPEG encode takes {jpeg_ms:.2f}; the ratio is {row_ms / jpeg_ms:.1f}")


if __name__ == "__main__":
    main()
