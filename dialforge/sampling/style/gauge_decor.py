"""Sample the decor that only gauges have, such as wide zones, a cut-away face, an odometer and stickers."""

import math
from dataclasses import dataclass, replace

from dialforge.art.colors import shade
from dialforge.sampling.style.decor_tools import BLACK_ON_WHITE, BRASS, WHITE_ON_BLACK, DecorTools, blend, centre_radius
from dialforge.sampling.style.face_text import with_digits
from dialforge.spec.face import ZONE_COLORS, Band, Face, Font, Label, Legend

_STEEL = (0.3, 0.3, 0.3)
_MIRROR = (0.4, 0.4, 0.4)
_INSIDE_THE_CASE = (0.07, 0.068, 0.064)  # any darker, and a black needle would be lost over it
_COLD = (0.02, 0.12, 0.5)
_WARM = (0.6, 0.03, 0.02)
_LAMPS = ((0.7, 0.03, 0.02), (0.8, 0.35, 0.01), (0.03, 0.5, 0.08), (0.03, 0.15, 0.7), (0.06, 0.06, 0.06))
_STICKER_PAPERS = ((0.8, 0.68, 0.03), (0.8, 0.68, 0.03), (0.8, 0.8, 0.77), (0.8, 0.8, 0.77), (0.2, 0.55, 0.2))
# The colours of wide zones from the low end of the scale up, and the shares of it at which each may end.
_WIDE_ZONES = (
    (("red", (0.4, 0.55)), ("yellow", (0.57, 0.64)), ("green", (1, 1))),
    (("red", (0.4, 0.55)), ("yellow", (0.57, 0.64)), ("green", (0.78, 0.9))),
    (("green", (0.5, 0.65)), ("yellow", (0.7, 0.8)), ("red", (1, 1))),
    (("green", (0.6, 0.8)), ("red", (1, 1))),
)
_WIDEST_LINE = 0.02  # a band that is wider is a zone


@dataclass(frozen=True)
class GaugeDecor(DecorTools):
    """Adds the kinds of decor that gauges have. Those that follow a scale leave a clock's face as it is."""

    def _add_arc(self, face: Face) -> Face:
        """Add a broad band of colour, or a mirror, within a gauge's numerals."""
        if not self.scale:
            return face
        color = blend(self.stream.pick((*self._palette.accents, face.ink, _MIRROR)), face.ground, 0.2)
        outer = centre_radius(face) - 0.08
        inner = outer - self.stream.uniform(0.03, 0.12)
        band = Band(round(inner, 4), round(outer, 4), color, self.scale.start_deg, self.scale.sweep_deg)
        # A second scale has taken its place.
        return face if face.other else replace(face, bands=(*face.bands, band))

    def _add_cover(self, face: Face) -> Face:
        """Add a disc behind the pivot, or a ring like the window of a movement."""
        color = self.stream.pick((BRASS, _STEEL, blend(face.ink, face.ground, 0.1)))
        hole = self.stream.pick((0, 0, 0.07))
        return self._add_ornament(face, "disc", color, hole, self.stream.uniform(0.1, 0.22))

    def _add_counter(self, face: Face) -> Face:
        """Add a window with five digits, such as the hours run or the distance."""
        digits = f"{self.stream.below(100_000):05d}"
        return self._add_window(face, digits, (0.0, self.stream.pick((0.24, -0.55))), half_width=0.22)

    def _add_stop_pin(self, face: Face) -> Face:
        """Add the pin that a needle rests against, just short of the scale's minimum."""
        if not self.scale or self.scale.is_full_circle:
            return face
        angle = math.radians(self.scale.start_deg - math.copysign(3.5, self.scale.sweep_deg))
        distance = face.radius - self.stream.uniform(0.06, 0.14)
        at = (distance * math.sin(angle), distance * math.cos(angle))
        return self._add_ornament(face, "disc", self.stream.pick((face.ink, BRASS)), 0, 0.02, at=at)

    def _add_wide_zones(self, face: Face) -> Face:
        """Lay broad zones under the marks, in place of any others. Each ends on a mark."""
        if not self.scale:
            return face
        angles = [tick.angle_deg for tick in self.scale.ticks()]
        outer = face.radius + (0 if face.numerals.outside else min(0.05, 0.98 - face.radius))
        inner = face.radius - self.stream.pick((face.minor.length, face.major.length))
        bands = [band for band in face.bands if band.outer - band.inner <= _WIDEST_LINE]
        start = angles[0]
        for color, ends in self.stream.pick(_WIDE_ZONES):
            end = angles[round(self.stream.within(ends) * (len(angles) - 1))]
            bands.insert(
                0, Band(round(inner, 4), round(outer, 4), ZONE_COLORS[color], round(start, 4), round(end - start, 4))
            )
            start = end
        return replace(face, bands=tuple(bands))

    def _add_cold_and_warm(self, face: Face) -> Face:
        """Colour the low end of a thermometer blue and its high end red, in its numerals or with arcs."""
        if not self.scale or face.other:
            return face
        if face.ground[1] > 0.3 and self.stream.chance(0.5):
            return replace(face, numeral_inks=(_COLD, _WARM))
        outer = centre_radius(face) - 0.05
        inner = outer - self.stream.uniform(0.05, 0.14)
        sweep = round(self.scale.sweep_deg * self.stream.uniform(0.2, 0.4), 4)
        ends = ((_COLD, self.scale.start_deg), (_WARM, self.scale.start_deg + self.scale.sweep_deg - sweep))
        bands = (Band(round(inner, 4), round(outer, 4), color, round(start, 4), sweep) for color, start in ends)
        return replace(face, bands=(*face.bands, *bands))

    def _add_rays(self, face: Face) -> Face:
        """Part the numerals with long lines, as large outdoor thermometers do."""
        return replace(face, rays=round(face.numerals.height * self.stream.uniform(1.5, 2.2), 4))

    def _add_cutaway(self, face: Face) -> Face:
        """Cut a horseshoe out of the face, through which the dark inside of the case shows."""
        if face.other:
            return face
        stream = self.stream
        outer = centre_radius(face) - stream.uniform(0.02, 0.08)
        inner = outer * stream.uniform(0.3, 0.62)
        span_deg = round(stream.uniform(220, 300))
        face = self._add_ornament(face, "sector", _INSIDE_THE_CASE, inner, outer, count=span_deg)
        for _ in range(3 + stream.below(8)):
            face = self._add_contact(face, inner, outer, stream.uniform(-0.42, 0.42) * span_deg)
        # Nothing is printed on a hole, and the unit goes between its ends.
        units = (replace(legend, y=-0.36) for legend in face.legends if legend.is_unit)
        return replace(face, legends=(*units, *(one for one in face.legends if one.y < -outer and not one.is_unit)))

    def _add_contact(self, face: Face, inner: float, outer: float, angle_deg: float) -> Face:
        """Add one of the parts that catch the light behind a cut-away face: a contact, its arm or a screw."""
        stream = self.stream
        color = shade(stream.pick((BRASS, _STEEL, _STEEL, _WARM)), stream.uniform(0.15, 1.3))
        near = stream.uniform(inner, (inner + outer) / 2)
        far = stream.uniform(near + 0.02, outer)
        part = stream.pick(("contact", "arm", "screw"))
        if part == "contact":
            return self._add_ornament(face, "sector", color, near, far, count=4 + stream.below(22), turn_deg=angle_deg)
        if part == "arm":
            return self._add_ornament(face, "sector", color, inner, far, count=3 + stream.below(5), turn_deg=angle_deg)
        middle, angle = (near + far) / 2, math.radians(angle_deg)
        radius = stream.uniform(0.015, 0.05)
        at = (middle * math.sin(angle), middle * math.cos(angle))
        return self._add_ornament(face, "disc", color, radius * stream.pick((0, 0.5)), radius, at=at)

    def _add_movement(self, face: Face) -> Face:
        """Open the middle of the face, to show the capsule, the wheels and the levers of an aneroid."""
        if face.other:
            return face
        stream = self.stream
        radius = min(stream.uniform(0.26, 0.4), centre_radius(face) - 0.2)
        if radius < 0.12:
            return face
        metal = stream.pick((BRASS, BRASS, _STEEL))
        face = self._add_ornament(face, "disc", metal, 0, radius + 0.015)
        face = self._add_ornament(face, "disc", shade(metal, 0.12), 0, radius)
        for share in (0.85, 0.68, 0.5):
            face = self._add_circle(face, share * radius, (0.015, 0.035), shade(metal, stream.uniform(0.25, 0.55)))
        for _ in range(2 + stream.below(3)):
            angle = stream.uniform(0, 2 * math.pi)
            at = (0.45 * radius * math.sin(angle), 0.45 * radius * math.cos(angle))
            color = shade(metal, stream.uniform(0.5, 1.2))
            size = radius * stream.uniform(0.2, 0.45)
            if stream.chance(0.5):
                face = self._add_ornament(face, "gear", color, 0.85 * size, size, at=at, count=14)
            else:
                face = self._add_ornament(face, "panel", color, 0.02, size, at=at, turn_deg=stream.uniform(0, 180))
        units = (replace(one, y=round(-radius - 0.03 - one.height, 4)) for one in face.legends if one.is_unit)
        return replace(face, legends=(*units, *(one for one in face.legends if abs(one.y) > radius + 0.2)))

    def _add_words(self, face: Face) -> Face:
        """Write the weather round a barometer, in a script or in the face's own capitals."""
        if not self.scale or face.other:
            return face
        stream = self.stream
        sections = self.faces.sections
        words = stream.pick(sections.legends["weather_words"]).split("/")
        scripts = [Font(font.package, font.weights[0]) for font in sections.fonts.values() if font.decorative]
        is_script = bool(scripts) and stream.chance(0.65)
        height = stream.uniform(0.09, 0.12) if is_script else stream.uniform(0.055, 0.075)
        # Upright numerals reach further in at the sides.
        margin = 0.03 if face.numerals.radial or face.numerals.outside else 1.3 * face.numerals.height
        radius = round(centre_radius(face) - margin - height / 2, 4)
        span_deg = math.copysign(min(abs(self.scale.sweep_deg), 290), self.scale.sweep_deg)
        middle_deg = self.scale.start_deg + self.scale.sweep_deg / 2
        widest = round(0.85 * radius * math.radians(abs(span_deg)) / len(words), 4)
        legends = []
        for place, word in enumerate(words):
            text = word if is_script else word.upper()
            font = self.faces.text.font_for(text, stream.pick(scripts) if is_script else face.font)
            legend = Legend(text, 0.0, radius, height, face.ink, font, is_curved=True, widest=widest, is_joined=True)
            legends.append(
                replace(legend, turn_deg=round(middle_deg + span_deg * ((place + 0.5) / len(words) - 0.5), 4))
            )
        return replace(face, legends=(*legends, *face.legends))

    def _add_odometer(self, face: Face) -> Face:
        """Add the drums of the distance run, and often those of the trip."""
        ink, paper = self.stream.pick((WHITE_ON_BLACK, WHITE_ON_BLACK, BLACK_ON_WHITE))
        labels = [
            Label(
                0.0,
                y,
                0.095 * digits,
                0.14,
                paper,
                ink,
                face.font,
                (with_digits("#" * digits, self.stream),),
                has_cells=True,
            )
            for y, digits in ((0.27, 6), (-0.6, 4))[: 1 + self.stream.chance(0.6)]
        ]
        units = (replace(one, y=-abs(one.y)) for one in face.legends if one.is_unit)
        return replace(face, labels=(*face.labels, *labels), legends=tuple(units))

    def _add_lamps(self, face: Face) -> Face:
        """Add a few warning lamps between the ends of the scale."""
        if not self.scale or abs(self.scale.sweep_deg) > 280:
            return face
        count = 1 + self.stream.below(4)
        radius = self.stream.uniform(0.035, 0.06)
        gap_deg = self.scale.start_deg + self.scale.sweep_deg / 2 + 180
        for place in range(count):
            angle = math.radians(gap_deg + 13 * (place - (count - 1) / 2))
            at = (0.82 * math.sin(angle), 0.82 * math.cos(angle))
            face = self._add_ornament(face, "disc", _STEEL, 0, radius + 0.01, at=at)
            color = shade(self.stream.pick(_LAMPS), self.stream.pick((0.25, 1.2)))
            face = self._add_ornament(face, "disc", color, 0, radius, at=at)
        return face

    def _lower_unit(self, face: Face) -> Face:
        """Move the unit down between the ends of the scale, clear of any plate over the pivot."""
        lowered = (replace(one, y=-0.76, height=min(one.height, 0.09)) for one in face.legends if one.is_unit)
        return replace(face, legends=tuple(lowered))

    def _add_sticker(self, face: Face) -> Face:
        """Add a sticker under the pivot, such as an inspector's, or one that gives the rated pressure."""
        stream = self.stream
        script = self.faces.script or self.faces.sections.scripts["latin"]
        lines = tuple(with_digits(stream.pick(script.stickers), stream) for _ in range(1 + stream.below(3)))
        height = round(0.04 + 0.085 * len(lines), 4)
        label = Label(
            x=stream.uniform(-0.05, 0.05),
            y=round(stream.uniform(-0.56, -0.47) - height / 2, 4),
            width=stream.uniform(0.4, 0.66),
            height=height,
            paper=stream.pick(_STICKER_PAPERS),
            ink=BLACK_ON_WHITE[0],
            font=self.faces.text.font_for("".join(lines)),
            lines=lines,
            turn_deg=stream.uniform(-4, 4),
            is_framed=stream.chance(0.4),
            has_barcode=len(lines) == 1 and stream.chance(0.4),
        )
        return replace(face, labels=(*face.labels, label))
