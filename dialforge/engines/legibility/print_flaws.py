"""Look for each patch of a face's print in the finished picture, and say what is wrong with it."""

import math
from typing import NamedTuple

import numpy as np

from dialforge.art.colors import BLUE_WEIGHT, GREEN_WEIGHT, RED_WEIGHT
from dialforge.art.patch import TEXT_MARGIN, Patch, corners_of
from dialforge.common.arrays import Array, kernel
from dialforge.engines.light import BLUE_SHARE, GREEN_SHARE, LUMINANCE, RED_SHARE
from dialforge.engines.traced.lit_scene import LitScene
from dialforge.spec.spec import Spec

Flaw = str | None  # None: nothing is wrong, or only that a pointer lies over the patch
HIDDEN = "hidden"
SMALL = "too small or blurred"
FAINT = "lost in glare, darkness or blur"

_LEAST_CONTRAST = 20.0  # of 255, between ink and ground
_LEAST_CORRELATION = 0.55
_LEAST_DETAIL_PX = 2.5  # across a character, or from one mark to the next
_LEAST_TEXT_PX = 4.8
_MOST_HIDDEN = 0.3
_MOST_OVERLAPPED = 0.3
# This takes a quad's corners to its middle, and to the mean of its sides that run right and of those that run up.
_TO_MIDDLE_AND_SIDES = np.array([(0.25, 0.25, 0.25, 0.25), (-0.5, 0.5, 0.5, -0.5), (-0.5, -0.5, 0.5, 0.5)])


class _Measures(NamedTuple):
    """How one patch shows in the picture."""

    width_px: float
    height_px: float
    hidden: float  # the share of its ink that is behind something, or of its area that is outside the picture
    overlapped: float  # the share of its ink that is under pointers
    slope: float  # of the picture's brightness against the print's
    correlation: float  # between the two


_WIDTH, _HEIGHT, _HIDDEN_SHARE, _OVERLAPPED_SHARE, _SLOPE, _CORRELATION = range(6)  # those fields, in a table


def find_flaws(spec: Spec, scene: LitScene, image: Array) -> tuple[list[Flaw], list[float]]:
    """Return the flaw of each patch of a scene's artwork, and the share of each one's ink that nothing covers."""
    patches = scene.artwork.patches
    ground = 255 * float(LUMINANCE @ spec.style.face.ground)
    ink = 255 * float(LUMINANCE @ spec.style.face.ink)
    quads = scene.camera.project_face(corners_of(patches))
    table = np.zeros((len(quads), len(_Measures._fields)))
    _measure_quads(
        table,
        _TO_MIDDLE_AND_SIDES @ quads,
        np.hstack([quads.min(axis=1) - 1, quads.max(axis=1) + 1]),
        image,
        scene.albedo,
        scene.pointers.slot,
        scene.hidden_pixels(),
        scene.relief.cover,
        scene.to_relief,
        ground,
    )
    blur_px = spec.appearance.blur.radius_px(spec.size)
    flaws = [
        _flaw_of(patch, _Measures(*row), abs(ink - ground), blur_px)
        for patch, row in zip(patches, table.tolist(), strict=True)
    ]
    uncovered = np.clip(1 - table[:, _HIDDEN_SHARE] - table[:, _OVERLAPPED_SHARE], 0, 1)
    return flaws, uncovered.round(3).tolist()


def _flaw_of(patch: Patch, measures: _Measures, print_contrast: float, blur_px: float) -> Flaw:
    if measures.hidden > _MOST_HIDDEN:
        return HIDDEN
    is_faint = measures.slope * print_contrast < _LEAST_CONTRAST or measures.correlation < _LEAST_CORRELATION
    if is_faint and measures.overlapped < _MOST_OVERLAPPED:
        return FAINT
    is_low_text = patch.kind != "marks" and measures.height_px / (1 + TEXT_MARGIN) < _LEAST_TEXT_PX + blur_px
    detail_px = measures.width_px * (patch.detail / patch.width)
    return SMALL if is_low_text or detail_px < _LEAST_DETAIL_PX + blur_px else None


@kernel
def _measure_quads(
    table: Array,
    quads: Array,
    boxes: Array,
    image: Array,
    albedo: Array,
    pointers: Array,
    is_hidden: Array,
    cover: Array,
    to_cover: Array,
    ground: float,
) -> None:
    """Fill a table of zeros with the `_Measures` of each quad, given as its middle and two sides, and its box."""
    rows, columns = pointers.shape
    for index in range(len(quads)):
        quad, box, measures = quads[index], boxes[index], table[index]
        middle_x, middle_y = quad[0, 0], quad[0, 1]
        right_x, right_y = quad[1, 0], quad[1, 1]
        up_x, up_y = quad[2, 0], quad[2, 1]
        area = max(abs(right_x * up_y - right_y * up_x), 1e-6)
        measures[_WIDTH] = area / math.hypot(up_x, up_y)
        measures[_HEIGHT] = area / math.hypot(right_x, right_y)
        if not (0 <= middle_x < columns and 0 <= middle_y < rows):
            measures[_HIDDEN_SHARE] = 1
            continue

        inside = outside = 0.0  # pixels of the quad that are in the picture, and those that are not
        all_ink = hidden_ink = overlapped_ink = 0.0
        count = sum_printed = sum_seen = sum_printed_squares = sum_seen_squares = sum_products = 0.0
        for row in range(max(-rows, int(box[1])), min(2 * rows, int(box[3]))):
            for column in range(max(-columns, int(box[0])), min(2 * columns, int(box[2]))):
                x, y = column + 0.5, row + 0.5
                dx, dy = x - middle_x, y - middle_y
                if max(abs(dx * up_y - dy * up_x), abs(dx * right_y - dy * right_x)) > area / 2:
                    continue
                if not (0 <= row < rows and 0 <= column < columns):
                    outside += 1
                    continue
                inside += 1
                red, green, blue = albedo[row, column, 0], albedo[row, column, 1], albedo[row, column, 2]
                printed = RED_SHARE * red + GREEN_SHARE * green + BLUE_SHARE * blue
                ink = abs(printed - ground)
                all_ink += ink
                cover_x = min(int(to_cover[0, 0] * x + to_cover[0, 1] * y + to_cover[0, 2]), cover.shape[1] - 1)
                cover_y = min(int(to_cover[1, 0] * x + to_cover[1, 1] * y + to_cover[1, 2]), cover.shape[0] - 1)
                if is_hidden[row, column] or cover[cover_y, cover_x] < 0.5:
                    hidden_ink += ink
                elif pointers[row, column]:
                    overlapped_ink += ink
                else:
                    red, green, blue = image[row, column, 0], image[row, column, 1], image[row, column, 2]
                    seen = RED_WEIGHT * red + GREEN_WEIGHT * green + BLUE_WEIGHT * blue
                    count += 1
                    sum_printed += printed
                    sum_seen += seen
                    sum_printed_squares += printed * printed
                    sum_seen_squares += seen * seen
                    sum_products += seen * printed

        measures[_HIDDEN_SHARE] = max(hidden_ink / max(all_ink, 1e-6), outside / max(inside + outside, 1.0))
        measures[_OVERLAPPED_SHARE] = overlapped_ink / max(all_ink, 1e-6)
        # These are the covariance and the two variances, each times the square of the count.
        covariance = count * sum_products - sum_printed * sum_seen
        printed_variance = count * sum_printed_squares - sum_printed**2
        seen_variance = count * sum_seen_squares - sum_seen**2
        if printed_variance > 1 and seen_variance > 1:
            measures[_SLOPE] = covariance / printed_variance
            measures[_CORRELATION] = covariance / math.sqrt(printed_variance * seen_variance)
