"""What the formats for trainers share: rows become training examples, which each format lays out in its own way."""

import json
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from pathlib import Path

from dialforge.answers.requests import steps_request
from dialforge.answers.tasks import READ, asks_for_reading
from dialforge.answers.truth import truth_of
from dialforge.dataset.dataset_reader import is_readable, samples_in
from dialforge.dataset.export.interface import ExportFormat, ExportJob
from dialforge.dataset.export.writers import ImageFiles, ParquetFiles, WriteRecord, json_lines
from dialforge.dataset.schema import VALIDATION_SPLITS, Row

NO_VALIDATION_NOTE = (
    "This dataset has no held-out split, but RL does not start without `val_files`. So they name training rows, and "
    "validation is turned off. A score on them says nothing about new pictures. To validate, export a dataset that "
    "was rendered with `--set split=validation`, and name its files instead."
)


@dataclass(frozen=True)
class TrainingExample:
    """One sample as an example for one task."""

    task: str
    sample: Row
    prompt: str
    response: str
    rejected: str = ""  # the worse response, for the task "preference"

    @property
    def reward_columns(self) -> Row:
        """What a reward needs to know besides the answer."""
        sample = self.sample
        return {
            "scale_min": sample["scale_min"],
            "scale_max": sample["scale_max"],
            "unit": sample["unit"] or "",
            "task": sample.get("task") or READ,
            # A column that starts with nulls would get no type.
            "period": sample.get("period") or 0.0,
            "count_step": sample.get("count_step") or 0.0,
        }

    @property
    def packed_truth(self) -> str:
        """The answer and the reward columns in one string, for trainers that pass a reward nothing more."""
        return truth_of(self.sample).pack()

    @property
    def messages(self) -> list[Row]:
        """The question with a placeholder for the image and, for SFT only, the response."""
        question = user_message(f"<image>{self.prompt}")
        return [question, assistant_message(self.response)] if self.task == "sft" else [question]


class TrainerFormat(ExportFormat):
    """A format with one set of records for each task and split."""

    has_image_files = False  # JSON Lines beside image files, in place of Parquet that holds the images
    decodes_images = False  # the Parquet tells Hugging Face `datasets` to decode its images

    @abstractmethod
    def record(self, example: TrainingExample, index: int) -> Row:
        """Return an example's record, without `images`. `index` counts the exported samples of its split."""

    @abstractmethod
    def configure(self, job: ExportJob) -> str:
        """Write any other files that the trainer needs, and return the Markdown that says how to train."""

    def write(self, job: ExportJob) -> str:
        for split in job.dataset.splits:
            self._write_split(job, split)
        return self.configure(job)

    def _write_split(self, job: ExportJob, split: str) -> None:
        image_files = ImageFiles(job.staging, f"images/{split}")
        with ExitStack() as stack:
            writers = {task: stack.enter_context(self._open_records(job.staging / task, split)) for task in job.tasks}
            for index, (sample, examples) in enumerate(_examples_by_sample(job, split)):
                image = self._store_image(sample, image_files)
                for example in examples:
                    writers[example.task](self.record(example, index) | {"images": [image]})

    def _open_records(self, folder: Path, split: str) -> AbstractContextManager[WriteRecord]:
        if self.has_image_files:
            return json_lines(folder / f"{split}.jsonl")
        return ParquetFiles(folder / split, decode_images=self.decodes_images)

    def _store_image(self, sample: Row, image_files: ImageFiles) -> object:
        """Return what stands for a sample's image in its records: a file's path, or the image itself."""
        if self.has_image_files:
            return image_files.save(sample)
        return sample["image"] if self.decodes_images else {"bytes": sample["image"]["bytes"]}


def _examples_by_sample(job: ExportJob, split: str) -> Iterator[tuple[Row, list[TrainingExample]]]:
    """Yield each sample that has examples for the job's tasks, with those examples. It must be readable."""
    for row in filter(is_readable, job.rows(split)):
        rejected = _rejected_answer(row)
        for position, sample in enumerate(samples_in(row)):
            # A row's rejected answer is about its first sample, the anchor.
            examples = _examples(sample, rejected if position == 0 else None, job.with_rationale)
            if wanted := [example for example in examples if example.task in job.tasks]:
                yield sample, wanted


def _rejected_answer(row: Row) -> str | None:
    """Return a wrong answer to the question of a row's first sample, if its kind of row has one."""
    if "negative" not in row:
        return row.get("rejected")
    if asks_for_reading(row["anchor"].get("task")):
        return str(row["negative"]["answer"])
    # The negative may have another question, or the same answer.
    return str(json.loads(row["anchor"]["extra"])["wrong_answer"])


def _examples(sample: Row, rejected: str | None, with_rationale: bool) -> Iterator[TrainingExample]:
    prompt = sample["prompt"] + steps_request(sample) if with_rationale else sample["prompt"]
    response = sample["rationale"] if with_rationale else sample["answer"]
    yield TrainingExample("sft", sample, prompt, response)
    # The reward measures an error against the scale, which some imported gauges lack.
    if sample["scale_min"] is not None:
        yield TrainingExample("rl", sample, prompt, response)
    if rejected:
        yield TrainingExample("preference", sample, sample["prompt"], sample["answer"], rejected)


def parquet_files(job: ExportJob, task: str, split: str) -> list[str]:
    """Return the paths that a split's Parquet files will have once the export is in place."""
    written = sorted((job.staging / task / split).iterdir())
    return [str(job.destination / file.relative_to(job.staging)) for file in written]


def validation_split(job: ExportJob, task: str) -> str | None:
    """Return the split to validate on, which is `test` if there is no better one, or None if nothing is held out."""
    for split in (*VALIDATION_SPLITS, "test"):
        if split in job.dataset.splits and split != job.training_split and parquet_files(job, task, split):
            return split
    return None


def user_message(text: str) -> Row:
    return {"role": "user", "content": text}


def assistant_message(text: str) -> Row:
    return {"role": "assistant", "content": text}


def code_blocks(language: str, job: ExportJob, code_by_task: Mapping[str, str]) -> str:
    """Return a Markdown code block for each of the job's tasks."""
    return "\n\n".join(f"```{language}\n{code_by_task[task].strip()}\n```" for task in job.tasks)
