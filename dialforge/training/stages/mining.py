"""Mine Swap-DPO's preference pairs: the truth, against the model's own mistake or else the swapped hands."""

import json
import math
import platform
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

from dialforge.answers.parser import parse_time
from dialforge.answers.requests import QUESTION_COLUMNS
from dialforge.answers.tasks import asks_for_reading
from dialforge.common.errors import DialforgeError
from dialforge.common.fields import Model, integer, name_from
from dialforge.common.files import new_folder
from dialforge.dataset.manifest import Manifest, Shard
from dialforge.dataset.schema import SAMPLE_FIELDS, Row
from dialforge.dataset.writing import write_description, write_split
from dialforge.evaluation.model_workers import ModelWork
from dialforge.factory.provenance import in_order
from dialforge.instruments import clock
from dialforge.models.model_source import ModelSource
from dialforge.models.questions import Question
from dialforge.training.data.conversations import fill_training_prompt
from dialforge.training.data.row_stream import RowBlock, blocks_of
from dialforge.training.data.training_sets import TrainingSet
from dialforge.training.settings import Count, Size
from dialforge.training.stages.stage import DataRequest, DataStage, open_stage
from dialforge.version import GENERATOR, __version__

Rejected = Literal["mined", "swap", "random"]
Replies = dict[int, list[str]]  # by the number of the block


class MiningSettings(Model):
    """The `mining` block of a recipe."""

    rejected: Annotated[Rejected, name_from(Rejected)]
    rows: Count | None = None
    tolerance: Annotated[int, integer(0, 360)]
    least_gap: Annotated[int, integer(0, 300)]
    max_tokens: Size


def choose_rejected(sample: Row, reply: str, mining: MiningSettings, seed: int) -> tuple[str | None, str]:
    """Return the rejected answer and where it came from, or None and the reason why the pair is dropped."""
    if sample["status"] != "ok":
        return None, "no true time"
    if not asks_for_reading(sample.get("task")):
        return None, "it does not ask for the time"
    truth = clock.nearest_minute(sample["value"])
    if mining.rejected == "random":
        gaps = range(mining.least_gap + 1, clock.MINUTES - mining.least_gap)
        return clock.format_time(truth + random.Random(f"{seed} {sample['id']}").choice(gaps)), "random"
    rejected = clock.swap_hands(sample["value"])
    origin = "swap"
    if mining.rejected == "mined":
        answer = parse_time(reply)
        if answer is None:
            return None, "no valid time in the answer"
        if clock.distance(int(answer), truth) > mining.tolerance:
            rejected = int(answer)
            origin = "mistake"
    if clock.distance(rejected, truth) <= mining.least_gap:
        return None, f"{origin} {'equals' if rejected == truth else 'is too near'} the truth"
    return clock.format_time(rejected), origin


@dataclass(frozen=True)
class _AnswerBlocks(ModelWork):
    """Has the model answer every sample of a numbered block."""

    source: ModelSource
    prompt: str
    max_tokens: int
    batch: int

    def load(self, on_gpu: bool) -> Callable[[tuple[int, RowBlock]], tuple[int, list[str]]]:
        from dialforge.models.auto import load_answerer

        model = load_answerer(self.source, on_gpu)

        def answer(task: tuple[int, RowBlock]) -> tuple[int, list[str]]:
            number, block = task
            questions = [
                Question(sample["id"], sample["image"]["bytes"], fill_training_prompt(self.prompt, sample))
                for sample in block.all_samples(["id", "image", *QUESTION_COLUMNS])
            ]
            batches = (questions[start : start + self.batch] for start in range(0, len(questions), self.batch))
            replies = (reply for batch in batches for reply in model.answer(batch, self.max_tokens, None))
            # A reply that was cut short is no answer, as in `eval`.
            return number, ["" if reply.is_cut else reply.text for reply in replies]

        return answer


@dataclass
class _PairCounts:
    """How many pairs were kept, by the origin of the rejected answer, and how many were dropped, by reason."""

    kept: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)


class MiningStage(DataStage):
    """Has the model answer its training data, and writes a `swap` dataset from the replies."""

    settings: MiningSettings
    settings_type = MiningSettings
    settings_key = "mining"

    @property
    def own_data(self) -> Sequence[Path]:
        return open_stage("sft", self.run_settings).own_data

    def write_dataset(self, request: DataRequest) -> Manifest:
        blocks = self._choose_blocks(request)
        replies = self._ask_model(blocks, request) if self.settings.rejected == "mined" else {}
        counts = _PairCounts()
        with new_folder(request.out) as folder:
            (folder / "data").mkdir()
            shards = list(write_split(folder, "train", "swap", self._pairs(blocks, replies, counts)))
            if not shards:
                reasons = ", ".join(f"{reason}: {count:,}" for reason, count in counts.dropped.items())
                raise DialforgeError(
                    f"Mining kept no pair ({reasons}). Train SFT longer, or add --set mining.rejected=swap."
                )
            manifest = self._manifest(request.datasets, shards, counts)
            write_description(manifest, folder)
        request.journal.unlink(missing_ok=True)
        return manifest

    def _choose_blocks(self, request: DataRequest) -> list[RowBlock]:
        """Return all of the data, or blocks at random until they hold `mining.rows` samples."""
        blocks = blocks_of(request.datasets, keep=lambda row: row["instrument"] in request.instruments)
        wanted = self.settings.rows
        if wanted is None:
            return blocks
        chosen = []
        for block in random.Random(self.run_settings.seed).sample(blocks, len(blocks)):
            if wanted <= 0:
                break
            chosen.append(replace(block, rows=block.rows[: math.ceil(wanted / len(block.roles))]))
            wanted -= chosen[-1].size
        return chosen

    def _ask_model(self, blocks: list[RowBlock], request: DataRequest) -> Replies:
        """Return the model's replies. They go to the journal as they come, so that none is asked for twice."""
        replies: Replies = {}
        with request.journal.open("a+", encoding="utf-8", buffering=1) as journal:
            journal.seek(0)
            for line in journal:
                # A kill can leave half a line.
                with suppress(ValueError):
                    number, texts = json.loads(line)
                    replies[number] = texts
            # This ends any such line.
            journal.write("\n")
            done = sum(map(len, replies.values()))
            total = sum(block.size for block in blocks)
            request.on_progress("mine", done, total)
            work = _AnswerBlocks(
                request.model, request.prompt, self.settings.max_tokens, self.run_settings.answer_batch
            )
            unanswered = [(number, block) for number, block in enumerate(blocks) if number not in replies]
            for number, texts in request.runner.results(work, unanswered):
                journal.write(json.dumps([number, texts]) + "\n")
                replies[number] = texts
                done += len(texts)
                request.on_progress("mine", done, total)
        return replies

    def _pairs(self, blocks: list[RowBlock], replies: Mapping[int, list[str]], counts: _PairCounts) -> Iterator[Row]:
        """Yield the rows of the new dataset, and count them in `counts`."""
        columns = [name for name, _ in SAMPLE_FIELDS if name != "mask"]
        for number, block in enumerate(blocks):
            texts = replies.get(number, [""] * block.size)
            for sample, reply in zip(block.all_samples(columns), texts, strict=True):
                rejected, reason = choose_rejected(sample, reply, self.settings, self.run_settings.seed)
                if rejected is None:
                    counts.dropped[reason] += 1
                    continue
                counts.kept[reason] += 1
                extra = json.loads(sample["extra"] or "{}") | {"rejected_from": reason}
                if replies:
                    extra["reply"] = reply
                answers = {"chosen": sample["answer"], "rejected": rejected}
                yield sample | answers | {"split": "train", "extra": json.dumps(extra)}

    def _manifest(self, datasets: Sequence[TrainingSet], shards: list[Shard], counts: _PairCounts) -> Manifest:
        origins = [{"name": dataset.manifest.recipes[0]["name"], "hash": dataset.hash} for dataset in datasets]
        tallies = {"kept": dict(counts.kept.most_common()), "dropped": dict(counts.dropped.most_common())}
        return Manifest(
            generator=GENERATOR,
            kind="swap",
            complete=True,
            rows=counts.kept.total(),
            dropped=counts.dropped.total(),
            mining=self.settings.model_dump() | tallies,
            recipes=[{"name": self.name, "split": "train", "count": counts.kept.total(), "from": origins}],
            versions={"dialforge": __version__, "python": platform.python_version()},
            content_hashes={},
            credits=in_order(credit for dataset in datasets for credit in dataset.manifest.credits),
            shards=shards,
        )
