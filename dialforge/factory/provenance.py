"""Record what a dataset was made from: versions, content hashes, and the works of others in its pictures."""

import json
import platform
from collections.abc import Iterable

from dialforge.common.packages import version_of
from dialforge.config.catalog.catalog import Catalog
from dialforge.config.engines import EngineTraits
from dialforge.config.recipe.keys import Recipe
from dialforge.dataset.dataset_reader import is_readable
from dialforge.dataset.manifest import Credit, Shard
from dialforge.dataset.schema import Row
from dialforge.dataset.shard_tracker import ShardRecord
from dialforge.sampling.flat.flat_style import HERSHEY
from dialforge.spec.face import Font
from dialforge.spec.resources import BLENDER_FONTS, content_hash, font_file, font_path, hdri_path
from dialforge.spec.spec import Spec
from dialforge.version import __version__

# A change in one of these changes what a row shows. Other libraries may move a few bits.
BINDING_VERSIONS = ("dialforge", "bpy")
_LIBRARIES = ("numpy", "opencv-python-headless", "pyarrow")
_HERSHEY = Credit(kind="font", name="Hershey", author="A. V. Hershey; as built into OpenCV", licence="Apache-2.0")


def versions(recipe: Recipe) -> dict[str, str]:
    """Return the installed versions of all that can change a recipe's pictures."""
    used = sorted(_LIBRARIES + recipe.traits.libraries)
    installed = {name: version for name in used if (version := version_of(name))}
    return {"dialforge": __version__, "python": platform.python_version(), **installed}


def libraries(recipe: Recipe, catalog: Catalog) -> list[str]:
    """Return the packages that a recipe's rows depend on, fonts included."""
    used = [*_LIBRARIES, *recipe.traits.libraries]
    if recipe.traits.is_flat:
        return used
    fonts = {font.package for font in catalog.sections.fonts.values()} - catalog.files.keys() - BLENDER_FONTS.keys()
    return used + [f"fontpkg-{name}" for name in sorted(fonts)]


def content_hashes(catalog: Catalog, traits: EngineTraits) -> dict[str, str]:
    """Return a hash of each scenes file, font and HDRI. The catalogue has those of the user's own files already."""
    if traits.is_flat:
        return catalog.hashes
    fonts = [font for font in catalog.sections.fonts.values() if font.package not in catalog.files]
    hdris = [hdri for hdri in catalog.sections.hdris.values() if hdri.blender not in catalog.files]
    files = [("fonts", font_path(Font(font.package, weight))) for font in fonts for weight in font.weights]
    files += [("hdris", hdri_path(hdri.blender)) for hdri in hdris]
    return catalog.hashes | {f"{kind}/{path.name}": content_hash(path) for kind, path in files}


class Usage:
    """Gathers what the Specs of one shard used."""

    def __init__(self) -> None:
        self._dropped = 0
        self._narrowed = 0
        self._restyled = 0
        self._not_readable = 0
        self._plates: set[str | None] = set()
        self._fonts: set[Font] = set()
        self._hdris: set[str | None] = set()
        self._pictures: set[str | None] = set()
        self._models: set[str | None] = set()

    def add(self, row: Row, specs: Iterable[Spec]) -> None:
        """Count one row, with the Spec of each of its members."""
        notes = json.loads(row.get("anchor", row)["extra"])
        self._dropped += notes.get("dropped", 0)
        self._narrowed += 1 if "view_narrowed" in notes else 0
        self._restyled += 1 if "restyled" in notes else 0
        self._not_readable += 0 if is_readable(row) else 1
        for spec in specs:
            self._plates.add(spec.plate_id)
            for face in (spec.style.face, *(one.style.face for one in spec.neighbours)):
                self._fonts.update(() if face.photo else (face.font, *(one.font for one in face.legends + face.labels)))
            if shot := spec.appearance.shot:
                self._fonts.update(shot.view.fonts)
            self._pictures.update(one.file for one in (spec.style.face.photo, spec.appearance.backdrop) if one)
            self._hdris.add(spec.appearance.light.hdri)
            if spec.diffusion:
                self._models.update((spec.diffusion.model, spec.diffusion.controlnet, spec.diffusion.vae))

    def record(self, shard: Shard, catalog: Catalog) -> ShardRecord:
        """Return all that the manifest needs to know of the shard whose rows were added."""
        credits = [*map(_font_credit, self._fonts), *(_model_credit(name, catalog) for name in self._models if name)]
        credits += [
            Credit(kind="HDRI", name=name, author=hdri.credit, licence=hdri.licence)
            for name, hdri in catalog.sections.hdris.items()
            if hdri.blender in self._hdris
        ]
        credits += [Credit(**catalog.pictures[name]._asdict()) for name in self._pictures if name]
        plates = sorted(filter(None, self._plates))
        return ShardRecord(
            shard=shard,
            plates=plates,
            credits=in_order(credits),
            dropped=self._dropped,
            narrowed=self._narrowed,
            restyled=self._restyled,
            not_readable=self._not_readable,
        )


def _font_credit(font: Font) -> Credit:
    if font.family.startswith(HERSHEY):
        return _HERSHEY
    file = font_file(font)
    return Credit(kind="font", name=file.name, author=file.copyright, licence=file.licence)


def _model_credit(name: str, catalog: Catalog) -> Credit:
    known = {model.hub: (model.credit, model.licence) for model in catalog.sections.models.values()}
    author, licence = known.get(name, ("not known", "see the model's own card"))
    return Credit(kind="model", name=name, author=author, licence=licence)


def in_order(credits: Iterable[Credit]) -> list[Credit]:
    """Sort credits, and list each once."""
    return sorted(set(credits), key=lambda credit: (credit.kind, credit.name, credit.author, credit.licence))
