import pytest

from dialforge.reader.finding import Finding
from dialforge.reader.profiles.history import MOST_FAILURES, History
from dialforge.reader.profiles.profile import ProfileInstrument
from dialforge.reader.reading import PhotoReading
from dialforge.reader.reading_log import logged_readings, reading_log

REGISTER = Finding("register", low=0, high=1000, resolution=0.1)
GAUGE = Finding("gauge", low=0, high=10)


def reading(value, minute=None, name="=water"):
    taken = None if minute is None else f"2025-01-01T10:{minute:02}:00"
    return PhotoReading("a.jpg", "ok", value, str(value), taken=taken, name=name)


def accepted(readings, finding=REGISTER, earlier=(), **keys):
    instrument = ProfileInstrument(name="any", rule=finding.rule, box=(0, 0, 1, 1), **keys)
    history = History(earlier)
    return [history.checked(one, instrument, finding).value for one in readings]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([500, 499.9, 400, 501], [500, 499.9, None, 501]),
        ([990, 12, 700], [990, 12, 700]),
        ([3, 998], [3, None]),
        ([600] + [500] * (MOST_FAILURES + 1), [600] + [None] * MOST_FAILURES + [500]),
    ],
    ids=["play and a fall", "past its end", "back past zero", "a wrong one is forgotten"],
)
def test_a_register_does_not_run_backwards(values, expected):
    assert accepted(map(reading, values)) == expected


def test_times_count_for_more_than_the_order_given():
    assert accepted([reading(500, 30), reading(490, 10), reading(495, 5)]) == [500, 490, None]


def test_a_gauge_may_fall_but_not_too_quickly():
    readings = [reading(5, 0), reading(4.5, 10), reading(9, 20), reading(4, 30)]
    assert accepted(readings, GAUGE, most_per_hour=6) == [5, 4.5, None, 4]
    assert accepted(readings, GAUGE) == [5, 4.5, 9, 4]


def test_a_reading_in_another_unit_is_not_compared():
    assert accepted([reading(400)], earlier=[reading(500)._replace(unit="gal")]) == [400]


def test_a_date_that_a_spreadsheet_has_rewritten_loses_only_the_time(tmp_path):
    (tmp_path / "log.csv").write_text("time,name\n1/5/2026 10:00,'=water,500,,ok,1,a.jpg,,\n")
    assert accepted([reading(480, 5)], earlier=logged_readings(tmp_path / "log.csv")) == [None]


def test_the_log_of_earlier_runs_counts(tmp_path):
    with reading_log(tmp_path / "log.csv") as save:
        save(reading(500, 0))
        save(reading(100, 0, name="gas"))
    with (tmp_path / "log.csv").open("a") as file:
        file.write("a note by hand\n")
    assert accepted([reading(480, 5), reading(502, 6)], earlier=logged_readings(tmp_path / "log.csv")) == [None, 502]
