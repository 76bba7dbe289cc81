"""`manifest.json`: what a dataset holds, and all that it was made from."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from dialforge.common.errors import InputError
from dialforge.common.files import suggest_folder, write_atomically
from dialforge.common.storage import Place
from dialforge.config.recipe.sweep import Levels
from dialforge.dataset.schema import FORMAT_VERSION

MANIFEST = "manifest.json"
_REBUILD = "run the same command again to rebuild it"


class Shard(BaseModel):
    """One Parquet file of a dataset."""

    path: Annotated[str, Field(pattern=r"^data/[\w-]+\.parquet$")]
    split: str
    rows: int
    bytes: int
    sha256: str
    footer_sha256: str = ""  # only for a shard whose pages have checksums; see `shards.py`
    device: str = ""  # what rendered it
    redrawn: dict[str, int] = {}  # its part of `Manifest.redrawn`


class Credit(BaseModel, frozen=True):
    """Someone else's work that is in the pictures, such as a font or an HDRI."""

    kind: str
    name: str
    author: str
    licence: str


class Manifest(BaseModel):
    """The content of `manifest.json`. Its keys are public."""

    format_version: int = FORMAT_VERSION
    generator: int = 1  # release 0.1.0 did not write it
    kind: str = "sample"
    benchmark_version: int | None = None
    imported_from: str | None = None  # the name of the folder of photographs
    mining: dict[str, Any] | None = None  # how a training run chose the rejected answers, and what it dropped
    complete: bool = False
    rows: int = 0
    recipes: list[dict[str, Any]]
    versions: dict[str, str]
    content_hashes: dict[str, str]
    distinct_plates: int = 0
    dropped: int = 0  # clock times that a swap dataset left out, because swapped hands read nearly the same
    redrawn: dict[str, int] = {}  # attempts at a row that were thrown away, by reason
    narrowed: int = 0  # rows whose view is from a milder range than the recipe's
    restyled: int = 0  # rows that got other print and pointers, because no appearance made them readable
    not_readable: int = 0  # rows that were kept although a picture of theirs failed the legibility check
    skipped: list[dict[str, Any]] = []  # rows of an import's labels that were left out
    credits: list[Credit] = []
    shards: list[Shard] = []

    @property
    def title(self) -> str:
        """The names of the recipes, joined."""
        return " + ".join(dict.fromkeys(recipe["name"] for recipe in self.recipes))

    @property
    def sweep(self) -> Levels:
        """The levels of each factor that the dataset varies, if it is a sweep."""
        stored = self.recipes[0].get("sweep", {}) if self.recipes and not self.mining else {}
        return {factor: tuple(levels) for factor, levels in stored.items()}

    @property
    def keeps_unreadable(self) -> bool:
        """Whether it may hold rows that fail the legibility check. Mined pairs hold none of those."""
        keeps_all = any(recipe.get("unreadable") == "keep" for recipe in self.recipes)
        return not self.mining and (keeps_all or self.not_readable > 0)

    @property
    def has_masks(self) -> bool:
        """Whether its rows were rendered with masks. Mined pairs keep none."""
        return not self.mining and any("masks" in recipe.get("labels", ()) for recipe in self.recipes)

    def save(self, folder: Place) -> None:
        write_atomically(folder / MANIFEST, self.model_dump_json(indent=1) + "\n")


def load_manifest(folder: Place) -> Manifest:
    """Read a dataset's manifest, or raise if it is missing, damaged or of a later format."""
    path = folder / MANIFEST
    if not path.is_file():
        if any((folder / "data").glob("*.parquet")):
            raise InputError(f"{folder} has shards but no {MANIFEST}. If dialforge rendered them, {_REBUILD}.")
        problem = f"has no {MANIFEST}, so it is not a dialforge dataset" if folder.exists() else "does not exist"
        advice = suggest_folder(folder, MANIFEST) or "Name a folder that a dialforge command wrote."
        raise InputError(f"{folder} {problem}. {advice}")
    try:
        data = json.loads(path.read_bytes())
        version = data.get("format_version") if isinstance(data, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(
                f"{folder} has format {version}, and this dialforge reads up to {FORMAT_VERSION}. Upgrade."
            )
        return Manifest.model_validate(data)
    except (ValidationError, ValueError):
        raise InputError(
            f"{path} is damaged, or is not dialforge's. Restore it. If the dataset was rendered, you can instead "
            f"delete it and {_REBUILD}."
        ) from None
