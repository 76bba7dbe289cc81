"""What rows are drawn from. Each kind of dataset is one RowSource; sharding, retries and resume are shared."""

import re
from typing import Any

from dialforge.dataset.schema import SAMPLE_SCHEMA, Row
from dialforge.factory.rows import sample_row
from dialforge.factory.samples import Sample
from dialforge.sampling.catalog import Catalog
from dialforge.sampling.recipe import Recipe
from dialforge.sampling.sampler import Sampler
from dialforge.sampling.spec import Spec


class RowSource:
    """Single samples."""

    schema: Any = SAMPLE_SCHEMA

    def __init__(self, recipe: Recipe, catalog: Catalog) -> None:
        self.recipe, self.catalog = recipe, catalog
        self.sampler = Sampler(recipe, catalog)
        self._id_prefix = "-".join((re.sub(r"\W", "_", recipe.name), recipe.split, recipe.fingerprint))

    def row_id(self, index: int) -> str:
        return f"{self._id_prefix}-{index:08d}"

    def specs(self, index: int, attempt: int) -> tuple[Spec, ...]:
        return (self.sampler.spec(index, attempt),)

    def row(self, index: int, samples: list[Sample]) -> Row:
        return sample_row(samples[0], self.row_id(index), self.recipe, self.sampler.wording(index))
