import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support.helpers import FLAT, shard_checksums

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def test_a_wheel_has_one_top_level_name_and_renders_from_elsewhere(flat_clocks, tmp_path):
    source = tmp_path / "source"
    for name in ("dialforge", "cli", "scenes", "assets", "recipes"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    assert {path.name for path in (tmp_path / "site").iterdir() if path.suffix != ".dist-info"} == {"dialforge"}
    # An editable install would fill in for any file that the wheel lacks, so compare the two by name.
    packed = {path.name for path in (tmp_path / "site").rglob("*")}
    assert {
        path.name for path in source.glob("[dcsar]*/**/*") if path.suffix in (".py", ".yaml", ".onnx", ".md")
    } <= packed

    script = "import dialforge.cli.main as cli; assert 'site' in cli.__file__; cli.main()"
    command = [sys.executable, "-c", script, "render", *FLAT, "--count=60", "--out", tmp_path / "set"]
    subprocess.run(command, check=True, capture_output=True, cwd=tmp_path / "site")
    assert shard_checksums(tmp_path / "set") == shard_checksums(flat_clocks)
