"""Take a layer out of the place that it was traced in, as a plate of its own and a shadow."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from dialforge.common.arrays import Array
from dialforge.common.masks import Part
from dialforge.engines.geometry.camera import NEAR_CLIP, Camera, Window, box_around
from dialforge.engines.geometry.depth_map import DepthMap
from dialforge.engines.geometry.mesh import Mesh, unit
from dialforge.engines.geometry.relief import HEIGHT_DETAIL, HEIGHT_LEVELS, Relief
from dialforge.engines.geometry.solids import glass_mesh
from dialforge.engines.light import LUMINANCE, Sources, glass_reflectance
from dialforge.engines.plates.cache import StoredPlate
from dialforge.engines.plates.plate import pack_plate
from dialforge.engines.plates.separation import FACE_GREY, SHRINK, GlassPass, separate
from dialforge.spec.place import MountedHousing, View

TAG = 9  # in a layer's map of parts, beside those of a mask
# A depth map's lower codes are those of the place.
_OTHER, _CASE, _FACE, _TAG, _GLASS = range(10, 15)
_MARGIN_PX = 2
_SHADOW_REACH = 0.42  # beyond a layer's box, as a share of its shorter side
_LEAST_SHADOW_REACH_PX = 8
_SHADOW_NOISE = 0.025  # a darkening by less than this share is only the denoiser's
_MOST_VEIL = 0.45
_LEAST_LOBE = 0.002  # the mean squared angle over which glass spreads the smallest lamp


class LayerMeshes(NamedTuple):
    """The meshes of a layer, by what they are."""

    others: Sequence[Mesh]
    case: Sequence[Mesh] = ()
    face: Sequence[Mesh] = ()
    tag: Sequence[Mesh] = ()


class DialLight(NamedTuple):
    """The light at the middle of a dial, in the dial's own space."""

    probed: Sources
    listed: Sources  # as if nothing shaded the dial from them
    glow: float  # of a white face

    def matched_to(self, on_face: Array | None) -> Sources:
        """Return all sources, with the listed ones as weak as the light that was traced on the face says."""
        probed, listed = (float(one.on_face.sum(axis=0) @ LUMINANCE) for one in (self.probed, self.listed))
        left_over = listed if on_face is None else float(on_face @ LUMINANCE) - probed - self.glow
        share = min(1.2, max(0.01, left_over / max(listed, 1e-9)))
        return Sources.join(self.probed, self.listed.scaled(np.full(3, share)))


class FoundLayer(NamedTuple):
    """Where a layer shows in a view."""

    window: Window
    shadow_window: Window  # it holds `window`
    depths: DepthMap  # of `window`, with the layer in its place


def find_layer(meshes: LayerMeshes, place: DepthMap) -> FoundLayer | None:
    """Return where a camera sees a layer in its place, or None if it is out of view or wholly hidden."""
    camera = place.camera
    vertices = np.concatenate([mesh.vertices for group in meshes for mesh in group])
    vertices = vertices[(vertices - camera.position) @ camera.axes[2] > NEAR_CLIP]
    if not len(vertices):
        return None
    left, top, right, bottom = camera.pixel_window(box_around(camera.project(vertices)), _MARGIN_PX + 1)
    if left >= right or top >= bottom:
        return None
    depths = place.cropped((left, top, right, bottom))
    for code, group in zip((_OTHER, _CASE, _FACE, _TAG), meshes, strict=True):
        depths.add(group, code)
    x, y, width, height = cv2.boundingRect((depths.share(depths.codes >= _OTHER) > 0).astype(np.uint8))
    if not width:
        return None
    inner = depths.camera.pixel_window((x, y, x + width, y + height), _MARGIN_PX)
    window = left + inner[0], top + inner[1], left + inner[2], top + inner[3]
    reach = max(_LEAST_SHADOW_REACH_PX, _SHADOW_REACH * min(width, height))
    return FoundLayer(window, camera.pixel_window(window, reach), depths.cropped(inner))


class TracedLayer:
    """A layer's own light, premultiplied by its `alpha`, and how much it darkens the place round it."""

    def __init__(self, found: FoundLayer, lit: Array, whole_place: Array) -> None:
        """`lit` is the layer's shadow window as it was traced with it, and `whole_place` the view without it."""
        self._found = found
        left, top, right, bottom = found.shadow_window
        empty = whole_place[top:bottom, left:right]
        own = np.s_[found.window[1] - top : found.window[3] - top, found.window[0] - left : found.window[2] - left]
        self.alpha = found.depths.share(found.depths.codes >= _OTHER)
        self._cover = found.depths.share(found.depths.codes == _FACE)
        is_covered = np.zeros(lit.shape[:2], np.uint8)
        is_covered[own] = self.alpha > 0
        self.darkness = _darkness(lit, empty, is_covered) * _fade(found, whole_place.shape[1], whole_place.shape[0])
        behind = empty[own] * ((1 - self.alpha) * (1 - self.darkness[own]))[..., None]
        # Where the layer covers little of a pixel, what is left is mostly noise.
        most = self.alpha[..., None] * cv2.dilate(lit[own], np.ones((3, 3), np.uint8))
        self.light = np.clip(lit[own] - behind, 0, most)

    def light_on_face(self) -> Array | None:
        """Return the light that the better lit part of a dial's face gets, or None if too little of it shows."""
        on_face = self.light[self._cover == 1]
        return np.percentile(on_face, 70, axis=0) / FACE_GREY if len(on_face) else None

    def packed(self, view: View, number: int, exposure: Array, light: DialLight | None) -> StoredPlate:
        """Return the layer as it is stored. One that has an instrument needs the `light` on its dial."""
        found = self._found
        windows = np.array([found.window, found.shadow_window])
        stored = {"windows": windows, "darkness": np.round(255 * self.darkness).astype(np.uint8)}
        lit = self.light * exposure
        if light is None:
            return stored | {"base": np.dstack([np.minimum(lit, 6), 1 - self.alpha]).astype(np.float16)}

        instrument = view.instrument(number)
        camera = found.depths.camera.seen_from(instrument.mount)
        sources = light.matched_to(self.light_on_face()).scaled(exposure)
        relief = Relief(self._cover, _heights(found.depths, camera, instrument.mount.radius))
        parts = np.zeros(_GLASS, np.uint8)
        parts[[_CASE, _FACE, _TAG]] = Part.HOUSING, Part.FACE, TAG
        stored["parts"] = parts[found.depths.codes]
        glass = _glass_pass(view, instrument, found.depths, camera, sources)
        no_spill = np.zeros((*_small_size(camera)[::-1], 3), np.float32)
        layers = separate(lit, no_spill, glass, (0, 0, *camera.size), self._cover)
        return stored | pack_plate(layers, 1 - self.alpha, relief, sources)


def _darkness(lit: Array, empty: Array, is_covered: Array) -> Array:
    """Return the share of the place's light that a layer takes away. Under the layer, it goes on as it is beside it."""
    is_clear = 1 - cv2.dilate(is_covered, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    both = np.dstack([lit @ LUMINANCE, empty @ LUMINANCE]).astype(np.float32) * is_clear[..., None]
    smooth = cv2.GaussianBlur(both, (0, 0), 1.0) + 0.02 * cv2.GaussianBlur(both, (0, 0), 4.0)
    floor = 1e-4 * float(both.mean()) + 1e-9
    lost = 1 - (smooth[..., 0] + floor) / (smooth[..., 1] + floor)
    darkness: Array = np.clip((lost - _SHADOW_NOISE) / (1 - _SHADOW_NOISE), 0, 1)
    return darkness


def _fade(found: FoundLayer, width: int, height: int) -> Array:
    """Return a factor that falls to 0 towards the edges of a shadow's window, except those of the whole view."""
    factors = []
    for axis, side in enumerate((width, height)):
        start, inner_start, inner_end, end = (
            found.shadow_window[axis],
            found.window[axis],
            found.window[axis + 2],
            found.shadow_window[axis + 2],
        )
        places = (start, (start + 2 * inner_start) / 3, (end + 2 * inner_end) / 3, end)
        factors.append(np.interp(np.arange(start, end) + 0.5, places, (start == 0, 1, 1, end == side)))
    linear = np.outer(factors[1], factors[0]).astype(np.float32)
    smooth: Array = linear * linear * (3 - 2 * linear)
    return smooth


def _heights(depths: DepthMap, camera: Camera, dial_radius: float) -> Array:
    """Return the stored height above a dial's face of all that its camera sees."""
    heights = camera.position[2] - depths.heights / dial_radius * camera.rays(depths.detail)[..., 2]
    levels = np.clip(heights * HEIGHT_LEVELS, 0, 255).astype(np.uint8)
    levels[(depths.codes == _FACE) | (depths.codes == 0)] = 0
    width, height = camera.size
    stored: Array = cv2.resize(levels, (width * HEIGHT_DETAIL, height * HEIGHT_DETAIL), interpolation=cv2.INTER_AREA)
    return stored


def _small_size(camera: Camera) -> tuple[int, int]:
    return math.ceil(camera.size[0] / SHRINK), math.ceil(camera.size[1] / SHRINK)


def _glass_pass(
    view: View, instrument: MountedHousing, depths: DepthMap, camera: Camera, sources: Sources
) -> GlassPass | None:
    """Work out what a dial's glass mirrors from the light at its middle, which takes far less time than tracing it."""
    glass = instrument.housing.glass
    if not glass:
        return None
    mesh = glass_mesh(instrument.housing, glass)
    depths.add([Mesh(instrument.mount.to_place(mesh.vertices), mesh.triangles)], _GLASS)
    rays = unit(camera.cropped((0, 0, *camera.size), SHRINK).rays())
    on_glass = camera.position + rays * ((glass.height - camera.position[2]) / np.minimum(rays[..., 2:], -1e-3))
    normals = unit(np.dstack([2 * glass.dome * on_glass[..., :2].clip(-1.5, 1.5), np.ones(rays.shape[:2])]))
    mirrored_rays = rays - 2 * (rays * normals).sum(axis=2, keepdims=True) * normals

    radiance = np.zeros(rays.shape, np.float32)
    for direction, energy, spread in zip(sources.direction, sources.energy, sources.spread, strict=True):
        lobe = spread + glass.roughness**2 / 4 + _LEAST_LOBE
        radiance += np.exp(2 * (mirrored_rays @ direction - 1) / lobe)[..., None] * (energy / lobe)
    share = glass_reflectance(view.light, float(camera.position[2]) / camera.distance)
    veil = _MOST_VEIL * np.tanh(share * radiance / _MOST_VEIL)
    return GlassPass(np.dstack([veil, np.ones_like(veil[..., 0])]), depths.share(depths.codes == _GLASS), share)
