"""Export as JSON Lines."""

from dialforge.dataset.dataset_reader import samples_in
from dialforge.dataset.export.interface import ExportFormat, ExportJob
from dialforge.dataset.export.writers import ImageFiles, json_lines, without_images


class JsonLinesFormat(ExportFormat):
    """One line for each row, with every column, and with the paths of image files in place of images."""

    def write(self, job: ExportJob) -> str:
        prefixes = [f"{role}_" for role in job.dataset.roles] or [""]
        for split in job.dataset.splits:
            images = ImageFiles(job.staging, f"images/{split}")
            with json_lines(job.staging / f"{split}.jsonl") as write_line:
                for row in job.rows(split):
                    saved = zip(prefixes, map(images.save_with_mask, samples_in(row)), strict=True)
                    paths = {f"{prefix}{column}_path": path for prefix, own in saved for column, path in own.items()}
                    write_line(paths | without_images(row))
        path_keys = "`, `".join(f"{prefix}image_path" for prefix in prefixes)
        return f"One line a row, in `<split>.jsonl`. Paths in `{path_keys}` start from this folder."
