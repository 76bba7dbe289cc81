"""Real Ray clusters on this machine. Each node has a plate cache of its own."""

import ipaddress
import json
import os
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path
from unittest import mock

import cv2
import numpy as np
import psutil
import pytest
from pyarrow import fs

from dialforge.runtime.cluster.connection import private_variables
from dialforge.spec.face import Font
from dialforge.spec.resources import font_file
from support.helpers import LONG, checksums, dialforge, is_gone, rows_of, shard_checksums, start, wait_for
from support.s3_server import s3_bucket

pytestmark = pytest.mark.slow

# Every Python process of a node runs this as it starts. Files in the node's folder say what its workers meet.
NODE_START_UP = """
import json, os, pathlib, sys
folder = pathlib.Path(__file__).parent
if "spawn_main" in " ".join(sys.orig_argv):
    if (folder / "doomed").exists():
        os._exit(9)
    if (folder / "variables.json").exists():
        os.environ.update(json.loads((folder / "variables.json").read_text()))
    if (hidden := os.environ.get("HIDDEN_FOLDER")) and not os.path.ismount(hidden):
        # This worker gets a disk of its own there, as it would on another machine.
        script = 'mount -t tmpfs tmpfs "$0" && exec "$@"'
        os.execvp("unshare", ["unshare", "--map-root-user", "--mount", "sh", "-c", script, hidden, *sys.orig_argv])
    from dialforge.factory import hardware

    # No card is here, so a worker that was given one notes which, and Cycles then runs on the CPU.
    def note(engine):
        (folder / f"card-{os.environ['CUDA_VISIBLE_DEVICES']}-{os.getpid()}").touch()
        return [] if (folder / "broken").exists() else [hardware.Device()]

    hardware.gpus_of_this_process = note
"""
# The driver runs this as it starts, and so notes each shard whose bytes pass through it.
NOTE_FETCHES = """
import pathlib
from dialforge.factory.workers.delivery import ShardReceiver

fetch = ShardReceiver._fetch

def note_and_fetch(self, shard, worker):
    with pathlib.Path(__file__).with_name("fetched").open("a") as file:
        print(shard.path, file=file)
    fetch(self, shard, worker)

ShardReceiver._fetch = note_and_fetch
"""
SCENES = """
fonts: {jost: {file: mine.ttf}}
hdris: {glow: {file: glow.hdr, credit: Us, licence: CC0-1.0}}
lighting: {glowing: {hdris: glow}}
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with mock.patch.dict(os.environ, private_variables(folder) | {"RAY_AUTH_MODE": "disabled"}):
        from ray.cluster_utils import Cluster

        cluster = Cluster(enable_token_auth=False)
        cluster.folder = folder

        def add(name, **resources):
            (own := folder / name).mkdir(exist_ok=True)
            (own / "sitecustomize.py").write_text(NODE_START_UP)
            with mock.patch.dict(os.environ, DIALFORGE_CACHE=str(own), PYTHONPATH=str(own)):
                return cluster.add_node(
                    num_cpus=1, include_dashboard=False, object_store_memory=100_000_000, **resources
                )

        cluster.add = add
        add("head")
        yield cluster
        cluster.shutdown()


def renderers(node):
    """Its worker processes, which are children of its actors."""
    raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
    return [
        one for one in raylet.children(recursive=True) if not is_gone(one) and "spawn_main" in " ".join(one.cmdline())
    ]


@pytest.fixture(scope="module")
def own_scenes(tmp_path_factory):
    """A recipe with a font and an HDRI that no node has, and its dataset from a local run."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "scenes").mkdir()
    shutil.copy(font_file(Font("cinzel", 400)).path, folder / "scenes/mine.ttf")
    cv2.imwrite(
        str(folder / "scenes/glow.hdr"),
        np.linspace(2, 0.2, 32, dtype=np.float32)[:, None, None] * np.ones((32, 64, 3), np.float32),
    )
    (folder / "scenes/mine.yaml").write_text(SCENES)
    keys = "scenes: scenes\nsize: 64\ncount: 48\nplates: {limit: 2}\nappearance: {lighting: glowing}"
    (folder / "own.yaml").write_text(f"extends: clock_clean\n{keys}")
    dialforge("render", "--recipe", folder / "own.yaml", "--out", folder / "set")
    assert all("own-" in json.loads(row["spec"])["appearance"]["light"]["hdri"] for row in rows_of(folder / "set"))
    assert any("own-" in json.dumps(json.loads(row["spec"])["style"]) for row in rows_of(folder / "set"))
    return ["render", "--recipe", folder / "own.yaml"], folder / "set"


@pytest.fixture(scope="module")
def second(cluster):
    return cluster.add("second", num_gpus=2)


def test_nodes_get_the_users_files_and_bake_each_plate_once(cluster, second, own_scenes, tmp_path):
    command, local = own_scenes
    flags = ["--ray", cluster.address, "--device=cpu", "--out", tmp_path / "set"]
    result = dialforge(*command, *flags, DIALFORGE_CACHE=tmp_path / "cache")
    assert "2 distinct, 2 baked" in result.stdout and "workers: 2" in result.stdout
    assert checksums(tmp_path / "set") == checksums(local)
    assert sum(len(list(cluster.folder.glob(f"{node}/plates/*.npz"))) for node in ("head", "second")) >= 2


@pytest.mark.thorough
def test_bakers_get_a_card_each_while_cpus_shade(cluster, second, own_scenes, tmp_path):
    (command, local), notes = own_scenes, cluster.folder / "second"
    flags = [*command, "--ray", cluster.address, "--gpu-share=1", "--out", tmp_path / "set"]
    (notes / "broken").touch()
    assert re.search("card [01] of .* Cycles finds no GPU there", dialforge(*flags, status=1).stderr)
    for path in (notes / "broken", *notes.glob("card-*")):
        path.unlink()

    assert "2 distinct, 2 baked" in dialforge(*flags, DIALFORGE_CACHE=tmp_path / "cache").stdout
    cards = [path.name.split("-")[1] for path in notes.glob("card-*")]
    assert sorted(cards) == ["0", "1"] and shard_checksums(tmp_path / "set") == shard_checksums(local)


@pytest.fixture
def set_variables(cluster, second):
    """Return a function that sets environment variables for the workers of one node, until the test ends."""
    yield lambda node, **variables: (cluster.folder / node / "variables.json").write_text(json.dumps(variables))
    for path in cluster.folder.glob("*/variables.json"):
        path.unlink()


def check_that_one_node_writes_and_one_is_fetched_from(cluster, out, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NOTE_FETCHES)
    result = dialforge("render", *LONG, "--ray", cluster.address, "--out", out, PYTHONPATH=tmp_path)
    logs = [path.read_text() for path in Path(re.search(r"logs +(.*)", result.stdout)[1]).iterdir()]
    (direct,) = [re.findall(r"Rendering (\S+),", log) for log in logs if "writes its shards" in log]
    (indirect,) = [re.findall(r"Rendering (\S+),", log) for log in logs if "cannot write to" in log]
    assert direct and indirect and len(direct) + len(indirect) == 20
    assert (tmp_path / "fetched").read_text().split() == indirect


def test_only_a_node_with_another_disk_sends_its_shards_through_the_driver(cluster, set_variables, unbroken, tmp_path):
    if not shutil.which("unshare") or subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode:
        pytest.skip("this system does not let a test give a worker a disk of its own")
    (out := tmp_path / "set").mkdir()
    set_variables("second", HIDDEN_FOLDER=str(out))
    check_that_one_node_writes_and_one_is_fetched_from(cluster, out, tmp_path)
    assert checksums(out) == checksums(unbroken)


@pytest.mark.thorough
def test_only_a_node_without_the_keys_sends_its_shards_through_the_driver(cluster, set_variables, unbroken, tmp_path):
    (tmp_path / "server").mkdir()
    with s3_bucket(tmp_path / "server") as bucket:
        variables = {name: value for name, value in os.environ.items() if name.startswith("AWS_")}
        set_variables("head", **variables)
        set_variables("second", **variables | {"AWS_SECRET_ACCESS_KEY": "wrong"})
        check_that_one_node_writes_and_one_is_fetched_from(cluster, f"{bucket}/set", tmp_path)
        store = fs.S3FileSystem(endpoint_override=variables["AWS_ENDPOINT_URL"])
        (tmp_path / "copy/data").mkdir(parents=True)
        fs.copy_files("sets/set/data", tmp_path / "copy/data", source_filesystem=store)
    assert shard_checksums(tmp_path / "copy") == shard_checksums(unbroken)


def test_a_node_whose_workers_keep_dying_is_left_out(cluster, second, unbroken, tmp_path):
    (cluster.folder / "second/doomed").touch()
    result = dialforge("render", *LONG, "--ray", cluster.address, "--out", tmp_path)
    (cluster.folder / "second/doomed").unlink()
    assert "lost 2 workers in a row" in result.stderr and f"On {socket.gethostname()}" in result.stderr
    assert checksums(tmp_path) == checksums(unbroken)


@pytest.mark.thorough
def test_a_node_leaves_and_one_with_another_library_is_refused(cluster, second, unbroken, tmp_path):
    (stale := cluster.folder / "stale/numpy-0.1.dist-info").mkdir(parents=True)
    (stale / "METADATA").write_text("Metadata-Version: 2.1\nName: numpy\nVersion: 0.1\n")
    run = start("render", *LONG, "--workers=3", "--ray", cluster.address, "--out", tmp_path)
    wait_for(lambda: renderers(second) and renderers(cluster.head_node) and list(tmp_path.glob("data/*.parquet")))
    # Held still, so that the run outlasts the changes to its cluster.
    (staying,), (leaving,) = renderers(cluster.head_node), renderers(second)
    for worker in (staying, leaving):
        worker.suspend()
    cluster.add("stale")
    while "refused" not in (line := run.stderr.readline()):
        assert line
    assert "numpy is 0.1 there" in line

    cluster.remove_node(second, allow_graceful=False)
    for worker in (staying, leaving):
        worker.resume()
    printed, report = run.communicate()
    assert run.returncode == 0 and "Another will redo" in report and "rendered  600 rows" in printed
    assert checksums(tmp_path) == checksums(unbroken)
    wait_for(lambda: is_gone(staying) and is_gone(leaving))


@pytest.mark.parametrize(
    "stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT][: 3 if os.environ.get("ALL_SIGNALS") else 1]
)
def test_our_own_cluster_keeps_to_loopback_and_ends_with_its_driver(unbroken, tmp_path, stop):
    run = start("render", *LONG, "--ray=local", "--out", tmp_path)
    wait_for(lambda: list(tmp_path.glob(".dialforge/receipts/*.json")))
    (driver := psutil.Process(run.pid)).suspend()
    family = [driver, *driver.children(recursive=True)]
    ends = [
        end.ip
        for one in family
        if not is_gone(one)
        for link in one.net_connections()
        for end in (link.laddr, link.raddr)
        if end
    ]
    assert len(ends) > 8 and all(ipaddress.ip_address(ip.removeprefix("::ffff:")).is_loopback for ip in ends)
    run.send_signal(stop)
    run.send_signal(signal.SIGCONT)
    assert "Traceback" not in run.communicate()[1] and run.returncode
    wait_for(lambda: all(map(is_gone, family)))
    assert "kept" in dialforge("render", *LONG, "--out", tmp_path).stdout
    assert checksums(tmp_path) == checksums(unbroken)


def test_a_wrong_address_is_refused_at_once(tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        host, port = not_listening.getsockname()
        for address, message in ((f"{host}:{port}", "nothing answers"), (host, "HOST:PORT")):
            assert message in dialforge("render", *LONG, "--ray", address, "--out", tmp_path / "set", status=2).stderr
    assert not list(tmp_path.iterdir())
