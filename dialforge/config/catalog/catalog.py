"""Load every YAML file of `scenes/`, `assets/` and the user's folders, and check them as one catalogue."""

import hashlib
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from dialforge.common.errors import InputError, suggest
from dialforge.common.fields import KeyPath, Model, normal_name, validate
from dialforge.config import yaml_text
from dialforge.config.catalog.asset_models import (
    BezelModel,
    CounterweightModel,
    DiffusionCreditModel,
    FontModel,
    GrammarModel,
    HdriModel,
    MaterialModel,
    PaletteModel,
    PointerModel,
    QuantityModel,
    RigModel,
    ScriptModel,
    Texts,
)
from dialforge.config.catalog.family_models import FamilyModel, SettingModel
from dialforge.config.catalog.file_names import expand_home, font_name, hdri_name
from dialforge.config.ranges import AppearanceRanges
from dialforge.questions.language import ENGLISH, EnglishWording, LanguageModel, WordingModel
from dialforge.spec.own_file_index import add_to_index
from dialforge.spec.style import Replica

MAX_FILES = 1000
# The sections whose entries may give a `file`, with the key that takes its place and the function that names it.
_FILE_SECTIONS = {"fonts": ("package", font_name), "hdris": ("blender", hdri_name)}


class Sections(Model):
    """The catalogue's entries, by section and name."""

    families: dict[str, FamilyModel]
    settings: dict[str, SettingModel]
    lighting: dict[str, RigModel]
    conditions: dict[str, AppearanceRanges]
    materials: dict[str, MaterialModel]
    palettes: dict[str, PaletteModel]
    bezels: dict[str, BezelModel]
    pointers: dict[str, PointerModel]
    counterweights: dict[str, CounterweightModel]
    quantities: dict[str, QuantityModel]
    legends: dict[str, Texts]
    scripts: dict[str, ScriptModel]
    fonts: dict[str, FontModel]
    hdris: dict[str, HdriModel]
    languages: dict[str, LanguageModel]
    wordings: dict[str, EnglishWording]  # the user's own, beside those of the language
    prompts: dict[str, GrammarModel]
    models: dict[str, DiffusionCreditModel]

    def voices(self, language: str) -> list[WordingModel]:
        """Return the wordings of a language, in the order of their names."""
        named = self.languages[language].wordings | (self.wordings if language == ENGLISH else {})
        return [named[name] for name in sorted(named)]


class PictureCredit(NamedTuple):
    """What a dataset's card says about one of the user's pictures."""

    kind: str
    name: str
    author: str
    licence: str


@dataclass(frozen=True)
class Catalog:
    """All that a recipe's rows can be made of: the bundled entries, and the user's own entries and files."""

    sections: Sections
    hashes: dict[str, str]  # of each file's text, by a name that does not depend on where it is installed
    files: dict[str, Path]  # the user's own fonts, HDRIs and pictures, by the names that Specs know them by
    pictures: dict[str, PictureCredit] = field(default_factory=dict)
    backgrounds: tuple[str, ...] = ()  # the names of the user's own
    gauge: Replica | None = None  # the user's own, from a photograph

    @property
    def names(self) -> dict[str, list[str]]:
        """The names in each section that a recipe, a family or a rig may refer to."""
        return {
            section: [name for name, entry in entries.items() if not getattr(entry, "reserved", None)]
            for section, entries in self.sections
        }


class _Entry(NamedTuple):
    keys: Any  # as they were written, and not yet checked
    source: Path


@dataclass(frozen=True)
class _FolderContents:
    entries: dict[KeyPath, _Entry] = field(default_factory=dict)  # by section and name
    hashes: dict[str, str] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)


def bundled_folder(name: str) -> Path:
    """Return where `scenes`, `assets` or `recipes` is installed."""
    return Path(str(resources.files(f"dialforge.{name}")))


def load_catalog(user_folders: tuple[Path, ...] = ()) -> Catalog:
    """Load the catalogue. An entry in a user's folder replaces a bundled one of the same name."""
    return _load(user_folders) if user_folders else _bundled()


@cache
def _bundled() -> Catalog:
    return _load(())


def _load(user_folders: tuple[Path, ...]) -> Catalog:
    folders = {name: bundled_folder(name) for name in ("scenes", "assets")}
    folders |= {f"user{number}": folder for number, folder in enumerate(user_folders, 1)}
    entries: dict[KeyPath, _Entry] = {}
    hashes: dict[str, str] = {}
    files: dict[str, Path] = {}
    for label, folder in folders.items():
        contents = _read_folder(folder)
        entries |= contents.entries
        hashes |= {f"{label}/{name}": digest for name, digest in contents.hashes.items()}
        files |= contents.files

    sections: dict[str, dict[str, Any]] = {section: {} for section in Sections.model_fields}
    for (section, name), entry in sorted(entries.items()):
        sections[section][name] = entry.keys

    def source_of(key: KeyPath) -> str:
        return str(entries[key[:2]].source) if key[:2] in entries else "scenes"

    # What is reserved is known only once its entries are read. The second pass refuses any reference to it.
    catalog = Catalog(validate(Sections, sections, source_of, None), hashes, files)
    validate(Sections, sections, source_of, catalog.names)
    add_to_index(files)
    return catalog


def _read_folder(folder: Path) -> _FolderContents:
    contents = _FolderContents()
    for path in _yaml_files(folder):
        text = yaml_text.read_text(path)
        contents.hashes[path.relative_to(folder).as_posix()] = hashlib.sha256(text.encode()).hexdigest()
        for section, name, keys in _entries(text, path):
            if earlier := contents.entries.get((section, name)):
                raise InputError(f"{path}: {section}.{name} is also defined in {earlier.source}. Rename one.")
            contents.entries[section, name] = _Entry(keys, path)
            if section in _FILE_SECTIONS and isinstance(keys, dict) and "file" in keys:
                _take_in_file(contents, section, name)
    return contents


def _take_in_file(contents: _FolderContents, section: str, name: str) -> None:
    """Replace the `file` of a font's or an HDRI's entry by the name that Specs know that file by."""
    keys, source = contents.entries[section, name]
    name_key, name_file = _FILE_SECTIONS[section]
    file = source.parent / expand_home(str(keys.pop("file")))
    try:
        own_name = name_file(file)
    except InputError as error:
        raise InputError(f"{source}: {section}.{name}.file: {error}") from None
    keys[name_key] = own_name
    contents.hashes[f"{section}.{name}"] = own_name
    contents.files[own_name] = file.resolve()


def _yaml_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"The scenes folder {folder} does not exist. Correct 'scenes' in the recipe.")
    files = []
    for path in folder.rglob("*"):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in (".yaml", ".yml") and not hidden:
            files.append(path)
        if len(files) > MAX_FILES:
            raise InputError(f"{folder} holds more than the limit of {MAX_FILES:,} YAML files.")
    if not files:
        raise InputError(f"The scenes folder {folder} holds no YAML file. Correct 'scenes' in the recipe.")
    return sorted(files)


def _entries(text: str, path: Path) -> list[tuple[str, str, Any]]:
    """Return the section, the name and the keys of each entry in a file."""
    found = []
    for written, named in yaml_text.parse_mapping(text, str(path)).items():
        section = normal_name(written)
        if section not in Sections.model_fields:
            advice = suggest(section, Sections.model_fields)
            raise InputError(f"{path}: {written}: unknown section of a scenes file. {advice}")
        if not isinstance(named, dict):
            raise InputError(f"{path}: {written}: must be a block of named entries.")
        found += [(section, normal_name(name), entry) for name, entry in named.items()]
    return found
