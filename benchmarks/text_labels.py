"""How many labelled texts a stock OCR model reads as labelled, when it is given their corners in clean close-ups.

It needs `pip install rapidocr-onnxruntime`, which dialforge does not depend on.
"""

import argparse
import unicodedata
from collections import Counter
from collections.abc import Iterator

import cv2
import numpy as np
from rapidocr_onnxruntime import RapidOCR

import dialforge
from dialforge.common.arrays import Array
from dialforge.dataset.schema import Row

RECIPES = ("gauge_clean", "clock_clean")
LINE_PX = 48  # the height of the model's input
MARGIN_PX = 6
# The model's alphabet has only the second of each pair.
_SAME_SIGNS = str.maketrans({"\N{MINUS SIGN}": "-", "×": "x", " ": None})


def straightened(picture: Array, quad: list[list[float]]) -> Array:
    """Return a text as an upright line."""
    corners = np.array(quad, np.float32) - 0.5  # OpenCV's first pixel has its centre at 0
    height = LINE_PX - 2 * MARGIN_PX
    width = round(height * float(np.linalg.norm(corners[1] - corners[0]) / np.linalg.norm(corners[3] - corners[0])))
    upright = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) + MARGIN_PX
    to_line = cv2.getPerspectiveTransform(corners, upright)
    return cv2.warpPerspective(picture, to_line, (width + 2 * MARGIN_PX, LINE_PX), flags=cv2.INTER_CUBIC)


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_SAME_SIGNS)


def readings(recipe: str, rows: int, model: RapidOCR) -> Iterator[tuple[Row, str]]:
    """Yield each text of a recipe's rows, with what the model reads there."""
    # Every family of the recipe, each on a plate of its own.
    for row in dialforge.iterate(recipe, count=rows, families=None, plates={"frames_per_plate": 1}):
        picture = cv2.cvtColor(np.asarray(row["image"]), cv2.COLOR_RGB2BGR)
        for text in row["objects"][0]["texts"]:
            found, _ = model(straightened(picture, text["quad"]), use_det=False, use_cls=False)
            yield text, found[0][0] if found else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=32, help="of each recipe")
    arguments = parser.parse_args()
    model = RapidOCR(intra_op_num_threads=1)
    for recipe in RECIPES:
        counts: Counter[str] = Counter()
        right: Counter[str] = Counter()
        misread = []
        for text, read in readings(recipe, arguments.rows, model):
            groups = ["all", *(["legible", f"legible {text['role']}"] if text["legible"] else [])]
            counts.update(groups)
            if plain(read) == plain(text["text"]):
                right.update(groups)
            elif text["legible"]:
                misread.append(f"{text['text']} as '{read}'")
        print(
            recipe, *(f"{group}: {right[group] / count:.1%} of {count}" for group, count in counts.items()), sep="\n  "
        )
        print("  misread:", ", ".join(misread))


if __name__ == "__main__":
    main()
