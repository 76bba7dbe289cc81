"""Photographs, folders and videos, as pictures to read."""

import struct

import numpy as np
import pytest
from PIL import ExifTags, Image

from dialforge.reader.captures import captures_in
from support.helpers import photo, video


def levels_and_times(path, every_s):
    """Each frame of a test's video has its own number as its level of red."""
    captures = list(captures_in([path], every_s))
    assert [one.problem for one in captures] == [None] * len(captures)
    return [(round(np.asarray(one.picture)[..., 0].mean() / 5), one.time_s) for one in captures]


def test_a_folder_gives_its_pictures_by_name_and_a_bad_one_does_not_stop_the_rest(tmp_path):
    for name in ("day 2/a.JPG", "b.png", "day 1/c.jpg", ".thumbnails/b.png", "._b.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        photo(tmp_path / name)
    for name in ("a.jpg", "a.mp4", "notes.txt"):
        (tmp_path / name).write_text("no picture")
    (tmp_path / "empty").mkdir()
    found = {one.path.relative_to(tmp_path).as_posix(): one for one in captures_in([tmp_path, tmp_path / "empty"])}
    assert list(found) == ["a.jpg", "a.mp4", "b.png", "day 1/c.jpg", "day 2/a.JPG", "empty"]
    assert [one.picture is not None for one in found.values()] == [False, False, True, True, True, False]
    assert "not a video" in found["a.mp4"].problem and "no photograph" in found["empty"].problem


def test_numbers_in_names_count_and_a_profiles_picture_is_left_out(tmp_path):
    for name in ("10.jpg", "2.jpg", "site.reference.jpg"):
        photo(tmp_path / name)
    assert [one.path.name for one in captures_in([tmp_path])] == ["2.jpg", "10.jpg"]


@pytest.mark.parametrize(
    ("written", "offset", "taken"),
    [
        ("2025:03:01 14:22:07", None, "2025-03-01T14:22:07"),
        ("2025:03:01 14:22:07", "+02:00", "2025-03-01T14:22:07+02:00"),
        ("2025:03:01 14:22:07", "   :  ", "2025-03-01T14:22:07"),
        ("0000:00:00 00:00:00", None, None),
        (None, None, None),
    ],
)
def test_a_photograph_has_the_time_of_its_exif(written, offset, taken, tmp_path):
    exif = Image.Exif()
    tags = {ExifTags.Base.DateTimeOriginal: written, ExifTags.Base.OffsetTimeOriginal: offset}
    exif[ExifTags.IFD.Exif] = {tag: text for tag, text in tags.items() if text}
    photo(tmp_path / "a.jpg", exif=exif)
    (capture,) = captures_in([tmp_path / "a.jpg"])
    assert capture.picture and (capture.taken and capture.taken.isoformat()) == taken


def red_frames(count):
    return [np.full((48, 64, 3), (5 * number, 0, 0), np.uint8) for number in range(count)]


@pytest.mark.parametrize("name", ["a.mp4", "a.avi", "http:a.MKV"])
def test_a_video_gives_a_frame_at_even_times(name, tmp_path, monkeypatch):
    video(tmp_path / name, red_frames(25))
    monkeypatch.chdir(tmp_path)
    path = (tmp_path / name).relative_to(tmp_path)
    assert [time for _, time in levels_and_times(path, 0)] == [number / 10 for number in range(25)]
    levels, times = zip(*levels_and_times(path, 0.7), strict=True)
    assert times == (0, 0.7, 1.4, 2.1) and levels == pytest.approx((0, 7, 14, 21), abs=1)


def test_a_phones_video_is_turned_upright(tmp_path):
    path = video(tmp_path / "a.mp4", red_frames(2))
    content = bytearray(path.read_bytes())
    matrix = content.index(b"tkhd") + 44
    content[matrix : matrix + 20] = struct.pack(">5i", 0, 1 << 16, 0, -(1 << 16), 0)
    path.write_bytes(content)
    assert [one.picture.size for one in captures_in([path])] == [(48, 64)]


def test_a_video_that_breaks_off_gives_what_it_has_and_says_so(tmp_path):
    noise = np.random.RandomState(0).randint(0, 256, (50, 48, 64, 3), np.uint8)
    path = video(tmp_path / "a.avi", noise)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    *read, last = captures_in([path])
    assert [one.time_s for one in read] == [0, 1, 2] and all(one.picture for one in read)
    assert last.picture is None and "should last 5 s" in last.problem and 2 < last.time_s < 3


def test_a_damaged_stretch_is_reported_and_the_video_goes_on(tmp_path):
    path = video(tmp_path / "a.avi", red_frames(30))
    content = bytearray(path.read_bytes())
    starts = [place for place in range(len(content)) if content[place : place + 3] == b"\xff\xd8\xff"]
    for start in starts[8:13]:
        (length,) = struct.unpack("<I", content[start - 4 : start])
        content[start : start + length] = bytes(length)
    path.write_bytes(content)
    captures = list(captures_in([path]))
    assert [(one.time_s, one.problem) for one in captures] == [
        (0, None),
        (0.8, "the video is damaged up to 1.3 s"),
        (1.3, None),
        (2, None),
    ]
