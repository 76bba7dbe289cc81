"""The dataset card, which tells Hugging Face where the shards are and people how they were made."""

import yaml

from dialforge.dataset.manifest import Manifest


def _cell(text: str) -> str:
    """Text from a user's files stays text in a Markdown table."""
    return "".join(f"\\{letter}" if letter in "\\|<>[]`*_" else letter for letter in " ".join(text.split()))


def credits_table(manifest: Manifest) -> str:
    if manifest.imported_from:
        return "The photographs and their labels keep the rights and credits of their source."
    rows = (" | ".join(map(_cell, (one.kind, one.name, one.author, one.licence))) for one in manifest.credits)
    lead = "Shapes, textures and makers' names are procedural. These are the works of others:"
    return "\n".join([lead, "", "| kind | name | by | licence |", "|---|---|---|---|", *(f"| {row} |" for row in rows)])


def dataset_card(manifest: Manifest) -> str:
    splits = list(dict.fromkeys(recipe["split"] for recipe in manifest.recipes))
    name = " + ".join(dict.fromkeys(recipe["name"] for recipe in manifest.recipes))
    files = [{"split": split, "path": f"data/{split}-*.parquet"} for split in splits]
    header = {
        "pretty_name": name,
        "task_categories": ["image-text-to-text"],
        "tags": ["dialforge"] if manifest.imported_from else ["synthetic", "dialforge"],
        "configs": [{"config_name": "default", "data_files": files}],
    }
    recipes = yaml.safe_dump_all(manifest.recipes, sort_keys=False, allow_unicode=True, default_flow_style=None)
    lines = [
        "---",
        yaml.safe_dump(header, sort_keys=False, allow_unicode=True).rstrip(),
        "---",
        "",
        f"# {_cell(name)}",
        "",
        *_introduction(manifest),
        "",
        "![Samples with their answers](preview.jpg)",
        "",
        "## How it was made",
        "",
        "`manifest.json` has library versions and checksums. The settings were:",
        "",
        *(f"    {line}" for line in recipes.splitlines()),
        "",
        "## What the pictures contain",
        "",
        credits_table(manifest),
    ]
    return "\n".join(lines) + "\n"


def _introduction(manifest: Manifest) -> list[str]:
    maker = f"dialforge {manifest.versions['dialforge']}"
    progress = f"{manifest.rows:,} rows." if manifest.complete else "**It is not complete:** run its command again."
    if manifest.mining:
        lead = f"Preference pairs for clocks, mined by {maker} from the datasets named below."
        return [lead, progress, "`mining` in `manifest.json` says where the rejected answers came from."]
    if manifest.imported_from:
        skipped = f" {len(manifest.skipped):,} more were skipped; `manifest.json` says why." * bool(manifest.skipped)
        lead = f"Photographs of analog dials, imported with their labels by {maker}."
        return [lead, progress + skipped, "Rows that share a `group_id` are related, and lie in one split."]
    version = manifest.benchmark_version
    what = f"Version {version} of the benchmark" if version else f"Kind: {manifest.kind}"
    return [
        f"Synthetic pictures of analog dials, made by {maker}. {what}.",
        progress,
        "Labels are computed from each picture's scene and camera; only visibility and drift are measured from pixels.",
        "Rows that share a `group_id` show one housing in one setting: split and resample by that column.",
    ]
