"""Work out from a row of a labels table what its dial reads."""

import re
import warnings
from typing import Any

from dialforge.answers.units import canonical, unit_at
from dialforge.common.errors import BadItem
from dialforge.common.fields import normal_name
from dialforge.common.tables import Table, TableRecord, cell_text
from dialforge.dataset.importing.headings import parse_heading
from dialforge.dataset.importing.labelled_photo import clock_label, gauge_label, rule_columns
from dialforge.dataset.importing.number_cells import find_decimal_mark, parse_number, plain_text
from dialforge.dataset.importing.time_cells import TimeColumn, TimeOfDay, is_timestamp, looks_like_time
from dialforge.dataset.schema import Row
from dialforge.instruments.rules import RULES
from dialforge.instruments.scale import format_number

_NUMBER_COLUMNS = ("value", "min", "max")
_TIME_COLUMNS = ("time", "hour", "minute", "ampm")


class LabelReader:
    """Reads the rows of one table. Only its other rows can tell whether 1,200 has decimals, or 0.25 is a time."""

    def __init__(self, table: Table, trusts_time: bool) -> None:
        """With `trusts_time`, the user has said that the column `time` holds what clocks show."""
        records = table.records
        numbers = (record.cells.get(name) for record in records for name in _NUMBER_COLUMNS)
        self._decimal_mark = find_decimal_mark(numbers, table.delimiter)
        timed = [record for record in records if "time" in record.cells]
        note = parse_heading(timed[0].headings.get("time", "")).note if timed else None
        self._times = TimeColumn((record.cells["time"] for record in timed if "value" not in record.cells), note)
        # Where gauges have a time too, or it has a date, it says when the photograph was taken.
        self._time_is_no_label = (
            not trusts_time
            and "value" in table.columns
            and any("value" in record.cells or is_timestamp(record.cells["time"]) for record in timed)
        )

    def read(self, record: TableRecord) -> tuple[Row, dict[str, Any]]:
        """Return a row's label, and the details that go to `extra`. Raise `BadItem` if it has no sound label."""
        cells = record.cells
        # Beside "hour", a column "min" holds minutes.
        has_scale = bool(cells.keys() & {"max", "unit"}) or ("min" in cells and "hour" not in cells)
        # Beside a reading, a time says when the photograph was taken.
        taken = {name: cells[name] for name in _TIME_COLUMNS if name in cells}
        if not has_scale and "value" in cells and looks_like_time(cells["value"]) and not is_timestamp(cells["value"]):
            label, details = _clock_label(self._times.read(cells["value"]), cells)
            return label, taken | details
        if has_scale or "value" in cells:
            return self._read_gauge(record), taken
        if "time" not in cells and "hour" not in cells:
            raise BadItem("it has no label: give time, or hour and minute, or value, min and max")
        if self._time_is_no_label and "hour" not in cells:
            raise BadItem("value is missing; if its time is what a clock shows, add --column time=time")
        return _clock_label(self._read_time(cells), cells)

    def _read_time(self, cells: dict[str, Any]) -> TimeOfDay:
        if "time" not in cells:
            return self._read_hour_and_minute(cells)
        if "hour" not in cells or cells.keys().isdisjoint({"minute", "min"}):
            return self._times.read(cells["time"])
        other = self._read_hour_and_minute(cells)
        try:
            time = self._times.read(cells["time"])
            if (other.hour % 12, other.minute) != (time.hour % 12, time.minute):
                said = f"{time.hour}:{time.minute:02d}"
                raise BadItem(f"time says {said}, but hour and minute say {other.hour}:{other.minute:02d}")
        except BadItem:
            # A timestamp need not agree with the clock in the photograph.
            if is_timestamp(cells["time"]):
                return other
            raise
        return time

    def _read_hour_and_minute(self, cells: dict[str, Any]) -> TimeOfDay:
        hour, _ = parse_number("hour", cells["hour"], self._decimal_mark)
        minute, _ = parse_number("minute", cells.get("minute", cells.get("min")), self._decimal_mark)
        if min(hour, minute) < 0 or hour % 1 or minute % 1:
            raise BadItem(f"hour {hour:g} and minute {minute:g} must be whole numbers from 0")
        return TimeOfDay(int(hour), int(minute))

    def _read_gauge(self, record: TableRecord) -> Row:
        parsed = [parse_number(name, record.cells.get(name), self._decimal_mark) for name in _NUMBER_COLUMNS]
        value, *ends = (number for number, _ in parsed)
        unit = _agreed_unit(record, [suffix for _, suffix in parsed])
        # A vacuum gauge's scale is often written as its needle travels, from 0 to -30.
        low, high = sorted(ends)
        if low == high:
            raise BadItem(f"min {format_number(low)} is not below max {format_number(high)}")
        if not low <= value <= high:
            scale = f"{format_number(low)} to {format_number(high)}"
            raise BadItem(f"value {format_number(value)} is off its scale, {scale}")
        label = gauge_label(value, low, high, unit)
        # A column of this name may also mean something of the user's own, and then only goes to `extra`.
        rule_name = normal_name(cell_text(record.cells.get("rule", "")))
        if rule_name not in RULES:
            return label
        has_step = "step" in record.cells and RULES[rule_name].is_geared
        step = parse_number("step", record.cells["step"], self._decimal_mark)[0] if has_step else None
        return label | rule_columns(label, rule_name, step)


def _clock_label(time: TimeOfDay, cells: dict[str, Any]) -> tuple[Row, dict[str, Any]]:
    if time.hour > 24 or time.minute > 59 or time.second > 59 or (time.ampm == "AM" and time.hour > 12):
        written = f"{time.hour}:{time.minute:02d} {time.ampm or ''}".strip()
        raise BadItem(f"{written} is not a time of day")
    details = {"ampm": _ampm_note(cells, time), "second": time.second}
    return clock_label(60 * time.hour + time.minute), {key: value for key, value in details.items() if value}


def _agreed_unit(record: TableRecord, suffixes: list[str]) -> str | None:
    """Return the one unit that a row names: in its unit column, after its numbers, or in their headings."""
    unit_cell = cell_text(record.cells.get("unit", ""))
    headings = [parse_heading(record.headings.get(name, "")) for name in (*_NUMBER_COLUMNS, "range")]
    possible_units = [heading.possible_unit for heading in headings if heading.possible_unit]
    for suffix in suffixes:
        _, end = unit_at(suffix, 0, (unit_cell, *possible_units))
        if end < len(suffix):
            raise BadItem(f"'{suffix[:40]}' after a number is no unit that is known or in the unit column")
    units = [unit for unit in (unit_cell, *suffixes, *(heading.unit for heading in headings)) if unit] or possible_units
    if len(set(map(canonical, units))) > 1:
        raise BadItem(f"it mixes units: {', '.join(dict.fromkeys(units))}")
    if not units and (note := headings[0].note):
        warnings.warn(f"{note!r} in a heading was not taken for a unit. If it is one, add a unit column.", stacklevel=1)
    return units[0] if units else None


def _ampm_note(cells: dict[str, Any], time: TimeOfDay) -> str | None:
    """Return the half of the day, from the row's `ampm` cell or else from its time."""
    if "ampm" in cells:
        text = plain_text(cells["ampm"])
        return text.replace(".", "").upper() if re.fullmatch(r"(?i)[ap]\.?m\.?", text) else text
    if time.ampm:
        return time.ampm
    if time.hour in (0, 24):
        return "AM"
    return "PM" if time.hour > 12 else None
