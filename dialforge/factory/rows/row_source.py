"""Whole rows of every kind. Sharding, retries and resume know nothing of kinds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from dialforge.answers.tasks import READ
from dialforge.config.catalog.catalog import Catalog
from dialforge.config.recipe.keys import Recipe
from dialforge.dataset.schema import IMAGE_COLUMNS, Row, schema_of, sweep_schema
from dialforge.engines.engine import Engine
from dialforge.engines.frame import Frame
from dialforge.factory.rows.attempts import readable_frames
from dialforge.factory.rows.columns import sample_row
from dialforge.factory.rows.sight import shown_in, sight_of
from dialforge.questions.choosing import choose_questions
from dialforge.questions.task import PosedQuestion, Sight
from dialforge.questions.tasks.read import reading_question
from dialforge.questions.wording import Wording
from dialforge.sampling.pairs import ROLES, PairSampler, swap_spec
from dialforge.sampling.row_plan import RowPlan


class RowSource(RowPlan):
    """Gives the Specs of any row, and makes that row from their Frames."""

    def __init__(self, recipe: Recipe, catalog: Catalog, kind: str = "sample") -> None:
        super().__init__(recipe, catalog, kind)
        self.schema = sweep_schema(recipe.sweep) if recipe.sweep else schema_of(kind)
        detail = {"sample": [], "benchmark": [recipe.condition]}.get(kind, [kind])
        self._id_prefix = "-".join([re.sub(r"\W", "_", recipe.name), *detail, recipe.split, recipe.fingerprint])

    def render_rows(self, indices: Sequence[int], engine: Engine, together: int = 1) -> Iterator[Row]:
        """Render rows in this process, and yield them in order. The engine hears of `together` rows at a time."""
        if self.recipe.traits.repaints:
            together = self.recipe.ctrlclock.batch
        for start in range(0, len(indices), together):
            batch = indices[start : start + together]
            frames = dict(readable_frames(batch, self, engine, Counter()))
            yield from (self.row(index, frames[index]) for index in batch)

    def row(self, index: int, frames: list[Frame]) -> Row:
        """Make a whole row from the Frame of each of its members."""
        row_id = f"{self._id_prefix}-{index:08d}"
        # The rows of a sweep's series are asked alike.
        series = self.sweep.series(index) if self.sweep else index
        wording = self.sampler.wording(series)
        questions = self._questions(index, frames, wording)
        if self.pairs:
            row: Row = {"id": row_id, "kind": self.kind}
            for role, frame, question in zip(ROLES[self.kind], frames, questions, strict=True):
                row[role] = sample_row(frame, f"{row_id}/{role}", self.recipe, wording, question)
                row |= {f"{role}_{column}": row[role].pop(column) for column in IMAGE_COLUMNS}
            if "negative" in row:
                row |= _relation(self.pairs, index, anchor=frames[0])
            return row
        (frame,) = frames
        (question,) = questions
        if self.sweep:
            place = {"series_id": f"{self._id_prefix}-series-{series:08d}", "levels": dict(self.sweep.levels(index))}
            return sample_row(frame, row_id, self.recipe, wording, question) | place
        if self.kind == "swap":
            _, dropped = swap_spec(self.sampler, index, 0)
            row = sample_row(frame, row_id, self.recipe, wording, question, dropped=dropped)
            return row | _preference(frame, question)
        return sample_row(frame, row_id, self.recipe, wording, question)

    def _questions(self, index: int, frames: list[Frame], wording: Wording) -> list[PosedQuestion]:
        """Return the question about each member of a row. They all have one task."""
        # A picture that was kept although it cannot be read is not vouched for in any other way either.
        only_reads = self.recipe.asks_only_for_readings or any(frame.verdict.fault for frame in frames)
        scenery = self.recipe.scenery
        if only_reads and not scenery:
            return [reading_question(frame.spec, wording) for frame in frames]
        sights = [Sight(frame.spec, shown=shown_in(frame)) if only_reads else sight_of(frame) for frame in frames]
        weights = {READ: 1} if only_reads else self.recipe.questions
        streams = self.sampler.named_streams("question", index)
        return choose_questions(sights, weights, wording, streams, scenery.naming if scenery else {})


def _preference(frame: Frame, question: PosedQuestion) -> Row:
    """Return the right answer, and the one that the classic mistake gives."""
    rule = frame.spec.style.rule
    misread = rule.misreading(frame.spec.state)
    assert misread is not None
    return {"chosen": question.answer, "rejected": question.mistake or rule.answer(misread)}


def _relation(pairs: PairSampler, index: int, anchor: Frame) -> Row:
    """Return how a row's negative differs from its anchor."""
    negative = pairs.negative(index, anchor.spec)
    return {
        "state_gap": negative.gap,
        "margin": negative.margin,
        "negative_look": negative.look,
        "hands_swapped": negative.is_swap,
    }
