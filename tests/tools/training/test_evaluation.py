"""The evaluation counts each kind of reader error."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from card_vision.classifier import CARDS
from card_vision.networks import MODELS_DIR
from tools.training import evaluation, far_evaluation
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.canvas import CARD, RANK_VISIBLE, SUIT_VISIBLE
from tools.training.data_generation.far_tiles import generate_far_tiles
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import Scene

SAMPLES = Path(__file__).parents[3] / "samples" / "photos"


def test_wrong_cards_and_wrong_groups_count_against_the_reader():
    scene = Scene(
        (SAMPLES / "spread.jpg").read_bytes(), *[np.empty(0)] * 3, index_size=0, joker_corners=np.empty(0)
    )
    truths = [[["4S", "5S", "6S"]], [["4S"], ["5S", "6S"]], [["4S", "5S"]]]
    assert evaluation.score(
        [evaluation.EvaluationCase(scene, groups, []) for groups in truths], MODELS_DIR
    ) == {
        "photos": 3,
        "exact cards": 2,
        "exact count": 2,
        "exact groups": 1,
        "exact groups given the hands": 1,
        "sure": 3,
        "sure but wrong": 1,
    }


def test_labeled_photos_are_scored_by_set_and_missing_ones_are_counted(tmp_path):
    rows = [
        {"set": "easy", "file": "spread.jpg", "cards": ["4S", "5S", "6S"]},
        {"set": "easy", "file": "absent.jpg", "cards": []},
        {"set": "hard", "file": "hit.jpg", "cards": ["4S"]},
    ]
    labels = tmp_path / "labels.jsonl"
    labels.write_text("\n".join(map(json.dumps, rows)))
    assert evaluation.score_labeled(labels, SAMPLES, MODELS_DIR) == {
        "easy": {"photos": 1, "exact cards": 1, "sure": 1, "sure but wrong": 0, "not in the folder": 1},
        "hard": {"photos": 1, "exact cards": 0, "sure": 1, "sure but wrong": 1},
    }


def test_a_wrong_reading_that_is_not_sure_does_not_count_as_sure_but_wrong(tmp_path):
    Image.new("RGB", (320, 240), "green").save(tmp_path / "empty.jpg")
    labels = tmp_path / "labels.jsonl"
    labels.write_text(json.dumps({"set": "hard", "file": "empty.jpg", "cards": ["4S"]}))
    scene = Scene(
        (tmp_path / "empty.jpg").read_bytes(), *[np.empty(0)] * 3, index_size=0, joker_corners=np.empty(0)
    )
    for counts in (
        evaluation.score([evaluation.EvaluationCase(scene, [["4S"]], [])], MODELS_DIR),
        evaluation.score_labeled(labels, tmp_path, MODELS_DIR)["hard"],
    ):
        assert (counts["exact cards"], counts["sure"], counts["sure but wrong"]) == (0, 0, 0)


@pytest.mark.parametrize(("visible", "legible"), [(0.8, True), (0.7, False)])
def test_a_photo_is_legible_only_if_each_card_shows_three_quarters_of_an_index(visible, legible):
    indices = np.zeros((1, 8))
    indices[0, [CARD, RANK_VISIBLE, SUIT_VISIBLE]] = CARDS.index("4S"), 1, visible
    scene = Scene(b"", indices, np.empty(0), np.empty(0), index_size=0, joker_corners=np.empty(0))
    assert evaluation._is_legible(evaluation.EvaluationCase(scene, [["4S"]], [])) == legible


def test_a_far_index_counts_as_wrong_when_its_label_differs():
    tiles = generate_far_tiles(3, Assets(), Rng(1))
    labeled = sum(far_evaluation.score(tiles, MODELS_DIR).values(), Counter())
    for tile in tiles:
        tile.indices[:, CARD] = (tile.indices[:, CARD] + 26) % len(CARDS)
    mislabeled = sum(far_evaluation.score(tiles, MODELS_DIR).values(), Counter())
    assert labeled["indices"] >= labeled["found"] >= labeled["right"] > labeled["found"] / 2
    assert (labeled["sure but wrong"], mislabeled["right"]) == (0, 0)
    assert mislabeled["sure but wrong"] == labeled["sure"] > 0
