"""The numerals, units and multipliers of a Frame, each with its corners in the picture."""

import re

from dialforge.art.patch import Patch, corners_of
from dialforge.dataset.schema import Row
from dialforge.engines.frame import Frame

_LEAST_UNCOVERED = 0.85  # of the ink of a text that counts as legible
_MULTIPLIER = re.compile(r".*×.*|[\d.,/ ]+")


def texts_of(frame: Frame) -> list[Row] | None:
    """Return the texts of a Frame's face, or None if it was drawn flat, photographed or repainted."""
    spec = frame.spec
    if spec.is_flat or spec.style.face.photo or spec.diffusion:
        return None
    verdict = frame.verdict
    seen = zip(verdict.print_flaws, verdict.print_uncovered, strict=True)
    texts = [(patch, flaw, uncovered) for (patch, flaw), uncovered in seen if patch.text]
    if not texts:
        return []
    clockwise_from_top_left = corners_of([patch for patch, _, _ in texts])[:, ::-1]
    quads = frame.projection.project(clockwise_from_top_left.reshape(-1, 2)).reshape(-1, 4, 2).round(2).tolist()
    return [
        {
            "text": patch.text,
            "role": _role_of(patch),
            "dial": patch.dial,
            "value": patch.value if patch.kind == "numeral" else None,
            "quad": quad,
            "visibility": uncovered,
            "legible": not flaw and uncovered >= _LEAST_UNCOVERED,
        }
        for (patch, flaw, uncovered), quad in zip(texts, quads, strict=True)
    ]


def _role_of(patch: Patch) -> str:
    if patch.kind in ("numeral", "other_numeral"):
        return "numeral"
    if patch.kind == "letter":
        return "letter"
    return "multiplier" if _MULTIPLIER.fullmatch(patch.text) else "unit"
