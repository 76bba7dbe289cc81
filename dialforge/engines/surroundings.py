"""Add to a frame what neither renderer traces: its backdrop, cast shadows, the glass's film, and obstacles."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
import skia

from dialforge.arrays import Array, kernel
from dialforge.art import foreground
from dialforge.art.backdrops import paint_backdrop
from dialforge.art.canvas import as_matrix, polygon, sheet
from dialforge.art.outlines import extent_of, outline_points
from dialforge.engines.frame import Drawing, Frame, resampled
from dialforge.engines.geometry.camera import Camera
from dialforge.engines.geometry.relief import HEIGHT_DETAIL, Relief
from dialforge.engines.photo import Layout
from dialforge.sampling.spec import Spec

_OPAQUE = 128


def add_surroundings(spec: Spec, frame: Frame) -> Array | None:
    """It changes the frame's radiance. The result is 1 where an obstacle is, if there are any."""
    look, style, camera = spec.appearance, spec.style, frame.drawing.camera
    if look.shade or look.light.night or look.film or style.liquid:
        pixels, surface = sheet(spec.size)
        _paint_on_the_dial(surface.getCanvas(), spec, camera)
        _lay_over(frame.radiance.reshape(-1, 3), pixels.reshape(-1, 4))
    if look.backdrop and frame.gaps is not None:
        brightness = np.float32(
            (1 - look.light.night) * (1 - style.housing.glow * (not style.housing.bezel_material.unlit))
        )
        # Blown-out white would eat into the case's edge, and leave it jagged.
        shown = brightness * frame.gaps ** (3 if look.backdrop.kind == "white" else 1)
        cv2.accumulateProduct(paint_backdrop(look.backdrop, spec.size), cv2.merge([shown] * 3), frame.radiance)
    if not look.obstacles:
        return None
    pixels, surface = sheet(spec.size)
    canvas = surface.getCanvas()
    canvas.setMatrix(_facing_the_camera(spec, camera))
    for obstacle in look.obstacles:
        foreground.paint_obstacle(canvas, obstacle)
    _lay_over(frame.radiance.reshape(-1, 3), pixels.reshape(-1, 4))
    return (pixels[..., 3] >= _OPAQUE).astype(np.uint8)


def _paint_on_the_dial(canvas: Any, spec: Spec, camera: Camera) -> None:
    look, housing = spec.appearance, spec.style.housing
    canvas.setMatrix(_facing_the_camera(spec, camera))
    if look.shade:
        foreground.paint_shade(canvas, replace(look.shade, depth=look.shade.depth * (1 - housing.glow)))
    if look.light.night:
        foreground.paint_night(canvas, look.light.night)
    if housing.glass:
        canvas.setMatrix(as_matrix(Layout(camera.matrix, ()).homography(housing.glass.height)))
        canvas.clipPath(polygon(outline_points(housing.opening)[::2].tolist()), True)
        if spec.style.liquid:
            foreground.paint_liquid(canvas, spec.style.liquid)
        if look.film:
            foreground.paint_film(canvas, look.film)


def _facing_the_camera(spec: Spec, camera: Camera) -> Any:
    """The dial's plane about the face's middle, without perspective, so that it has no horizon."""
    middle, half = extent_of(spec.style.housing.opening)
    origin, right, up = camera.project_face(middle + 0.01 * half.max() * np.array([(0, 0), (1, 0), (0, 1)]))
    (a, c), (b, d) = 100 * (right - origin), 100 * (up - origin)
    return skia.Matrix.MakeAll(a, b, origin[0], c, d, origin[1], 0, 0, 1)


def share_covered(drawing: Drawing, mask: Array) -> float:
    face = resampled(drawing.relief.cover, drawing.to_relief, drawing.camera.size)
    return round(float((face * mask).sum() / max(1.0, face.sum())), 4)


def with_hidden(drawing: Drawing, mask: Array) -> Drawing:
    """As if a tall solid stood wherever the mask is 1."""
    (width, height), relief, to_relief = drawing.camera.size, drawing.relief, drawing.to_relief
    cover = resampled(relief.cover, to_relief, (width, height)) * (1 - mask)
    fine = (width * HEIGHT_DETAIL, height * HEIGHT_DETAIL)
    heights = resampled(relief.height, to_relief * (1, 1, HEIGHT_DETAIL), fine)
    heights = cv2.max(heights, cv2.resize(mask * np.uint8(255), fine, interpolation=cv2.INTER_NEAREST))
    return replace(drawing, relief=Relief(cover, heights), to_relief=np.eye(2, 3))


@kernel
def _lay_over(radiance: Array, premultiplied: Array) -> None:
    for pixel in range(len(radiance)):
        alpha = premultiplied[pixel, 3]
        if alpha > 0:
            left = np.float32(255 - alpha)
            for channel in range(3):
                radiance[pixel, channel] = (radiance[pixel, channel] * left + premultiplied[pixel, channel]) / 255
