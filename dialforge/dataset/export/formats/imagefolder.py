"""Export as a Hugging Face image folder."""

import yaml

from dialforge.dataset.export.interface import ExportFormat, ExportJob
from dialforge.dataset.export.writers import ImageFiles, json_lines, without_images

_PATH_KEYS = {"image": "file_name", "mask": "mask_file_name"}  # by which `datasets` finds each column's file


class ImageFolderFormat(ExportFormat):
    """A folder for each split, with an image file for each sample and the other columns in `metadata.jsonl`."""

    def write(self, job: ExportJob) -> str:
        for split in job.dataset.splits:
            images = ImageFiles(job.staging / split)
            with json_lines(job.staging / split / "metadata.jsonl") as write_line:
                for sample in job.samples(split):
                    paths = {_PATH_KEYS[column]: path for column, path in images.save_with_mask(sample).items()}
                    write_line(paths | without_images(sample))
        files = [{"split": split, "path": f"{split}/**"} for split in job.dataset.splits]
        header = yaml.safe_dump({"configs": [{"config_name": "default", "data_files": files}]}, sort_keys=False)
        return f"---\n{header}---\n\n```python\ndatasets.load_dataset({str(job.destination)!r})\n```"
