"""The rule of a compass: the north end of a needle on a full circle gives a bearing."""

from collections.abc import Sequence
from types import MappingProxyType

from dialforge.common.streams import Stream
from dialforge.instruments.rules.gauge_rule import GaugeRule
from dialforge.instruments.rules.rule import Calibration, StepSampler
from dialforge.instruments.scale import Scale, exact


class CompassRule(GaugeRule):
    """A state is a value that goes round, so that the scale's maximum is its zero again."""

    tied_roles = ("south",)
    goes_round = True
    wording_key = "compass"
    placeholders = MappingProxyType({"needle": ("unit",), "reading": ("value", "unit")})

    @classmethod
    def check_scales(cls, scales: Sequence[Scale]) -> None:
        super().check_scales(scales)
        if scales[0].minimum or not scales[0].is_full_circle:
            raise ValueError("a compass goes once round from 0. Give its dial a 'turn', such as 360.")

    def angle(self, state: float, role: str, dial: int) -> float:
        return self.scale.angle(state) + (180 if role == "south" else 0)

    @property
    def calibration(self) -> Calibration:
        return super().calibration._replace(period=self.scale.maximum)

    def interval(self, state: float) -> tuple[float, float]:
        """Return half a division either way. Across north, the first is the larger number."""
        half = self.scale.step / 2
        return self._turned(state, -half), self._turned(state, half)

    def can_show(self, state: float) -> bool:
        return 0 <= state < self.scale.maximum

    def distance(self, first: float, second: float) -> float:
        return min(self._turned(first, -second), self._turned(second, -first))

    def neighbour(self, state: float, sample_steps: StepSampler, stream: Stream) -> float:
        steps = sample_steps(len(self.scale.readings()) // 2) * stream.pick((-1, 1))
        return self._turned(state, float(steps * exact(self.scale.resolution)))

    def _nearest_reading(self, state: float) -> float:
        return self._turned(self.scale.nearest_reading(state), 0)

    def _highest_state(self, places: int) -> float:
        return round(self.scale.maximum - 10.0**-places, places)

    def _turned(self, value: float, by: float) -> float:
        """Return the value that lies so much further round."""
        period = exact(self.scale.maximum)
        return float((exact(value) + exact(by) + period) % period)
