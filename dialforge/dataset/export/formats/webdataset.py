"""Export as WebDataset archives."""

import io
import tarfile
from itertools import chain, islice

from dialforge.dataset.dataset_reader import samples_in
from dialforge.dataset.export.interface import ExportFormat, ExportJob
from dialforge.dataset.export.writers import as_json, file_stem, image_suffix, without_images

_ROWS_PER_ARCHIVE = 1000


class WebDatasetFormat(ExportFormat):
    """Tar files in which each row is its image files and one JSON file with the other columns."""

    def write(self, job: ExportJob) -> str:
        prefixes = [f"{role}." for role in job.dataset.roles] or [""]
        for split in job.dataset.splits:
            rows = job.rows(split)
            # Each turn takes an archive's first row, and the inner loop takes the rest from the same iterator.
            for number, first in enumerate(rows):
                with tarfile.open(job.staging / f"{split}-{number:05d}.tar", "w") as archive:
                    for row in chain([first], islice(rows, _ROWS_PER_ARCHIVE - 1)):
                        key = file_stem(row["id"])
                        for prefix, sample in zip(prefixes, samples_in(row), strict=True):
                            _add_file(archive, f"{key}.{prefix}{image_suffix(sample)}", sample["image"]["bytes"])
                            if sample.get("mask"):
                                _add_file(archive, f"{key}.{prefix}mask.png", sample["mask"]["bytes"])
                        _add_file(archive, f"{key}.json", as_json(without_images(row)).encode())
        pattern = f"{job.training_split}-*.tar"
        archives = f"sorted(map(str, Path({str(job.destination)!r}).glob({pattern!r})))"
        return f'```python\nwebdataset.WebDataset({archives}, shardshuffle=100).decode("pil")\n```'


def _add_file(archive: tarfile.TarFile, name: str, content: bytes) -> None:
    info = tarfile.TarInfo(name)
    info.size = len(content)
    archive.addfile(info, io.BytesIO(content))
