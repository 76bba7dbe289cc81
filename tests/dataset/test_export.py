import json
import runpy
import shutil

import pyarrow.parquet as pq
import pytest
from PIL import Image

from dialforge import IncompleteDatasetWarning, InputError
from dialforge.dataset.dataset_reader import Dataset
from dialforge.dataset.export.exporter import export
from support.helpers import dialforge, rewrite_rows, rows_of


@pytest.fixture
def exported(tmp_path):
    def exported(folder, name, **options):
        export(Dataset.open(folder), name, tmp_path / name, **options)
        return tmp_path / name

    return exported


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_jsonl_of_swaps_has_image_path_chosen_and_rejected(swaps, tmp_path):
    assert "120 rows" in dialforge("export", swaps, "--format", "jsonl", "--out", tmp_path).stdout
    for line, row in zip(lines(tmp_path / "train.jsonl"), rows_of(swaps), strict=True):
        assert (tmp_path / line.pop("image_path")).read_bytes() == row.pop("image")["bytes"]
        assert line | {"mask": None} == row and line["chosen"] != line["rejected"]


def test_jsonl_of_pairs_has_a_path_for_each_member(triplets, exported):
    folder = exported(triplets, "jsonl")
    line, row = lines(folder / "train.jsonl")[7], rows_of(triplets)[7]
    assert (folder / line["negative_image_path"]).read_bytes() == row["negative_image"]["bytes"]


def test_imagefolder_loads_in_datasets(gauges, exported, tmp_path):
    import datasets

    loaded = datasets.load_dataset(str(exported(gauges, "imagefolder")), cache_dir=tmp_path / "cache")["train"]
    assert sorted(loaded["id"]) == [row["id"] for row in rows_of(gauges)]
    assert isinstance(loaded[0]["image"], Image.Image)


@pytest.mark.parametrize(("source", "count"), [("gauges", 48), ("triplets", 120)])
@pytest.mark.slow
def test_coco_loads_in_pycocotools_and_scores_itself_perfectly(source, count, request, exported):
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    dataset = request.getfixturevalue(source)
    folder = exported(dataset, "coco")
    coco = COCO(folder / "annotations/train.json")
    assert len(coco.imgs) == len(coco.anns) == count
    assert Image.open(folder / "images" / coco.imgs[1]["file_name"]).size == (128, 128)
    first = rows_of(dataset)[0]
    assert coco.anns[1]["keypoints"][3:6] == [*first.get("anchor", first)["pointers"][0]["tip"], 2]
    scoring = COCOeval(coco, coco.loadRes([{**one, "score": 1} for one in coco.anns.values()]), "bbox")
    scoring.evaluate(), scoring.accumulate(), scoring.summarize()
    assert scoring.stats[0] == 1


def test_webdataset_keeps_rows_whole_even_when_ids_have_dots(gauges, triplets, exported, tmp_path):
    import webdataset

    def load(folder):
        return list(webdataset.WebDataset(sorted(map(str, folder.glob("*.tar"))), shardshuffle=False).decode("pil"))

    ids = ["IMG.1.jpg", "IMG_1.jpg", "IMG_1_jpg", "../up.png", "été 1.JPG", "a" * 400]
    dotted = rewrite_rows(gauges, tmp_path / "dotted", [{"id": name} for name in ids])
    samples = load(exported(dotted, "webdataset"))
    assert [one["json"]["id"] for one in samples] == [row["id"] for row in rows_of(dotted)]
    assert all(one["jpg"].size == (128, 128) for one in samples)
    shutil.rmtree(tmp_path / "webdataset")
    assert {"anchor.jpg", "positive.jpg", "negative.jpg", "json"} <= set(load(exported(triplets, "webdataset"))[0])


def test_llama_factory_layout(swaps, exported):
    folder, row = exported(swaps, "llama-factory"), rows_of(swaps)[0]
    info = json.loads((folder / "dataset_info.json").read_text())
    assert {name: entry["ranking"] for name, entry in info.items()} == {
        "dialforge_preference_train": True,
        "dialforge_sft_train": False,
    }
    for entry in info.values():
        record = lines(folder / entry["file_name"])[0]
        assert set(record) == set(entry["columns"].values()) and (folder / record["images"][0]).is_file()
        assert record["messages"][0] == {"role": "user", "content": f"<image>{row['prompt']}"}
        assert (record["chosen"] if entry["ranking"] else record["messages"][1])["content"] == row["answer"]
        assert len(record["messages"]) == (1 if entry["ranking"] else 2)


def test_ms_swift_layout_with_rationales(triplets, exported):
    folder, row = exported(triplets, "ms-swift", with_rationale=True), rows_of(triplets)[0]
    sft, preference, rl = (lines(folder / task / "train.jsonl") for task in ("sft", "preference", "rl"))
    assert (len(sft), len(preference), len(rl), len(list(folder.glob("images/*/*/*")))) == (120, 40, 120, 120)
    assert (
        sft[2]["messages"][1]["content"] == row["negative"]["rationale"] and "steps" in sft[2]["messages"][0]["content"]
    )
    assert preference[0]["messages"][1]["content"] == rl[0]["solution"] == row["anchor"]["answer"]
    assert (preference[0]["rejected_response"], preference[0]["images"]) == (
        row["negative"]["answer"],
        sft[0]["images"],
    )


def test_verl_and_easyr1_records_score_themselves_with_the_reward_file(gauges, exported):
    row = rows_of(gauges)[0]
    folder = exported(gauges, "verl")
    record, reward = pq.read_table(folder / "rl/train").to_pylist()[0], runpy.run_path(folder / "reward.py")
    assert record["images"] == [{"bytes": row["image"]["bytes"]}] and record["prompt"][0]["content"].startswith(
        "<image>"
    )
    truth = record["reward_model"]["ground_truth"]
    assert reward["compute_score"](record["data_source"], row["answer"], truth, record["extra_info"]) == 1
    assert str(folder / "reward.py") in (folder / "README.md").read_text()

    folder = exported(gauges, "easyr1")
    record, reward = pq.read_table(folder / "rl/train").to_pylist()[0], runpy.run_path(folder / "reward.py")
    assert reward["compute_score"]([{"response": row["answer"], "ground_truth": record["answer"]}])[0]["overall"] == 1


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("llamafactory", {}, "Did you mean 'llama-factory'"),
        ("trl", {"task": "preference"}, "pairs --kind neighbor --recipe gauge_combined"),
        ("llama-factory", {"task": "rl"}, "has no rl layout"),
        ("coco", {"with_rationale": True}, "no responses"),
    ],
)
def test_impossible_exports_are_refused(gauges, exported, tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        exported(gauges, name, **options)
    assert not list(tmp_path.iterdir())


def test_clocks_without_rejected_answers_are_pointed_to_swaps(flat_clocks, exported):
    with pytest.raises(InputError, match="pairs --kind swap"):
        exported(flat_clocks, "trl", task="preference")


def test_an_export_never_overwrites_and_never_copies_damage(gauges, exported, tmp_path):
    copy = shutil.copytree(gauges, tmp_path / "copy")
    with pytest.raises(InputError, match="not an empty folder"):
        export(Dataset.open(copy), "jsonl", copy)
    (copy / "data/train-00005.parquet").write_bytes(b"damaged")
    with pytest.raises(InputError, match=r"train-00005\.parquet is damaged"):
        exported(copy, "jsonl")
    assert list(tmp_path.iterdir()) == [copy]

    shutil.rmtree(copy / ".dialforge")
    manifest = json.loads((copy / "manifest.json").read_text())
    (copy / "manifest.json").write_text(json.dumps(manifest | {"complete": False, "shards": manifest["shards"][:2]}))
    with pytest.warns(IncompleteDatasetWarning):
        assert len(lines(exported(copy, "jsonl") / "train.jsonl")) == 12
