"""Judge a finding, and word it as a reading."""

import math

from dialforge.common.arrays import Array
from dialforge.instruments import clock
from dialforge.instruments.readings import TIME
from dialforge.instruments.scale import format_number
from dialforge.reader.captures import Capture
from dialforge.reader.finding import Finding
from dialforge.reader.reading import PhotoReading, Result

LEAST_CONFIDENCE = 0.3  # unless the user sets another


def judged(finding: Finding, capture: Capture, box: Array, min_confidence: float | None) -> Result:
    """Return a finding as a reading, which is unreadable if the finding has a problem or is not sure enough."""
    is_time = finding.rule == "clock"
    places = _places_of(finding)
    reading = capture.reading(
        "unreadable",
        unit=finding.unit.name if finding.unit else None,
        detail=finding.problem,
        instrument=TIME.instrument if is_time else "gauge",
        box=tuple(round(corner, 1) for corner in box.ravel().tolist()),
        scale_min=_rounded(finding.low, places + 1),
        scale_max=_rounded(finding.high, places + 1),
    )
    if finding.value is None or finding.problem:
        return Result(reading, finding)
    value = float(clock.nearest_minute(finding.value)) if is_time else round(float(finding.value), places) + 0.0
    if finding.rule == "compass" and finding.high:
        value %= finding.high
    answer = clock.format_time(value) if is_time else format_number(value)
    reading = reading._replace(confidence=round(float(finding.confidence), 4))
    if finding.confidence < (LEAST_CONFIDENCE if min_confidence is None else min_confidence):
        reasons = (f"it may read {answer}, but that is below --min-confidence", finding.caveat)
        return Result(reading._replace(detail="; ".join(filter(None, reasons))), finding)
    return Result(reading._replace(status="ok", value=value, answer=answer, detail=finding.caveat), finding)


def rejected(reading: PhotoReading, reason: str) -> PhotoReading:
    """Return a reading as unreadable, for a reason."""
    return reading._replace(status="unreadable", value=None, answer=None, detail=reason)


def _places_of(finding: Finding) -> int:
    """Return how many decimals a finding's value is worth."""
    if finding.resolution:
        return max(0, math.ceil(-math.log10(finding.resolution) - 1e-6))
    span = (finding.high or 0) - (finding.low or 0)
    return max(0, 2 - math.floor(math.log10(span) + 1e-6)) if span > 0 else 0


def _rounded(number: float | None, places: int) -> float | None:
    return None if number is None else round(float(number), places) + 0.0
