"""The Specs of each row, for every kind of dataset."""

from functools import partial

from dialforge.common.errors import InputError, suggest
from dialforge.config.catalog.catalog import Catalog
from dialforge.config.recipe.keys import Recipe
from dialforge.instruments.rules import RULES
from dialforge.sampling.flat.flat_sampler import FlatSampler
from dialforge.sampling.pairs import ROLES, PairSampler, swap_spec
from dialforge.sampling.sampler import Sampler
from dialforge.sampling.scenes.scene_pairs import ScenePairSampler
from dialforge.sampling.scenes.scene_sampler import SceneSampler
from dialforge.sampling.schedule import MAX_ATTEMPTS
from dialforge.sampling.sweep import SweepSampler
from dialforge.spec.spec import Spec

# Those that show the styles which are kept from training.
RESERVED_KINDS = ("benchmark", "held-out")
KINDS = ("sample", "swap", *ROLES, *RESERVED_KINDS)
_ROWS_FOR_EVERY_VIEW = 720  # a multiple of any small number of groups and views


class RowPlan:
    """Gives the Specs of any row of one recipe and one kind, without rendering anything."""

    def __init__(self, recipe: Recipe, catalog: Catalog, kind: str = "sample") -> None:
        if kind not in KINDS:
            raise InputError(f"'{kind}' is not a kind of row. {suggest(kind, set(KINDS) - set(RESERVED_KINDS))}")
        families = (catalog.sections.families[name] for name in recipe.families or ())
        if kind == "swap" and not all(RULES[name].has_misreading for one in families for name in one.rule_names):
            raise InputError(
                f"Only clocks have hands to swap, and only geared dials are misread by one. '{recipe.name}' makes "
                "other gauges. Use --kind neighbor."
            )
        if recipe.blanks and kind not in ("sample", "held-out"):
            raise InputError(
                f"blanks: a row with no reading cannot be part of a {kind} set. Remove it, or use 'render'."
            )
        if recipe.scenery and not recipe.scenery.instruments[1] and kind not in ("sample", "held-out"):
            raise InputError(f"scenery: a scene with no instrument cannot be part of a {kind} set. Use 'render'.")
        if recipe.sweep and kind != "sample":
            raise InputError(f"sweep: a {kind} set cannot have one. Remove it, or use 'dialforge sweep'.")
        self.recipe = recipe
        self.catalog = catalog
        self.kind = kind
        sampler_class = FlatSampler if recipe.traits.is_flat else Sampler
        self.sampler: Sampler
        self.pairs: PairSampler | None
        if recipe.scenery:
            self.sampler = SceneSampler(recipe, catalog, kind in RESERVED_KINDS, may_be_empty=self.is_single)
            self.pairs = ScenePairSampler(self.sampler, kind) if kind in ROLES else None
        else:
            self.sampler = sampler_class(recipe, catalog, is_benchmark=kind in RESERVED_KINDS)
            self.pairs = PairSampler(self.sampler, kind) if kind in ROLES else None
        self.sweep = SweepSampler(self.sampler, partial(sampler_class, catalog=catalog)) if recipe.sweep else None

    @property
    def is_single(self) -> bool:
        """Whether a row is one picture, and nothing else hangs on what that picture is asked."""
        return self.kind not in ("swap", *ROLES)

    def specs(self, index: int, attempt: int) -> tuple[Spec, ...]:
        """Return one Spec for each picture of a row."""
        if self.pairs:
            return self.pairs.specs(index, attempt)
        if self.sweep:
            return (self.sweep.spec(index),)
        if self.kind == "swap":
            spec, _ = swap_spec(self.sampler, index, attempt)
            return (spec,)
        return (self.sampler.spec(index, attempt),)

    def view_ease(self, index: int, attempt: int) -> float:
        """Return how far an attempt's range of views is narrowed towards the mildest one, from 0 to 1."""
        if self.sweep:
            return 0.0
        sampler = self.sampler
        slot = self.pairs.slot(index, attempt) if self.pairs else sampler.schedule.slot(index, sampler.stage(attempt))
        return sampler.view_ease(slot)

    def is_restyled(self, index: int, attempt: int) -> bool:
        """Return whether an attempt shows other print and pointers than the row's first attempt did."""
        if self.sampler.stage(attempt) < MAX_ATTEMPTS:
            return False
        return self.specs(index, attempt)[0].style != self.specs(index, 0)[0].style

    def share_narrowed_by_limit(self) -> float:
        """Return the share of rows that start with a mild view only because `plates.limit` is small."""
        if self.recipe.scenery or self.recipe.plates.limit is None or (self.recipe.plates.mild_view and not self.pairs):
            return 0.0
        rows = range(_ROWS_FOR_EVERY_VIEW)
        return sum(self.view_ease(index, 0) > 0 for index in rows) / len(rows)
