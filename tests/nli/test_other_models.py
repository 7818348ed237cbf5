"""`--local-model`, on a tiny checkpoint of the real architecture whose classifier has a fixed opinion."""

import json
import shutil

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

import probant
from probant.nli.load import DEFAULT_MODEL, downloaded_folder

SOURCES = {"s1": "On Sundays the shop does not open."}
CLAIM = "The shop is closed on Sundays."


@pytest.fixture
def checkpoint(tmp_path, monkeypatch):
    real = downloaded_folder(DEFAULT_MODEL)
    monkeypatch.setenv("PROBANT_CACHE", str(tmp_path / "cache"))

    def save(labels, bias, **settings):
        folder = tmp_path / "model"
        folder.mkdir()
        shutil.copy(real / "tokenizer.json", folder)
        config = json.loads((real / "config.json").read_bytes())
        config |= {"num_hidden_layers": 2, "hidden_size": 32, "num_attention_heads": 2, "pooler_hidden_size": 32}
        (folder / "config.json").write_text(json.dumps(config | {"id2label": dict(enumerate(labels))} | settings))
        sizes, rng = {768: 32, 3072: 128, 2: len(labels)}, np.random.default_rng(0)
        with safe_open(real / "model.safetensors", "np") as tensors:
            shapes = {name: tensors.get_slice(name).get_shape() for name in tensors.keys()}  # noqa: SIM118
        weights = {name: rng.normal(0, 0.1, [sizes.get(n, n) for n in shape]) for name, shape in shapes.items()}
        weights["classifier.bias"] = np.array(bias)
        save_file({name: array.astype(np.float16) for name, array in weights.items()}, folder / "model.safetensors")
        return str(folder)

    return save


@pytest.mark.parametrize(
    ("labels", "bias", "verdict"),
    [(["0", "1"], [0, 6], "supported"), (["contradiction", "entailment", "neutral"], [6, 0, 0], "contradicted")],
)
def test_labels_are_read_by_name_and_the_shipped_calibration_is_not_used(checkpoint, labels, bias, verdict):
    result = probant.check(CLAIM, SOURCES, local_model=checkpoint(labels, bias))
    assert (result.claims[0].verdict, result.versions.calibration) == (verdict, "none")


@pytest.mark.parametrize(
    ("labels", "settings", "complaint"),
    [(["happy", "sad"], {}, "has the labels happy, sad"), (["0", "1"], {"model_type": "bert"}, "not a DeBERTa-v3")],
)
def test_a_model_that_would_be_misread_is_refused(checkpoint, labels, settings, complaint):
    with pytest.raises(probant.ProbantError, match=complaint):
        probant.check(CLAIM, SOURCES, local_model=checkpoint(labels, [0, 0], **settings))
