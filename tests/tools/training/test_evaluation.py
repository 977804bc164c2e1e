"""The evaluation counts each kind of reader error."""

import json
from pathlib import Path

import numpy as np

from card_vision.networks import MODELS_DIR
from tools.training import evaluation
from tools.training.data_generation.scene_renderer import Scene

SAMPLES = Path(__file__).parents[3] / "samples" / "photos"


def test_wrong_cards_and_wrong_groups_count_against_the_reader():
    scene = Scene((SAMPLES / "spread.jpg").read_bytes(), *[np.empty(0)] * 3, index_size=0)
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
