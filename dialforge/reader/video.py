"""Take frames from a video file at even times."""

import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
from PIL import Image

from dialforge.common.errors import BadItem

SUFFIXES = ("mp4", "m4v", "mov", "avi", "mkv", "webm", "mpg", "mpeg", "mts", "wmv", "3gp")
_MOST_LOST_FRAMES = 1000  # in a row, after which the video counts as ended
_LEAST_MISSING_S = 1.0  # a file's stated length is only about right, since its sound may last longer


class VideoFrame(NamedTuple):
    """A frame, or the reason why there is none at this time."""

    time_s: float
    picture: Image.Image | None
    problem: str | None = None


def frames_of(path: Path, every_s: float) -> Iterator[VideoFrame]:
    """Yield the first frame at or after each multiple of `every_s`, upright. With 0, yield every frame.

    A stretch that cannot be decoded yields one problem. Raise `BadItem` if the file is no video at all.
    """
    # FFmpeg would print its own complaints between the readings.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    # FFmpeg would take a relative name such as `http:a.mp4` for an address.
    video = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
    try:
        if not video.isOpened():
            raise BadItem("the file is not a video that can be read")
        video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        yield from _frames(video, every_s)
    finally:
        video.release()


def _frames(video: cv2.VideoCapture, every_s: float) -> Iterator[VideoFrame]:
    rate = video.get(cv2.CAP_PROP_FPS)
    frame_s = 1 / rate if rate > 0 else 0.0
    stated_s = video.get(cv2.CAP_PROP_FRAME_COUNT) * frame_s
    decoded_to_s = due_s = 0.0
    while (lost := _grab_next(video)) is not None:
        time_s = round(video.get(cv2.CAP_PROP_POS_MSEC) / 1000, 3)
        if lost:
            yield VideoFrame(round(decoded_to_s, 3), None, f"the video is damaged up to {time_s:g} s")
        decoded_to_s = time_s + frame_s
        if time_s >= due_s:
            is_decoded, pixels = video.retrieve()
            picture = Image.fromarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)) if is_decoded else None
            yield VideoFrame(time_s, picture, None if is_decoded else "the frame is damaged")
            due_s = round(every_s * (math.floor(time_s / every_s + 1e-6) + 1), 3) if every_s else 0.0
    if not decoded_to_s:
        raise BadItem("the video has no frame that can be read")
    if stated_s - decoded_to_s >= _LEAST_MISSING_S:
        yield VideoFrame(round(decoded_to_s, 3), None, f"the video breaks off, but should last {stated_s:.0f} s")


def _grab_next(video: cv2.VideoCapture) -> int | None:
    """Move to the next frame that can be decoded. Return how many were lost before it, or None at the end."""
    for lost in range(_MOST_LOST_FRAMES):
        if video.grab():
            return lost
    return None
