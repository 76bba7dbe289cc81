import subprocess
import sys

import pytest
from PIL import Image

from dialforge.common.errors import DialforgeError
from dialforge.factory import hardware
from dialforge.runtime import local
from dialforge.runtime.devices import Device
from dialforge.version import __version__
from support.helpers import SMALL, checksums, dialforge, rows_of

pytestmark = pytest.mark.slow

FAMILY = """\
quantities:
  torque: {units: {N·m: [[-37, 113]]}}
families:
  torque_meter:
    instrument: gauge
    settings: panel
    quantities: torque
    sweep_deg: 320
    housing:
      forms: {opening: round, case: {shape: polygon, sides: 6}}
      bezels: flat
      bezel_materials: brass
    face:
      palettes: white
      fonts: jost
      major: {length: 0.12, width: 0.03}
      minor: {length: 0.06, width: 0.01}
    pointers: {shapes: arrow}
"""


def test_version_and_recipes():
    assert dialforge("--version").stdout == f"dialforge {__version__}\n"
    assert "gauge_combined" in dialforge("recipes").stdout


@pytest.mark.parametrize("arguments", [["--help"], ["render", *SMALL, "--count", 2, "--device", "auto"]])
def test_the_parent_never_imports_heavy_libraries(arguments, tmp_path):
    script = """
import atexit, sys
from dialforge.cli.main import main
atexit.register(lambda: print("loaded:", sorted({"bpy", "torch", "ray", "numba"} & set(sys.modules))))
main()
"""
    result = subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True, cwd=tmp_path
    )
    assert result.returncode == 0 and result.stdout.endswith("loaded: []\n")
    assert (tmp_path / "out/gauge_combined/manifest.json").exists() == (arguments[0] == "render")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["render", "--recipe", "nope"], "neither a file nor a bundled recipe"),
        (["render", *SMALL, "--count", "-1"], "--count: count: must be a whole number from 1"),
        (["render", *SMALL, "--workers", 0], "--workers must be from 1"),
        (["render", *SMALL, "--set", "glare"], "KEY=VALUE"),
        (["render", *SMALL, "--set", "scale={min: 0, max: 5, unit: 𓂀}"], "No font has all the glyphs"),
        (["verify", "nowhere"], "does not exist"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(arguments, message, tmp_path):
    assert message in dialforge(*arguments, status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


def test_asking_for_a_gpu_that_is_not_there_is_an_error(tmp_path):
    if hardware.find_gpus("cycles"):
        pytest.skip("this machine has a GPU")
    assert (
        "no OptiX, CUDA, HIP or Metal GPU"
        in dialforge("render", *SMALL, "--device", "gpu", status=2, cwd=tmp_path).stderr
    )
    assert not list(tmp_path.iterdir())


def test_a_worker_never_falls_back_from_its_gpu_to_the_cpu():
    from dialforge.engines.registry import EngineOptions, open_engine
    from support.helpers import sampler

    with pytest.raises(DialforgeError, match="cannot see the CUDA device Ghost"):
        open_engine("cycles", EngineOptions(Device("CUDA", "no such card", "Ghost"))).render(
            sampler("clock_clean", size=64).spec(0)
        )


def test_workers_share_out_cards_and_cores(monkeypatch):
    monkeypatch.setattr(local, "allowed_cores", lambda: list(range(8)))
    monkeypatch.setattr(local, "usable_cores", lambda: 8)
    slots = local.divide_machine(4, (Device("OPTIX", "a"), Device("OPTIX", "b")))
    assert [(slot.device.id, slot.device.threads, slot.cores) for slot in slots] == [
        ("a", 2, (0, 1)),
        ("b", 2, (2, 3)),
        ("a", 2, (4, 5)),
        ("b", 2, (6, 7)),
    ]


@pytest.mark.thorough
def test_doctor_passes_here_and_names_what_is_wrong(tmp_path):
    assert "Cycles drew a clock" in dialforge("doctor").stdout
    (tmp_path / "file").touch()
    assert "Set DIALFORGE_CACHE" in dialforge("doctor", status=1, DIALFORGE_CACHE=tmp_path / "file").stdout


def test_preview_writes_a_contact_sheet(tmp_path):
    result = dialforge("preview", "--recipe", "clock_view", "--size", 128, "--set", "plates.limit=2", cwd=tmp_path)
    assert result.stdout == "out/clock_view-preview.jpg\n"
    assert Image.open(tmp_path / "out/clock_view-preview.jpg").width > 1000


def test_a_gallery_has_two_rows_of_each_family(tmp_path):
    flags = ["--size=64", "--set=plates.limit=1", "--set=families=[illustration, skeleton]", "--out=all.png"]
    dialforge("gallery", "--recipe=clock_clean", "--workers=1", *flags, cwd=tmp_path)
    assert Image.open(tmp_path / "all.png").size == (4 * 324 + 4, 354)


def test_a_new_family_is_only_yaml_and_editing_it_stops_a_resume(tmp_path):
    (tmp_path / "scenes").mkdir()
    (tmp_path / "scenes/torque.yaml").write_text(FAMILY, encoding="utf-8")
    recipe = tmp_path / "torque.yaml"
    recipe.write_text("extends: gauge_clean\nscenes: scenes\nfamilies: torque_meter\nsize: 160\nplates: {limit: 1}\n")
    arguments = ["render", "--recipe", recipe, "--out", tmp_path / "set", "--set", "image_format=png", "--count"]
    dialforge(*arguments, 4)
    rows = rows_of(tmp_path / "set")
    assert [(row["family"], row["unit"], row["scale_min"]) for row in rows] == [("torque_meter", "N·m", -37)] * 4
    assert rows[0]["image"]["bytes"].startswith(b"\x89PNG")

    before = checksums(tmp_path / "set")
    (tmp_path / "scenes/torque.yaml").write_text(FAMILY.replace("brass", "steel"), encoding="utf-8")
    assert "edited since" in dialforge(*arguments, 8, status=2).stderr
    assert checksums(tmp_path / "set") == before
    (tmp_path / "scenes/torque.yaml").write_text(FAMILY.replace("brass", "bras"), encoding="utf-8")
    message = dialforge(*arguments, 8, status=2).stderr
    assert "scenes/torque.yaml: families.torque_meter.housing.bezel_materials" in message
    assert "Did you mean 'brass'" in message
