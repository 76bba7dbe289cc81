"""What a dataset was made from: versions, content hashes, and the works of others in its pictures."""

import json
import platform
from collections.abc import Iterable

from dialforge.dataset.ledger import Receipt
from dialforge.dataset.manifest import Credit, Shard
from dialforge.dataset.schema import Row
from dialforge.engines.system import version_of
from dialforge.sampling.catalog import Catalog
from dialforge.sampling.resources import content_hash, font_file, hdri_path
from dialforge.sampling.spec import Spec
from dialforge.sampling.style import Font
from dialforge.version import __version__

_LIBRARIES = ("bpy", "numba", "numpy", "opencv-python-headless", "pyarrow", "skia-python")


def versions() -> dict[str, str]:
    libraries = {name: version for name in _LIBRARIES if (version := version_of(name))}
    return {"dialforge": __version__, "python": platform.python_version(), **libraries}


def content_hashes(catalog: Catalog) -> dict[str, str]:
    fonts = (Font(font.package, weight) for font in catalog.sections.fonts.values() for weight in font.weights)
    files = [("fonts", font_file(font).path) for font in fonts]
    files += [("hdris", hdri_path(hdri.blender)) for hdri in catalog.sections.hdris.values()]
    return catalog.hashes | {f"{kind}/{path.name}": content_hash(path) for kind, path in files}


class Usage:
    """Gathers what the Specs of one shard used."""

    def __init__(self) -> None:
        self._dropped = 0
        self._plates: set[str] = set()
        self._fonts: set[Font] = set()
        self._hdris: set[str | None] = set()

    def add(self, row: Row, specs: Iterable[Spec]) -> None:
        if "rejected" in row:
            self._dropped += json.loads(row["extra"])["dropped"]
        for spec in specs:
            self._plates.add(spec.scene.id)
            self._fonts.update((spec.style.face.font, *(legend.font for legend in spec.style.face.legends)))
            self._hdris.add(spec.appearance.light.hdri)

    def receipt(self, shard: Shard, catalog: Catalog) -> Receipt:
        credits = {
            Credit(kind="font", name=file.name, author=file.copyright, licence=file.licence)
            for file in map(font_file, self._fonts)
        } | {
            Credit(kind="HDRI", name=name, author=hdri.credit, licence=hdri.licence)
            for name, hdri in catalog.sections.hdris.items()
            if hdri.blender in self._hdris
        }
        return Receipt(shard=shard, plates=sorted(self._plates), credits=in_order(credits), dropped=self._dropped)


def in_order(credits: Iterable[Credit]) -> list[Credit]:
    return sorted(set(credits), key=lambda credit: (credit.kind, credit.name))
