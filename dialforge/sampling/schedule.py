"""Choose the plate that a row is shaded from. That follows from the index and the attempt, never from the count."""

from dataclasses import dataclass
from typing import NamedTuple

from dialforge.common.errors import InputError
from dialforge.config.recipe.keys import PlateSettings, Recipe

WINDOW_GROUPS = 4
SPARE_VIEWS = 4


class _Try(NamedTuple):
    on_own_view: bool  # or else on the group's next one
    frame_ease: float  # how far blur, exposure and noise move towards their mildest


# A row's first attempts need no further bake.
_REGULAR_TRIES = (
    _Try(True, 0.0),
    _Try(True, 0.4),
    _Try(False, 0.4),
    _Try(False, 0.7),
    _Try(True, 1.0),
    _Try(False, 1.0),
)
MAX_ATTEMPTS = len(_REGULAR_TRIES) + 2 * SPARE_VIEWS
# If no appearance will do, the fault is the print's or the pointers'. One such row must not end a run of millions.
RESTYLES = 8


class Slot(NamedTuple):
    """The plate of one attempt at a row, and how mild that attempt is."""

    group: int  # one housing in one setting
    view: int  # one pose and light of it
    view_ease: float  # 0: the recipe's whole range; 1: the mildest value in it
    frame_ease: float  # the same, for the effects that each frame adds


@dataclass(frozen=True)
class Schedule:
    """Rows take turns among the groups of a window, until each of its plates has had its share of frames.

    A row that cannot be read stays in its group, since the housing is part of its style. It tries its own view,
    then the group's other one, and only then a spare: a milder view that costs a bake, but serves the whole group.
    """

    frames_per_plate: int
    views: int
    spares: int
    groups: int | None
    has_mild_view: bool = False  # the last regular view then serves in place of the spares, at first

    @staticmethod
    def for_recipe(recipe: Recipe) -> "Schedule":
        """Return a recipe's schedule. A group of whole scenes is one place, and has only one view."""
        plates = recipe.plates
        return Schedule(plates.frames_per_plate, 1, 0, plates.limit) if recipe.scenery else Schedule.of(plates)

    @staticmethod
    def of(settings: PlateSettings) -> "Schedule":
        """Return the schedule for a recipe's `plates`."""
        views = settings.views
        if settings.limit is None:
            return Schedule(settings.frames_per_plate, views, SPARE_VIEWS, None, settings.mild_view)
        # Spares count towards the limit too. Without room for one, a regular view must be mild.
        wanted_spares = 0 if settings.mild_view else 1
        groups = max(1, settings.limit // (views + wanted_spares))
        plates_a_group = settings.limit // groups
        spares = wanted_spares if plates_a_group > views else 0
        return Schedule(settings.frames_per_plate, plates_a_group - spares, spares, groups, has_mild_view=not spares)

    @property
    def window_rows(self) -> int:
        """The number of rows after which the next groups take over."""
        return self._window_groups * self.views * self.frames_per_plate

    @property
    def _window_groups(self) -> int:
        return min(WINDOW_GROUPS, self.groups or WINDOW_GROUPS)

    def place(self, index: int) -> tuple[int, int]:
        """Return a row's group, and how many turns that group has had in this window."""
        window, position = divmod(index, self.window_rows)
        turn, place = divmod(position, self._window_groups)
        group = window * self._window_groups + place
        return group % self.groups if self.groups else group, turn

    def slot(self, index: int, attempt: int = 0) -> Slot:
        """Return the slot of one attempt at a row."""
        group, turn = self.place(index)
        if attempt < len(_REGULAR_TRIES) or not self.spares:
            on_own_view, frame_ease = _REGULAR_TRIES[attempt % len(_REGULAR_TRIES)]
            view = (turn if on_own_view else turn + 1) % self.views
            is_mild = self.has_mild_view and view == self.views - 1
            return Slot(group, view, 1.0 if is_mild else 0.0, frame_ease)
        if self.has_mild_view and attempt < MAX_ATTEMPTS + RESTYLES // 2:
            return Slot(group, self.views - 1, 1.0, 1.0)
        spare, retry = divmod(attempt - len(_REGULAR_TRIES), 2)
        spare = min(spare, self.spares - 1)
        view_ease = 0.6 if spare == 0 and self.spares > 1 else 1.0
        return Slot(group, self.views + spare, view_ease, 1.0 if retry else 0.5)


@dataclass(frozen=True)
class PairSchedule:
    """The members of a pair need different views at once, so a group has whole tiers of them, each milder."""

    rows: Schedule
    looks: int  # the views in one tier
    tiers: tuple[float, ...]  # each one's ease. Never 1, at which all views would be the same

    @staticmethod
    def of(settings: PlateSettings, looks: int, housings: int) -> "PairSchedule":
        """Return the schedule for pairs whose members have so many looks, in so many housings."""
        limit = settings.limit
        tier_plates = looks * housings
        if limit is None:
            return PairSchedule(Schedule.of(settings), looks, (0.0, 0.6, 0.9))
        if limit < tier_plates:
            raise InputError(f"plates.limit: these pairs need at least {tier_plates} plates, not {limit}.")
        tiers = (0.0, 0.9) if limit >= 2 * tier_plates else (0.9,)
        groups = limit // (len(tiers) * tier_plates)
        return PairSchedule(Schedule(settings.frames_per_plate, settings.views, 0, groups), looks, tiers)

    def slot(self, index: int, attempt: int, member: int) -> tuple[Slot, int]:
        """Return the member's slot, and the view from which all members take a factor that they share."""
        group, turn = self.rows.place(index)
        later = attempt - len(_REGULAR_TRIES)
        tier = 0 if later < 0 else min(1 + later // 3, len(self.tiers) - 1)
        frame_ease = _REGULAR_TRIES[attempt].frame_ease if later < 0 else min(1.0, 0.4 + 0.3 * later)
        first = tier * self.looks
        return Slot(group, first + (turn + attempt + member) % self.looks, self.tiers[tier], frame_ease), first
