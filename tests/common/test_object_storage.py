"""`s3://` against SeaweedFS, a real S3-compatible server."""

import json
from unittest import mock

import pytest
from pyarrow import fs

import dialforge as library
from dialforge.common import storage
from dialforge.common.errors import InputError
from dialforge.common.storage import ObjectPath, locate
from dialforge.dataset.shard_tracker import ShardTracker
from dialforge.dataset.verify import verify
from dialforge.training.data.row_stream import RowStream, blocks_of
from dialforge.training.data.training_sets import TrainingSet
from support.helpers import LONG, dialforge, rows_of, start, wait_for, write_lines
from support.s3_server import free_port, s3_bucket
from support.training_runs import plan

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    with s3_bucket(tmp_path_factory.mktemp("s3")) as address:
        yield address


@pytest.fixture(scope="module")
def stored(bucket):
    """Killed once, and then finished by two parts at once."""
    address = f"{bucket}/night run"
    run = start("render", *LONG, "--out", address)
    wait_for(lambda: run.poll() is not None or list((locate(address) / ".dialforge/receipts").iterdir()))
    with (
        pytest.raises(InputError, match=f"process {run.pid}"),
        ShardTracker(locate(address)).lock_shards(["data/train-00019.parquet"]),
    ):
        pass
    run.kill()
    run.communicate()
    assert "not complete" in verify(locate(address)).problems[0]
    parts = [start("render", *LONG, "--workers=1", f"--part={number}/2", "--out", address) for number in (1, 2)]
    printed = [part.communicate() for part in parts]
    assert [part.returncode for part in parts] == [0, 0] and "kept" in printed[0][0], printed
    return address


def test_a_killed_run_resumes_to_the_same_files(stored, unbroken):
    assert not verify(locate(stored)).problems
    for path in [*unbroken.glob("data/*"), *unbroken.glob("[!.]*.*")]:
        assert (locate(stored) / path.relative_to(unbroken).as_posix()).read_bytes() == path.read_bytes()
    assert "another recipe" in dialforge("render", *LONG, "--seed=1", "--out", stored, status=2).stderr


def test_it_is_read_evaluated_and_streamed_where_it_lies(stored, bucket, unbroken, tmp_path):
    rows = rows_of(unbroken)
    assert [row["id"] for row in library.read(stored, columns=["id"])] == [row["id"] for row in rows]
    answers = write_lines(tmp_path / "answers.jsonl", ({"id": row["id"], "answer": row["answer"]} for row in rows))
    assert (
        f"{bucket}/scores/report.html"
        in dialforge("eval", "--data", stored, "--predictions", answers, "--out", f"{bucket}/scores").stdout
    )
    assert json.loads(locate(f"{bucket}/scores/metrics.json").read_bytes())["clock"]["overall"]["exact"] == 1

    (folder,) = plan("sft", "a/b", [stored], tmp_path / "run", eval_data=stored, held_out__test_rows=4).data["sft"]
    there, here = (RowStream(blocks_of([TrainingSet.open(one)]), ["id", "image"], "0") for one in (folder, unbroken))
    assert all(there[position] == here[position] for position in range(5))


def test_an_upload_outlasts_an_outage(bucket, monkeypatch, tmp_path):
    (tmp_path / "shard").write_bytes(b"rows")
    target, pauses = locate(f"{bucket}/outage/shard"), []
    assert not target.exists()
    with monkeypatch.context() as outage:
        dead = fs.S3FileSystem(endpoint_override=f"http://127.0.0.1:{free_port()}")
        outage.setattr(storage, "connect", lambda *_: dead)
        monkeypatch.setattr(storage, "time", mock.Mock(sleep=lambda seconds: (pauses.append(seconds), outage.undo())))
        target.upload(tmp_path / "shard")
    assert len(pauses) == 1 and target.read_bytes() == b"rows"


def test_an_object_that_grows_while_it_is_read_comes_whole(bucket, monkeypatch, tmp_path):
    target, open_object = locate(f"{bucket}/growing/manifest"), ObjectPath.open
    (tmp_path / "old").write_bytes(b"short")
    (tmp_path / "new").write_bytes(b"a longer manifest")
    target.upload(tmp_path / "old")

    def open_and_then_replace(path):
        file = open_object(path)
        path.upload(tmp_path / "new")
        return file

    monkeypatch.setattr(ObjectPath, "open", open_and_then_replace)
    assert target.read_bytes() == b"a longer manifest"


def test_wrong_addresses_are_named(bucket, monkeypatch, tmp_path):
    assert locate("S3://a//b/") == locate("s3:/a/b") == ObjectPath("s3", "a/b") and str(locate("gcs://a")) == "gs://a"
    for address, message in (("s3://", "BUCKET"), ("s3://a/../b", "BUCKET"), ("https://a/b", "only paths")):
        with pytest.raises(InputError, match=message):
            locate(address)
    with pytest.raises(InputError, match="does not exist"):
        library.read(f"{bucket}/nothing")
    result = dialforge("render", *LONG, "--out", f"{bucket}/new", status=2, cwd=tmp_path, AWS_SECRET_ACCESS_KEY="wrong")
    assert "the credentials" in result.stderr and not list(tmp_path.iterdir())

    for name in ("GOOGLE_APPLICATION_CREDENTIALS", "STORAGE_EMULATOR_HOST", "DIALFORGE_INSTANCE_CREDENTIALS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(InputError, match="needs credentials"):
        library.read("gs://a/b")
