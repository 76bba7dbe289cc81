"""The CSV file that `read --csv` appends to."""

import csv

import pytest

from dialforge.common.errors import InputError
from dialforge.reader.reading import PhotoReading
from dialforge.reader.reading_log import reading_log

GAUGE = PhotoReading("site/锅炉, 1.jpg", "ok", -0.4, "-0.4", "°C", 0.9, taken="2025-03-01T14:22:07")


def logged(path, *readings):
    with reading_log(path) as save:
        for reading in readings:
            save(reading)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_runs_append_under_one_heading(tmp_path):
    path = tmp_path / "new/log.csv"
    logged(path, GAUGE)
    assert logged(path, PhotoReading("a.mp4", "unreadable", time_s=0.0, box=(1.2, 2, 30, 40), detail="too dark")) == [
        ["time", "name", "value", "unit", "status", "confidence", "image", "box", "detail"],
        ["2025-03-01 14:22:07", "锅炉, 1.jpg", "-0.4", "°C", "ok", "0.9", "site/锅炉, 1.jpg", "", ""],
        ["0.0", "a.mp4", "", "", "unreadable", "", "a.mp4", "1 2 30 40", "too dark"],
    ]


def test_names_stay_text(tmp_path):
    _, row = logged(tmp_path / "log.csv", GAUGE._replace(image="=SUM(A1).jpg", unit="@x"))
    assert row[1:4] == ["'=SUM(A1).jpg", "-0.4", "'@x"] and row[6] == "'=SUM(A1).jpg"


def test_a_log_that_was_edited_by_hand_goes_on(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("time,name,value,unit,status,confidence,image,box,detail,note\n,a.jpg,1,bar,ok,1,a.jpg,,,checked")
    assert [row[1] for row in logged(path, GAUGE)] == ["name", "a.jpg", "锅炉, 1.jpg"]


def test_another_table_is_left_alone(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("file,value\n")
    with pytest.raises(InputError, match="does not begin with the line time,name"):
        logged(path, GAUGE)
    assert path.read_text() == "file,value\n"
    with pytest.raises(InputError, match="cannot be written"):
        logged(tmp_path, GAUGE)
