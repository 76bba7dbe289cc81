"""Bring a recipe's own fonts, HDRIs, backgrounds and gauge into its catalogue."""

import os
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from dialforge.common.errors import InputError
from dialforge.common.fields import Weights, changed
from dialforge.common.files import is_clutter, short_hash
from dialforge.common.pictures import SUFFIXES
from dialforge.config.catalog.asset_models import FontModel, HdriModel
from dialforge.config.catalog.catalog import Catalog, PictureCredit
from dialforge.config.catalog.family_models import SettingModel
from dialforge.config.catalog.file_names import font_name, hdri_name, picture_name
from dialforge.config.own_settings import OwnFolder, OwnGauge
from dialforge.spec.face import Font
from dialforge.spec.own_file_index import OWN_PREFIX, add_to_index
from dialforge.spec.resources import can_print

MAX_FOLDER_FILES = 5000
MAX_FOLDER_BYTES = 2_000_000_000
_PHOTO_SETTING = "photograph"  # the setting that shows one of the user's backgrounds


def with_fonts(catalog: Catalog, given: OwnFolder) -> Catalog:
    """Add a folder's fonts to the catalogue, and to the choices of every family."""
    files = {font_name(path): path for path in _find_files(given.folder, ("ttf", "otf", "ttc"))}
    catalog = _with_files(catalog, "fonts", files)
    sections = catalog.sections
    if not any(can_print(Font(name, 400), "0123456789") for name in files):
        raise InputError(f"no font in {given.folder} has the digits 0 to 9.")
    families = {
        name: changed(family, face=changed(family.face, fonts=_mixed(family.face.fonts, files, given.share)))
        for name, family in sections.families.items()
    }
    fonts = sections.fonts | {name: FontModel(package=name, weights=(400,)) for name in files}
    return replace(catalog, sections=changed(sections, fonts=fonts, families=families))


def with_hdris(catalog: Catalog, given: OwnFolder) -> Catalog:
    """Add a folder's HDRIs to the catalogue, and to the choices of every rig that has no physical sky."""
    files = {hdri_name(path): path for path in _find_files(given.folder, ("exr", "hdr"))}
    sections = catalog.sections
    # Part of the hash tells apart two files of one name.
    own = {
        f"{path.name} ({name.removeprefix(OWN_PREFIX)[:6]})": HdriModel(
            blender=name, credit=given.credit, licence=given.licence
        )
        for name, path in files.items()
    }
    lighting = {
        name: changed(rig, hdris=_mixed(rig.hdris, own, given.share)) if rig.hdris else rig
        for name, rig in sections.lighting.items()
    }
    sections = changed(sections, hdris=sections.hdris | own, lighting=lighting)
    return replace(_with_files(catalog, "hdris", files), sections=sections)


def with_backgrounds(catalog: Catalog, given: OwnFolder) -> Catalog:
    """Add a setting that shows a folder's pictures, and add it to the choices of every family."""
    files = dict(sorted((picture_name(path), path) for path in _find_files(given.folder, SUFFIXES)))
    sections = catalog.sections
    families = {
        name: changed(family, settings=_mixed(family.settings, [_PHOTO_SETTING], given.share))
        for name, family in sections.families.items()
    }
    settings = sections.settings | {_PHOTO_SETTING: changed(SettingModel(props=()), beyond={"photo": 1.0})}
    credits = {
        name: PictureCredit("background", path.name, given.credit, given.licence) for name, path in files.items()
    }
    return replace(
        _with_files(catalog, "backgrounds", files),
        sections=changed(sections, families=families, settings=settings),
        pictures=catalog.pictures | credits,
        backgrounds=tuple(files),
    )


def with_gauge(catalog: Catalog, given: OwnGauge) -> Catalog:
    """Measure the gauge in a photograph, and add it to the catalogue."""
    # OpenCV is slow to import, and most recipes do not need it.
    from dialforge.config.from_photo.replica import replica_of

    name = picture_name(given.file)
    catalog = _with_files(catalog, "photo", {name: given.file})
    credit = PictureCredit("photograph", given.file.name, given.credit, given.licence)
    return replace(catalog, pictures=catalog.pictures | {name: credit}, gauge=replica_of(given, name))


def _find_files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """Return the files with these suffixes at any depth of a folder, leaving out hidden ones."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    found = []
    size = 0
    for root, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        for path in (Path(root, name) for name in names if not name.startswith(".")):
            if path.suffix[1:].lower() in suffixes:
                found.append(path)
                size += path.stat().st_size if path.exists() else 0
        if len(found) > MAX_FOLDER_FILES or size > MAX_FOLDER_BYTES:
            raise InputError(f"{folder} holds more than the limit of {MAX_FOLDER_FILES:,} files or 2 GB.")
    if not found:
        raise InputError(f"{folder} holds no file of these kinds: {', '.join(suffixes)}.")
    return sorted(found)


def _with_files(catalog: Catalog, key: str, files: dict[str, Path]) -> Catalog:
    """Add the files that a recipe's key names, and a hash by which a resumed run notices a change in them."""
    add_to_index(files)
    return replace(catalog, files=catalog.files | files, hashes=catalog.hashes | {key: short_hash(*sorted(files))})


def _mixed(usual: Weights, own: Iterable[str], share: float) -> Weights:
    """Return weights in which the user's own names have this share between them, and the usual ones have the rest."""
    names = sorted(own)
    total = sum(usual.values())
    weights = {name: (1 - share) * weight / total for name, weight in usual.items()}
    weights |= dict.fromkeys(names, share / len(names))
    return {name: weight for name, weight in weights.items() if weight}
