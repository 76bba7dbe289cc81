"""`eval` and `probe` on real, tiny Hugging Face models."""

import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from PIL import Image
from sklearn.metrics import silhouette_score
from sklearn.neighbors import NearestNeighbors

from dialforge import Reader
from dialforge.common.errors import InputError
from dialforge.evaluation.eval_set import EvalSet
from dialforge.evaluation.model_workers import Runner, choose_slots
from dialforge.evaluation.probe import Probe, feature_metrics
from dialforge.models.features import FeatureExtractor
from dialforge.models.model_source import find_model
from dialforge.models.questions import Question
from dialforge.models.vlm import Vlm
from dialforge.runtime.devices import Device
from support.helpers import dialforge, imported, photo, rows_of
from support.tiny_vlm import tiny_model

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    model, processor = tiny_model()
    # Larger weights make its answers depend on the picture. Its own settings ask for sampling.
    for weight in model.parameters():
        weight.data *= 20 if weight.ndim > 1 else 1
    model.generation_config.update(do_sample=True, temperature=5.0)
    for part in (model, processor):
        part.save_pretrained(folder / "model")
    return folder


def test_batched_answers_are_those_of_plain_greedy_decoding(run_folder, flat_clocks, tmp_path):
    flags = ["--data", flat_clocks, "--model", run_folder, "--max-tokens", 6, "--out", tmp_path, "--device", "cpu"]
    result = dialforge("eval", *flags, "--workers", 2, "--batch", 7)
    lines = [json.loads(line) for line in (tmp_path / "predictions.jsonl").read_text().splitlines()]
    assert len({line["answer"] for line in lines}) > 5 and "leaked" not in result.stderr
    alone = Vlm.load(find_model(str(run_folder), {}), on_gpu=False)
    for line, row in zip(lines, rows_of(flat_clocks), strict=True):
        (reply,) = alone.answer([Question(row["id"], row["image"]["bytes"], row["prompt"])], 6, None)
        assert (line["id"], line["answer"]) == reply[:2]
    protocol = json.loads((tmp_path / "metrics.json").read_text())["protocol"]
    assert protocol["max_tokens"] == 6 and len(protocol["revision"]) == 16

    changed = shutil.copytree(run_folder, tmp_path / "changed")
    (changed / "model/generation_config.json").write_text("{}")
    assert "another revision" in dialforge("eval", *flags, "--model", changed, status=2).stderr


def test_cards_are_shared_out_among_workers():
    cards = [Device("CUDA", str(number), "card") for number in range(4)]
    shares = [[slot.device.id for slot in choose_slots("auto", workers, cards)] for workers in (None, 2, 1, 5)]
    assert shares == [["0", "1", "2", "3"], ["0,2", "1,3"], ["0,1,2,3"], ["0", "1", "2", "3", "0"]]
    with pytest.raises(InputError, match="no CUDA GPU"):
        choose_slots("gpu", None, [])


def test_read_does_not_trust_a_reply_that_was_cut_short(run_folder, tmp_path):
    model = shutil.copytree(run_folder / "model", tmp_path / "model")
    (model / "dialforge.json").write_text(json.dumps({"max_tokens": 1}))
    photo(tmp_path / "a.png")
    (reading,) = Reader(model).read(tmp_path / "a.png", instrument="gauge")
    assert reading.status == "unreadable" and "cut short" in reading.detail


def test_wrong_models_and_settings_are_named(run_folder, tmp_path):
    for name, message in ((str(tmp_path), "no config.json"), ("./nowhere", "no such folder"), ("no/body", "the hub")):
        with pytest.raises(InputError, match=message):
            find_model(name, {})
    with pytest.raises(InputError, match=r"no setting 'do_resise'\. Did you mean 'do_resize'"):
        Vlm.load(find_model(str(run_folder), {"do_resise": False}), on_gpu=False)
    transformers.LlamaConfig().save_pretrained(tmp_path)
    with pytest.raises(InputError, match="not a vision-language model"):
        Vlm.load(find_model(str(tmp_path), {}), on_gpu=False)


def test_the_probe_matches_scikit_learn(run_folder, triplets, tmp_path, open_page):
    probe = Probe(EvalSet.open(triplets, None, None), find_model(str(run_folder), {}), tmp_path)
    probe.run(Runner("cpu", in_this_process=True), lambda *_: None)
    saved, metrics = np.load(tmp_path / "features.npz"), json.loads((tmp_path / "probe.json").read_text())["clock"]
    features, states = saved["features"].astype(float), saved["state_ids"]
    nearest = NearestNeighbors(n_neighbors=1).fit(features).kneighbors(return_distance=False)[:, 0]
    has_mate = np.array([(states == state).sum() > 1 for state in states])
    assert metrics["recall_at_1"] == pytest.approx((states[nearest] == states)[has_mate].mean())
    assert metrics["silhouette"] == pytest.approx(silhouette_score(features, states), abs=1e-6)
    assert np.linalg.norm(features, axis=1) == pytest.approx(1, abs=1e-5)

    members = {row[role]["id"]: row[role] for row in rows_of(triplets) for role in ("anchor", "positive", "negative")}
    assert len({(members[name]["plate_id"], members[name]["style_id"]) for name in saved["ids"]}) == len(states) < 120
    assert open_page(tmp_path / "probe.html").locator(".map circle").count() == len(states) == metrics["n"]


def test_feature_metrics_by_hand():
    features, classes = np.array([[0.0], [1], [3], [7], [20]]), np.array([0, 0, 1, 1, 2])
    gaps = np.abs(features - features.T) ** 2
    metrics = feature_metrics(features, classes, gaps, np.arange(5))
    # The sample at 3 is nearer to 1 than to its mate, and the one at 20 has no mate.
    assert (metrics["recall_at_1"], metrics["chance_recall_at_1"]) == (0.75, 0.25)
    assert metrics["silhouette"] == pytest.approx((4 / 5 + 3 / 4 - 1.5 / 4 + 2.5 / 6.5 + 0) / 5)
    assert metrics["distance_correlation"] == pytest.approx(1)


def test_data_without_repeated_states_is_refused(run_folder, tmp_path):
    cases = EvalSet.open(imported(tmp_path, [{"time": "1:00"}, {"time": "2:00"}]), None, None)
    with pytest.raises(InputError, match="dialforge benchmark"):
        Probe(cases, find_model(str(run_folder), {}), tmp_path / "run").run(Runner("cpu"), lambda *_: None)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("ResNet", {"embedding_size": 8, "hidden_sizes": [8, 24], "depths": [1, 1]}),
        ("Dinov2", {"hidden_size": 24, "num_hidden_layers": 1, "num_attention_heads": 2, "image_size": 224}),
    ],
)
def test_plain_image_encoders_have_towers_too(tmp_path, kind, settings):
    torch.manual_seed(0)
    getattr(transformers, f"{kind}Model")(getattr(transformers, f"{kind}Config")(**settings)).save_pretrained(tmp_path)
    transformers.ViTImageProcessor().save_pretrained(tmp_path)
    tower = FeatureExtractor(find_model(str(tmp_path), {}), on_gpu=False)
    red, blue = (tower.features(Image.new("RGB", (50, 40), color)) for color in ("red", "blue"))
    assert red.shape == (24,) and red @ red == pytest.approx(1) and red @ blue < 0.9999
