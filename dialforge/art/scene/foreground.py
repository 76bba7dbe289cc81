"""Paint what lies between the dial and the camera. Each painter takes a canvas in dial radii, with y up."""

from typing import Any

import skia

from dialforge.art.canvas import brush, polar, polyline
from dialforge.art.clouds import sample_cloud
from dialforge.art.coats import Coat, ramp, rings
from dialforge.common.streams import Stream
from dialforge.spec.appearance import Film, Obstacle, Shade
from dialforge.spec.material import Color
from dialforge.spec.style import Liquid

_BLACK = (0.0, 0.0, 0.0)
_WHITE = (1.0, 1.0, 1.0)
_MIST = (0.62, 0.64, 0.66)
_HANDWRITING = (0.03, 0.03, 0.06)
_LAMP_TINTS = (_WHITE, (0.8, 0.9, 1.0), (1.0, 0.9, 0.7))
_OUT_OF_VIEW = 30.0
_DARKNESS = rings((0.4, 0.65, 1), (0, 0.6, 1))
# A liquid's surface shows as three lines. Each has a depth below it, a colour and an opacity.
_MENISCUS_LINES = ((0.0, _BLACK, 0.6), (0.018, (0.95, 0.95, 0.95), 0.45), (0.04, _BLACK, 0.18))
_MOST_DROPS = 90
_TWIGS = 14


def paint_shade(canvas: Any, shade: Shade) -> None:
    """Paint the shadow of something that is out of view."""
    stream = Stream("shade", shade.seed)
    if shade.kind == "dapple":
        sample_cloud("soft" if shade.softness > 0.1 else "blotched", _BLACK, shade.depth, 7, stream).paint(canvas)
        return
    with skia.AutoCanvasRestore(canvas):
        canvas.rotate(stream.uniform(0, 360))
        start = stream.uniform(-0.7, 0.7)
        length = shade.softness + stream.uniform(0.2, 0.7)
        blur = shade.softness / length / 4
        places = (0.25 - blur, 0.25 + blur, 0.75 - blur, 0.75 + blur)
        # Bars are one edge and its mirror image, over and over.
        edges = ramp(places, (0, 1, 1, 0), repeats=True) if shade.kind == "bars" else ramp(places, (0, 1, 1, 1))
        Coat(edges, side=2 * length, y=start - length / 2, turn_deg=90, opacity=shade.depth).paint(canvas)


def paint_night(canvas: Any, depth: float) -> None:
    """Darken all but a pool of light on the dial."""
    Coat(_DARKNESS, side=4, x=-2, y=2, opacity=depth).paint(canvas)


def paint_liquid(canvas: Any, liquid: Liquid) -> None:
    """Paint the tint of the liquid in a filled gauge, and the line of its surface on the glass."""
    red, _, blue = liquid.color
    yellowness = red - blue
    canvas.drawRect(skia.Rect(-2, -2, 2, liquid.level), brush(liquid.color, 0.04 + 0.25 * yellowness))
    for depth, color, opacity in _MENISCUS_LINES:
        at_the_rim = liquid.level + 0.06 - depth
        in_the_middle = liquid.level - 0.02 - depth
        surface = skia.Path()
        surface.moveTo(-1.1, at_the_rim)
        surface.cubicTo(-0.6, in_the_middle, 0.6, in_the_middle, 1.1, at_the_rim)
        canvas.drawPath(surface, brush(color, opacity, line=0.016))


def paint_film(canvas: Any, film: Film) -> None:
    """Paint condensation and reflections on the glass."""
    stream = Stream("film", film.seed)
    if film.condensation:
        _paint_condensation(canvas, film.condensation, stream)
    if film.reflections:
        for _ in range(1 + stream.below(3)):
            _paint_reflection(canvas, film.reflections, stream)


def paint_obstacle(canvas: Any, obstacle: Obstacle) -> None:
    """Paint an obstacle. Each kind is laid out across the top of the dial, on a canvas that is turned."""
    stream = Stream("obstacle", obstacle.seed)
    y = obstacle.distance
    half = obstacle.width / 2
    with skia.AutoCanvasRestore(canvas):
        canvas.rotate(obstacle.turn_deg)
        if obstacle.kind == "bar":
            bar = skia.Rect(-_OUT_OF_VIEW, y - half, _OUT_OF_VIEW, y + half)
            canvas.drawRect(bar, _cylinder_paint(obstacle, (0, y - half), (0, y + half)))
        elif obstacle.kind == "finger":
            finger = skia.Rect(-half, y, half, _OUT_OF_VIEW)
            canvas.drawRoundRect(finger, half, 1.3 * half, _cylinder_paint(obstacle, (-half, 0), (half, 0)))
        elif obstacle.kind in ("tag", "sheet"):
            _paint_paper(canvas, obstacle, stream)
        else:
            _paint_cable(canvas, obstacle, stream)
        if obstacle.kind == "branch":
            for _ in range(_TWIGS):
                _paint_twig(canvas, obstacle, stream)


def _blurred(paint: Any, blur: float) -> Any:
    blurred = skia.Paint(paint)
    blurred.setMaskFilter(skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, max(blur, 1e-3)))
    return blurred


def _cylinder_paint(obstacle: Obstacle, one_edge: tuple[float, float], other_edge: tuple[float, float]) -> Any:
    """Return a paint that makes an obstacle look round, by being dark at these two edges and light between them."""
    red, green, blue = obstacle.color
    dark: Color = (0.3 * red, 0.3 * green, 0.3 * blue)
    light: Color = (1.4 * red + 0.03, 1.4 * green + 0.03, 1.4 * blue + 0.03)
    colors = [brush(color).getColor() for color in (dark, light, dark)]
    shader = skia.GradientShader.MakeLinear([one_edge, other_edge], colors, [0.0, 0.6, 1.0])
    return _blurred(skia.Paint(AntiAlias=True, Shader=shader), obstacle.blur)


def _paint_condensation(canvas: Any, amount: float, stream: Stream) -> None:
    """Paint mist, and a cluster of drops that each have a dark rim and a glint."""
    sample_cloud("soft", _MIST, 0.65 * amount, 3.5, stream).paint(canvas)
    middle_x, middle_y = polar(0.5, stream.uniform(0, 360))
    for _ in range(round(_MOST_DROPS * amount)):
        x, y = polar(stream.unit() ** 0.5, stream.uniform(0, 360))
        radius = 0.008 + 0.03 * stream.unit() ** 3
        canvas.drawCircle(middle_x + x, middle_y + y, radius, brush(_BLACK, 0.25, line=0.007))
        canvas.drawCircle(middle_x + x, middle_y + y - 0.3 * radius, 0.5 * radius, brush(_WHITE, 0.5))


def _paint_reflection(canvas: Any, strength: float, stream: Stream) -> None:
    with skia.AutoCanvasRestore(canvas):
        canvas.translate(*polar(stream.uniform(0.1, 0.9), stream.uniform(0, 360)))
        canvas.rotate(stream.uniform(0, 360))
        tint = stream.pick(_LAMP_TINTS)
        size = 0.03 * 30 ** stream.unit()
        # A small light is bright, and a broad one is a veil.
        opacity = round(strength * min(1.0, 0.07 + 0.07 / size), 2)
        shape = skia.Rect(-size * stream.uniform(1, 3), -size, size, size)
        corner = size * stream.unit()
        canvas.drawRoundRect(shape, corner, corner, _blurred(brush(tint, opacity), stream.uniform(0.01, 0.05)))


def _paint_paper(canvas: Any, obstacle: Obstacle, stream: Stream) -> None:
    """Paint a tag or a sheet, with its shadow and four lines of writing."""
    half = obstacle.width / 2
    top, bottom = (0, 1.5 * obstacle.width) if obstacle.kind == "tag" else (-half, half)
    paper = skia.Rect(-half, top, half, bottom)
    canvas.translate(0, obstacle.distance)
    canvas.drawRect(paper, _blurred(brush(_BLACK, 0.4), 0.025))
    canvas.drawRect(paper, _blurred(brush(obstacle.color), obstacle.blur))
    for line in range(1, 5):
        y = paper.top() + paper.height() * line / 5
        end = stream.uniform(0.2, 0.8) * half
        canvas.drawPath(polyline([(-0.8 * half, y), (end, y)]), brush(_HANDWRITING, 0.7, line=0.015))


def _paint_cable(canvas: Any, obstacle: Obstacle, stream: Stream) -> None:
    """Paint a sagging line, which is a cable or the stem of a branch."""
    sag = stream.uniform(0, 3)
    path = skia.Path()
    path.moveTo(-10, obstacle.distance + sag)
    path.quadTo(0, obstacle.distance - sag, 10, obstacle.distance + sag)
    canvas.drawPath(path, _blurred(brush(obstacle.color, line=obstacle.width), obstacle.blur))


def _paint_twig(canvas: Any, branch: Obstacle, stream: Stream) -> None:
    with skia.AutoCanvasRestore(canvas):
        canvas.translate(stream.uniform(-1.8, 1.8), branch.distance)
        canvas.rotate(stream.uniform(-110, 110))
        length = stream.uniform(0.15, 0.5)
        leaf_radius = stream.uniform(0.04, 0.08)
        bark = _blurred(brush(branch.color, line=0.4 * branch.width), branch.blur)
        canvas.drawPath(polyline([(0, 0), (0, length)]), bark)
        is_bare = branch.seed % 3 == 0
        if not is_bare:
            green = (stream.uniform(0.02, 0.08), stream.uniform(0.06, 0.2), 0.015)
            leaf = skia.Rect(-leaf_radius, length - leaf_radius, leaf_radius, length + 3 * leaf_radius)
            canvas.drawOval(leaf, _blurred(brush(green), branch.blur))
