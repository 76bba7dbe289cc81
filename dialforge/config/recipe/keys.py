"""What a recipe may say."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from dialforge.answers.tasks import READ
from dialforge.common.fields import (
    Chance,
    Model,
    Span,
    Weight,
    Weights,
    as_list,
    integer,
    name_from,
    normal_name,
    number,
    one_or_more,
    shown,
    span,
    to_integer,
    weights_from,
)
from dialforge.common.files import short_hash
from dialforge.config.catalog.asset_models import Text, check_range
from dialforge.config.engines import ENGINES, EngineTraits, engine_of_source
from dialforge.config.own_settings import OwnFolder, OwnGauge
from dialforge.config.ranges import AppearanceRanges
from dialforge.config.recipe.engine_settings import CtrlClockSettings, SynClockSettings
from dialforge.config.recipe.question_keys import ANY_LANGUAGE, OwnPrompt, Questions
from dialforge.config.recipe.scenery import SceneryKeys
from dialforge.config.recipe.sweep import Levels, read_levels
from dialforge.instruments.readings import Instrument
from dialforge.questions.language import ENGLISH
from dialforge.version import GENERATOR

ImageFormat = Literal["jpeg", "png"]
Factor = Literal["pose", "light", "style", "neighbor"]
NegativeLook = Literal["anchor", "positive", "fresh"]
IfUnreadable = Literal["redraw", "keep"]
FurtherLabel = Literal["masks"]
ShownInstrument = Literal[Instrument, "any"]  # only a whole scene can have both kinds
ANY_INSTRUMENT: Final = "any"
MIN_SIDE, MAX_SIDE = 64, 2048
MAX_COUNT = 1_000_000_000


class ScaleChoice(Model):
    """What a recipe fixes of a gauge's calibration. The family samples the rest."""

    min: Annotated[float, number(-1e6, 1e6)] | None = None
    max: Annotated[float, number(-1e6, 1e9)] | None = None  # a meter counts further than any gauge reads
    unit: Text | None = None
    step: Annotated[float, number(1e-6, 1e6)] | None = None
    label_step: Annotated[float, number(1e-6, 1e6)] | None = None
    sweep_deg: Annotated[float, number(30, 360)] | None = None
    start_deg: Annotated[float, number(-360, 360)] | None = None
    reversed: bool = False

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.min is None or self.max is None or self.unit is None:
            if any(value is not None for value in (self.min, self.max, self.unit, self.step, self.label_step)):
                raise ValueError("give min, max and unit together.")
            return self
        check_range(self.min, self.max)
        if (self.step is None) != (self.label_step is None):
            raise ValueError("give step and label_step together, or neither.")
        if self.step and self.label_step:
            extent = self.max - self.min
            if abs(self.label_step / self.step - round(self.label_step / self.step)) > 1e-9:
                raise ValueError("label_step must be a whole multiple of step.")
            if extent / self.step > 300 or not 2 <= extent / self.label_step <= 30:
                raise ValueError("a scale has at most 300 divisions, and from 2 to 30 gaps between numerals.")
        return self


class StateChoice(Model):
    """One state, or a band of them. The text is read once the instrument is known."""

    range: tuple[str, str]
    weight: Weight = 1

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        if isinstance(data, cls):
            return data
        given = (
            {str(key).lower(): value for key, value in data.items()} if isinstance(data, Mapping) else {"value": data}
        )
        if "value" in given:
            given["range"] = [given.pop("value")] * 2
        if "range" in given:
            given["range"] = [str(end) for end in as_list(given["range"])]
        return given


def _spell_out_both(factors: object) -> list[object]:
    names = as_list(factors)
    return [part for name in names for part in (("pose", "light") if normal_name(name) == "both" else (name,))]


class PairSettings(Model):
    vary: Annotated[
        tuple[Annotated[Factor, name_from(Factor)], ...],
        BeforeValidator(_spell_out_both),
        AfterValidator(lambda factors: tuple(sorted(set(factors)))),
        Field(min_length=1),
    ] = ("light", "pose")
    gap_steps: Annotated[Span, span(1, 360)] = (1, 120)
    negative_look: Annotated[dict[NegativeLook, float], weights_from(NegativeLook)] = {  # noqa: RUF012
        "anchor": 4,
        "fresh": 3,
        "positive": 3,
    }
    swapped: Chance = 0.15
    margin: Annotated[Span, span(0, 2)] = (0.1, 0.5)


class PlateSettings(Model):
    frames_per_plate: Annotated[int, integer(1, 1_000_000)] = 64
    limit: Annotated[int, integer(1, MAX_COUNT)] | None = None
    views: Annotated[int, integer(2, 4)] = 2
    mild_view: bool = False


class Blanks(Model):
    """The shares of rows that have no reading."""

    no_dial: Chance = 0
    unreadable: Chance = 0

    @model_validator(mode="after")
    def _are_shares(self) -> Self:
        if self.no_dial + self.unreadable > 1:
            raise ValueError("no_dial and unreadable are shares of all rows, and add up to 1 at most.")
        return self

    def __bool__(self) -> bool:
        return bool(self.no_dial or self.unreadable)


class CyclesSettings(Model):
    samples: Annotated[int, integer(1, 4096)] = 8


def _to_size(value: object) -> tuple[int, ...]:
    sides = re.split(r"\s*[x×]\s*", value.lower()) if isinstance(value, str) else as_list(value)
    if len(sides) not in (1, 2):
        raise ValueError(f"must be one side or [width, height], from {MIN_SIDE} to {MAX_SIDE} pixels.")
    return tuple(to_integer(side, MIN_SIDE, MAX_SIDE) for side in (sides[0], sides[-1]))


def _check_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .()+-]{0,79}", name):
        raise ValueError(f"must be 1 to 80 letters, digits, spaces or any of _.()+-, not {shown(name)}.")
    return name


def _check_split(split: str) -> str:
    # Hugging Face allows no other characters, and keeps `all` for itself.
    if not re.fullmatch(r"[a-z0-9_]{1,40}", split.lower()) or split.lower() == "all":
        raise ValueError(f"must be 1 to 40 letters, digits or underscores, and not 'all'; it is {shown(split)}.")
    return split.lower()


class Recipe(Model):
    """All keys of a recipe. The manual's page on recipes says what each means."""

    name: Annotated[str, AfterValidator(_check_name)]
    description: str = ""
    instrument: Annotated[ShownInstrument, name_from(ShownInstrument)]
    engine: Annotated[str, name_from(ENGINES)] = "plates"
    condition: Annotated[str, name_from("conditions")] = "combined"
    split: Annotated[str, AfterValidator(_check_split)] = "train"
    count: Annotated[int, integer(1, MAX_COUNT)] = 1024
    seed: Annotated[int, integer(0, 2**64 - 1)] = 0
    size: Annotated[tuple[int, int], BeforeValidator(_to_size)] = (448, 448)
    image_format: Annotated[ImageFormat, name_from(ImageFormat)] = "jpeg"
    scenes: Annotated[tuple[Path, ...], one_or_more] = ()
    families: Annotated[Weights, weights_from("families")] | None = None
    scenery: SceneryKeys | None = None
    fonts: OwnFolder | None = None
    hdris: OwnFolder | None = None
    backgrounds: OwnFolder | None = None
    photo: OwnGauge | None = None
    wear: Annotated[Span, span(0, 1)] = (0, 0)
    blanks: Blanks = Field(default_factory=Blanks)
    unreadable: Annotated[IfUnreadable, name_from(IfUnreadable)] = "redraw"
    labels: Annotated[tuple[Annotated[FurtherLabel, name_from(FurtherLabel)], ...], one_or_more] = ()
    scale: ScaleChoice = Field(default_factory=ScaleChoice)
    states: Annotated[tuple[StateChoice, ...], one_or_more] = ()
    states_in_turn: bool = False
    continuous: bool = False
    carry: Chance | None = None
    questions: Questions = {READ: 1}  # noqa: RUF012
    languages: Annotated[Weights, weights_from("languages")] = {ENGLISH: 1}  # noqa: RUF012
    prompt: OwnPrompt | None = None
    appearance: AppearanceRanges = Field(default_factory=AppearanceRanges)
    sweep: Annotated[Levels, BeforeValidator(read_levels)] = {}  # noqa: RUF012
    pairs: PairSettings = Field(default_factory=PairSettings)
    plates: PlateSettings = Field(default_factory=PlateSettings)
    cycles: CyclesSettings = Field(default_factory=CyclesSettings)
    synclock: SynClockSettings = Field(default_factory=SynClockSettings)
    ctrlclock: CtrlClockSettings = Field(default_factory=CtrlClockSettings)
    shard_rows: Annotated[int, integer(1, 1_000_000)] | None = None

    @property
    def instruments(self) -> tuple[Instrument, ...]:
        """The kinds of instrument that its pictures may show."""
        return get_args(Instrument) if self.instrument == ANY_INSTRUMENT else (self.instrument,)

    @property
    def has_blanks(self) -> bool:
        """Whether some of its rows have no reading."""
        return bool(self.blanks) or bool(self.scenery and not self.scenery.instruments[0])

    @property
    def drawn_by(self) -> str:
        """The name of the engine that makes the exact picture, which is the source of one that repaints."""
        return engine_of_source(self.ctrlclock.source) if ENGINES[self.engine].repaints else self.engine

    @property
    def traits(self) -> EngineTraits:
        """What the recipe's engine supports and needs, together with its source if it has one."""
        own = ENGINES[self.engine]
        return own.over(ENGINES[self.drawn_by]) if own.repaints else own

    @property
    def keeps_unreadable(self) -> bool:
        """Whether a row that fails the legibility check is stored as it is, instead of getting another attempt."""
        return self.unreadable == "keep"

    @property
    def has_masks(self) -> bool:
        """Whether each picture gets a mask of its instrument's parts."""
        return "masks" in self.labels

    @property
    def asks_only_for_readings(self) -> bool:
        """Whether every row has the plain question."""
        return set(self.questions) == {READ}

    def own_prompt(self, language: str) -> str | None:
        """Return the user's own question about the reading in one of the recipe's languages, if there is one."""
        prompts = self.prompt or {}
        return prompts.get(language) or prompts.get(ANY_LANGUAGE)

    @property
    def engine_settings(self) -> Model | None:
        """The block that only the recipe's engine reads, if it has one."""
        block = ENGINES[self.engine].settings_block
        return getattr(self, block) if block else None

    def settings(self) -> dict[str, Any]:
        """Return the keys as a dataset records them. The folders in `scenes` count by content, and are left out."""
        return self.model_dump(mode="json", exclude={"scenes", *self._unused_blocks})

    def row_settings(self) -> dict[str, Any]:
        """Return the keys that decide what each row is."""
        return self.model_dump(mode="json", exclude=self._beside_the_rows)

    @property
    def fingerprint(self) -> str:
        """A part of every row's id, so that other rows never have the same ids."""
        # Further labels leave a row's picture and answer as they are.
        chosen = self.model_dump_json(exclude=self._beside_the_rows | {"labels": True}, exclude_defaults=True)
        return short_hash(chosen, str(GENERATOR))[:10]

    @property
    def _unused_blocks(self) -> set[str]:
        unused = (traits for name, traits in ENGINES.items() if name not in (self.engine, self.drawn_by))
        return {traits.settings_block for traits in unused if traits.settings_block}

    @property
    def _beside_the_rows(self) -> dict[str, Any]:
        whole = {"description", "count", "shard_rows", "scenes", *self._unused_blocks}
        return {"ctrlclock": {"batch", "offload"}} | dict.fromkeys(whole, True)
