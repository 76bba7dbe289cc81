"""Check an export's options, and run it."""

import warnings
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from dialforge.common.errors import InputError, counted, suggest
from dialforge.common.files import new_folder, require_empty
from dialforge.dataset.card import credits_section
from dialforge.dataset.dataset_reader import Dataset, samples_in
from dialforge.dataset.export import formats
from dialforge.dataset.export.formats import EXPORT_FORMATS
from dialforge.dataset.export.interface import ExportFormat, ExportJob

_KINDS_WITH_REJECTED_ANSWERS = ("swap", "neighbor", "triplet")
# The flags of `dialforge pairs` that make rejected answers. For a dataset of several instruments the first is advised.
_PAIRS_FLAGS = {"gauge": "--kind neighbor --recipe gauge_combined", "clock": "--kind swap"}


def export(
    dataset: Dataset,
    format_name: str,
    destination: Path,
    task: str | None = None,
    with_rationale: bool = False,
    on_row: Callable[[], None] = lambda: None,
    with_texts: bool = False,
) -> tuple[str, ...]:
    """Write a dataset in a format, into a folder that appears whole or not at all.

    Return the tasks that were written. Without `task`, those are all that both the format and the dataset allow.
    """
    name = format_name.lower().replace("_", "-")
    if name not in EXPORT_FORMATS:
        raise InputError(f"--format: '{format_name}' is not a format. {suggest(name, EXPORT_FORMATS)}")
    export_format: ExportFormat = resolve_name(f"{formats.__name__}.{EXPORT_FORMATS[name]}")()
    tasks = _choose_tasks(name, export_format.tasks, task, dataset)
    if with_rationale and not tasks:
        raise InputError(f"--rationale is for trainers' formats. '{name}' has no responses to change.")
    if not dataset.manifest.shards:
        raise InputError(f"{dataset.folder} has no finished shard yet. Finish it first.")
    if dataset.manifest.imported_from and (with_rationale or export_format.needs_geometry):
        lacking = "rationales" if with_rationale else "boxes or keypoints"
        raise InputError(f"{dataset.folder} holds imported photographs, which have no {lacking}.")
    _check_dense_labels(name, export_format, dataset, with_texts)
    destination = destination.resolve()
    _check_destination(destination, dataset)
    if tasks:
        _warn_of_unreadable_rows(dataset)

    with new_folder(destination) as staging:
        job = ExportJob(dataset, staging, destination, tasks, with_rationale, with_texts, on_row)
        usage = export_format.write(job)
        job.write_text("README.md", f"{usage}\n\n{credits_section(dataset.manifest)}\n")
    return tasks


def _choose_tasks(format_name: str, offered: tuple[str, ...], wanted: str | None, dataset: Dataset) -> tuple[str, ...]:
    has_rejected_answers = dataset.manifest.kind in _KINDS_WITH_REJECTED_ANSWERS
    possible = tuple(task for task in offered if task != "preference" or has_rejected_answers)
    if wanted is None:
        return possible
    if wanted not in offered:
        raise InputError(
            f"--task: the format '{format_name}' has no {wanted} layout. It has: {', '.join(offered) or 'no tasks'}."
        )
    if wanted not in possible:
        instruments = {recipe.get("instrument") for recipe in dataset.manifest.recipes}
        flags = next((_PAIRS_FLAGS[name] for name in _PAIRS_FLAGS if name in instruments), "--kind swap")
        raise InputError(f"{dataset.folder} has no rejected answers. Make some with: dialforge pairs {flags}")
    return (wanted,)


def _check_dense_labels(format_name: str, export_format: ExportFormat, dataset: Dataset, with_texts: bool) -> None:
    """Raise if masks or texts are needed, and the dataset or the format has none."""
    if export_format.needs_masks and not dataset.manifest.has_masks:
        raise InputError(f"{format_name} needs masks, which {dataset.folder} lacks. Render it with --set labels=masks.")
    if not with_texts:
        return
    if not export_format.holds_texts:
        raise InputError(f"--texts is for coco. '{format_name}' has no annotations of texts.")
    columns = [f"{role}.objects" for role in dataset.roles] or ["objects"]
    samples = (sample for row in dataset.rows(None, columns) for sample in samples_in(row))
    if not any(one.get("texts") for sample in samples for one in sample["objects"] or ()):
        raise InputError(f"--texts: no row of {dataset.folder} has texts. Only plates and cycles label them.")


def _warn_of_unreadable_rows(dataset: Dataset) -> None:
    """Say how many rows a trainer's format leaves out, or raise if that is all of them."""
    left_out = sum(dataset.readable_rows(shard).count(False) for shard in dataset.shards())
    advice = "The formats jsonl, imagefolder, webdataset, coco and yolo keep every row."
    if left_out == dataset.manifest.rows:
        raise InputError(f"No row of {dataset.folder} is readable, so there is nothing to train on. {advice}")
    if left_out:
        warnings.warn(
            f"Leaving out {counted(left_out, 'row')} that failed the legibility check. {advice}", stacklevel=1
        )


def _check_destination(destination: Path, dataset: Dataset) -> None:
    require_empty(destination)
    if isinstance(dataset.folder, Path) and destination.is_relative_to((dataset.folder / "data").resolve()):
        raise InputError(
            f"{destination} is among the dataset's shards, where readers would find it. Choose another --out."
        )
