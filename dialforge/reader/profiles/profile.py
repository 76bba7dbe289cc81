"""The keys of a profile, and how its file is loaded. Places are pixels of the profile's own picture."""

from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from dialforge.common.errors import InputError
from dialforge.common.fields import Model, integer, name_from, number, validate
from dialforge.config.yaml_text import parse_mapping, read_text
from dialforge.reader.networks.views import angles_of

Rule = Literal["gauge", "clock", "compass", "coarse_and_fine", "register"]
Pixel = Annotated[float, number(-100_000, 100_000)]
Value = Annotated[float, number(-1e12, 1e12)]
Positive = Annotated[float, number(1e-9, 1e12)]
Side = Annotated[int, integer(2, 100_000)]
Point = tuple[Pixel, Pixel]
_MOST_INSTRUMENTS = 100
_LONGEST_SWEEP_DEG = 365  # the two ends of a whole circle may overlap a little
_GEARED_RULES = ("coarse_and_fine", "register")


class ProfileDial(Model):
    """A round dial has a centre and marks, a straight scale only marks, and a drum a window."""

    centre: Point | None = None
    marks: Annotated[tuple[tuple[Pixel, Pixel, Value], ...], Field(max_length=200)] = ()
    window: tuple[Point, Point, Point, Point] | None = None
    turn: Positive | None = None

    @field_validator("marks", mode="before")
    @classmethod
    def _are_three_numbers(cls, marks: Any) -> Any:
        for mark in marks if isinstance(marks, list) else ():
            if isinstance(mark, list) and len(mark) != 3:
                raise ValueError(f"a mark is [x, y, value], with a point before any decimals, and not {mark}.")
        return marks

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.window:
            if self.centre or self.marks or not self.turn:
                raise ValueError("a drum has a 'window' and a 'turn', and no 'centre' or 'marks'.")
            if len(set(self.window)) < 4:
                raise ValueError("a 'window' has four different corners.")
            return self
        places = {mark[:2] for mark in self.marks} - {self.centre}
        values = {mark[2] for mark in self.marks}
        if not len(places) == len(values) == len(self.marks) > 1:
            raise ValueError("needs two 'marks' or more, each [x, y, value], with places and values of their own.")
        if self.turn and not (self.centre and min(values) >= 0 and max(values) < self.turn):
            raise ValueError("a dial with a 'turn' has a 'centre', and its marks are from 0 to less than that turn.")
        if not self._are_in_order():
            listed = ", ".join(f"{mark[2]:g}" for mark in self.marks)
            raise ValueError(f"its marks ({listed}) do not lie in the order of their values. Is one of them mistyped?")
        return self

    def _are_in_order(self) -> bool:
        """Return whether its values rise along its line, or within one turn about its centre."""
        places = np.array([mark[:2] for mark in sorted(self.marks, key=lambda mark: mark[2])])
        if self.centre is None:
            return bool((np.diff(places @ (places[-1] - places[0])) > 0).all())
        steps = np.diff(angles_of(places - self.centre))
        return bool(min((steps % 360).sum(), (-steps % 360).sum()) <= _LONGEST_SWEEP_DEG)


class ProfileInstrument(Model):
    """One quantity. It has either dials, or a box in which the reader is left to find them."""

    name: Annotated[str, Field(min_length=1, max_length=200)]
    rule: Annotated[Rule, name_from(Rule)] = "gauge"
    unit: str | None = None
    dials: Annotated[tuple[ProfileDial, ...], Field(max_length=16)] = ()
    box: tuple[Pixel, Pixel, Pixel, Pixel] | None = None
    min: Value | None = None
    max: Value | None = None
    never_falls: bool | None = None  # None: only a register never does
    most_per_hour: Positive | None = None

    @model_validator(mode="after")
    def _fits_its_rule(self) -> Self:
        if bool(self.dials) == bool(self.box):
            raise ValueError("needs either 'dials' or a 'box'.")
        if self.box and not (self.box[0] < self.box[2] and self.box[1] < self.box[3]):
            raise ValueError("a 'box' is [left, top, right, bottom].")
        if self.min is not None or self.max is not None:
            if self.dials or self.rule != "gauge":
                raise ValueError("'min' and 'max' are for a gauge with a 'box'. Marks have their own values.")
            if self.min is None or self.max is None or self.min >= self.max:
                raise ValueError("needs a 'min' that is below its 'max'.")
        if self.rule == "clock" and self.unit:
            raise ValueError("a clock has no 'unit'.")
        if self.dials:
            self._check_dials()
        return self

    def _check_dials(self) -> None:
        if self.rule != "gauge" and not all(dial.turn for dial in self.dials):
            raise ValueError(f"each dial of a {self.rule} needs a 'turn': the value of one whole turn.")
        if self.rule not in _GEARED_RULES and (len(self.dials) > 1 or self.dials[0].window):
            raise ValueError(f"a {self.rule} has one dial, and no drum. Give each quantity an entry of its own.")
        if self.rule == "clock" and self.dials[0].turn != 12:
            raise ValueError("a clock's marks are its hours from 0, so its 'turn' is 12.")
        for finer, coarser in pairwise(sorted(dial.turn or 1 for dial in self.dials)):
            ratio = coarser / finer
            if ratio < 1.5 or abs(ratio - round(ratio)) > 1e-3 or (self.rule == "register" and round(ratio) != 10):
                times = "ten" if self.rule == "register" else "a whole number of"
                raise ValueError(f"a 'turn' of {coarser:g} is not {times} times the next finer one, {finer:g}.")


class Profile(Model):
    """The instruments that one camera sees."""

    size: tuple[Side, Side]
    picture: Path | None = None  # what the camera saw, by which a later picture is lined up
    instruments: Annotated[tuple[ProfileInstrument, ...], Field(min_length=1, max_length=_MOST_INSTRUMENTS)]

    @model_validator(mode="after")
    def _has_different_names(self) -> Self:
        ((name, count),) = Counter(instrument.name for instrument in self.instruments).most_common(1)
        if count > 1:
            raise ValueError(f"{count} instruments are named '{name}'. Give each a name of its own.")
        return self


def load_profile(path: Path) -> Profile:
    """Read and check a profile, or raise an error that names the key at fault."""
    if not path.is_file():
        raise InputError(
            f"--profile {path}: there is no such file. To make one, read a photograph with --write-profile."
        )
    profile = validate(Profile, parse_mapping(read_text(path), str(path)), lambda _: str(path), None)
    return profile.model_copy(update={"picture": profile.picture and path.parent / profile.picture})
