"""Sample what a laid-out instrument measures: its layout, each dial's scale, and which quantity is asked about.

The members of a pair must agree in all of this, so it has a stream of its own.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from dialforge.common.fields import changed
from dialforge.common.streams import Stream
from dialforge.config.catalog.catalog import Sections
from dialforge.config.catalog.family_models import FamilyModel
from dialforge.config.catalog.layout_models import DIRECTION_DEG, DialModel, LaidOutQuantityModel, LayoutModel
from dialforge.config.catalog.layout_room import TALLEST_NUMERAL, TALLEST_ON_A_LINE
from dialforge.config.recipe.keys import ScaleChoice
from dialforge.config.recipe.layout_checks import askable
from dialforge.instruments.scale import Scale
from dialforge.sampling.style.calibration import USUAL_MARK_RADIUS, sample_conversion, sample_scale
from dialforge.sampling.style.face import SMALLEST_TEXT_PX

_SWEEP_OF_A_LINE_DEG = 270  # a line is divided as an arc of this sweep and the same length would be
_DRUM_DIGITS = (1.2, 1.4)  # their height, in halves of the window's


class CalibratedDial(NamedTuple):
    """A dial with its scale."""

    model: DialModel
    scale: Scale
    numeral_height: float  # in its own radii, unless it is a line
    other: Scale | None = None


class CalibratedQuantity(NamedTuple):
    """A quantity with its dials, the finest first."""

    model: LaidOutQuantityModel
    dials: list[CalibratedDial]


@dataclass(frozen=True)
class CalibrationSampler:
    """Samples the calibration of one instrument."""

    family: FamilyModel
    choice: ScaleChoice  # of the quantity that is asked about
    radius_px: float
    sections: Sections
    stream: Stream

    def sample(self) -> tuple[LayoutModel, list[CalibratedQuantity]]:
        """Return a layout and its quantities, the asked one first."""
        layouts = [layout for layout in self.family.layouts if askable(layout, self.choice, self.sections)]
        layout = layouts[self.stream.weighted_index([layout.weight for layout in layouts])]
        asked = self.stream.pick(askable(layout, self.choice, self.sections))
        others = (quantity for number, quantity in enumerate(layout.quantities) if number != asked)
        first = self._quantity(layout.quantities[asked], self.choice)
        return layout, [first, *(self._quantity(quantity, ScaleChoice()) for quantity in others)]

    def _quantity(self, model: LaidOutQuantityModel, choice: ScaleChoice) -> CalibratedQuantity:
        # The dials of one quantity are printed alike.
        boldness = self.stream.unit()
        dials = []
        for dial in model.finest_first:
            height = self._numeral_height(dial, boldness)
            dials.append(
                self._with_turn(dial, model, height) if dial.turn else self._measuring(dial, model, height, choice)
            )
        return CalibratedQuantity(model, dials)

    def _numeral_height(self, dial: DialModel, boldness: float) -> float:
        """Return the height of a dial's numerals. Those of a small dial are larger for its size."""
        low, high = dial.numeral_height or self.family.face.numeral_height
        height = low + boldness * (high - low)
        if dial.path == "drum":
            low, high = _DRUM_DIGITS
            return round(low + boldness * (high - low), 4)
        if dial.path == "line":
            return round(min(TALLEST_ON_A_LINE, max(height, SMALLEST_TEXT_PX / self.radius_px)), 4)
        if not dial.numeral_height:
            height /= dial.radius**0.6
        return round(min(TALLEST_NUMERAL, max(height, SMALLEST_TEXT_PX / self.radius_px / dial.radius)), 4)

    def _with_turn(self, dial: DialModel, quantity: LaidOutQuantityModel, height: float) -> CalibratedDial:
        """Take the finest of a dial's steps that the picture has room for."""
        assert quantity.unit
        scales = dial.scales(quantity.unit)
        turn_px = 2 * math.pi * USUAL_MARK_RADIUS * dial.radius * self.radius_px
        fitting = (one for one in scales if turn_px * one.step / one.maximum >= self.family.face.marks_px)
        scale = next(fitting, scales[-1])
        start_deg = round(self.stream.within(dial.start_deg), 1) if dial.start_deg else 0.0
        return CalibratedDial(dial, replace(scale, start_deg=start_deg), height)

    def _measuring(
        self, dial: DialModel, quantity: LaidOutQuantityModel, height: float, choice: ScaleChoice
    ) -> CalibratedDial:
        """Sample a range and divide it, as that of a gauge with just this dial would be."""
        is_line = dial.path == "line"
        size = dial.length / USUAL_MARK_RADIUS / math.radians(_SWEEP_OF_A_LINE_DEG) if is_line else dial.radius
        alone = changed(
            self.family,
            quantities=quantity.measures,
            sweep_deg=((_SWEEP_OF_A_LINE_DEG, _SWEEP_OF_A_LINE_DEG) if is_line else dial.sweep_deg,),
            dual=quantity.dual,
            uneven=quantity.uneven,
        )
        # Upright numerals take less of a line that runs up or down, and their width is no limit.
        along = height / size * (0.5 if dial.direction in ("up", "down") else 0.9) if is_line else height
        scale, _ = sample_scale(alone, choice, along, self.radius_px * size, self.sections, self.stream, self.stream)
        if is_line:
            scale = replace(
                scale, path="line", length=dial.length, start_deg=DIRECTION_DEG[dial.direction], sweep_deg=0.0
            )
        else:
            sweep_deg = -scale.sweep_deg if dial.reversed else scale.sweep_deg
            start_deg = round(self.stream.within(dial.start_deg), 1) if dial.start_deg else -sweep_deg / 2
            scale = replace(scale, start_deg=start_deg, sweep_deg=sweep_deg)
        return CalibratedDial(dial, scale, height, sample_conversion(scale, alone, self.sections, self.stream))
