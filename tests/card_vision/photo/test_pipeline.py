"""Reading generated photos with the shipped networks."""

import io
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from card_vision import read_photo
from card_vision.networks import MODELS_DIR, Network
from card_vision.photo import pyramid
from card_vision.photo.config import PyramidConfig
from support.samples import sample_size
from tools.training.data_generation import arrangements, surfaces
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.card_renderer import BACK
from tools.training.data_generation.decks import Deck
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import SceneSetup, render_scene

SAMPLES = Path(__file__).parents[3] / "samples" / "photos"
LABELS = [json.loads(line) for line in (SAMPLES / "labels.jsonl").read_text().splitlines()]


def card_names(reading):
    return sorted(card.card for card in reading.cards)


def read_image(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=90)
    return read_photo(file.getvalue())


def render_fan(cards, seed):
    chance = Rng(seed)
    deck = Deck.generate(Assets(), chance)
    setting = SceneSetup(Assets(), deck, surfaces.wood(chance), arrangements.fan(cards, deck.layout, chance))
    return render_scene(setting, (1000, 750), spin=0, tilt=0.2, harshness=0.2).jpeg


@pytest.mark.parametrize("label", LABELS, ids=lambda label: label["file"])
def test_each_sample_is_read_exactly_with_its_groups_and_is_sure(label):
    reading = read_photo(SAMPLES / label["file"])
    assert sorted(list(group.cards) for group in reading.groups) == sorted(label["groups"])
    assert card_names(reading) == sorted(label["cards"])
    assert (reading.sure, reading.advice) == (True, None)


def test_the_box_of_a_group_holds_its_own_cards_and_no_others():
    reading = read_photo(SAMPLES / "showdown.jpg")
    for group in reading.groups:
        left, top, right, bottom = group.box
        inside = {
            card.card
            for card in reading.cards
            for x, y in card.corners
            if left < x < right and top < y < bottom
        }
        assert inside == set(group.cards)


def test_a_card_that_shows_two_corners_is_listed_once():
    cards = read_photo(SAMPLES / "spread.jpg").cards
    assert [len(card.corners) for card in cards if card.card == "6S"] == [2]


@pytest.mark.parametrize("degrees", [45, 90, 180, 250])
def test_a_six_stays_a_six_at_any_angle(degrees):
    with Image.open(SAMPLES / "spread.jpg") as image:
        rotated = image.rotate(degrees, Image.Resampling.BICUBIC, expand=True)
    assert card_names(read_image(rotated)) == ["4S", "5S", "6S"]


@pytest.mark.parametrize("seed", range(sample_size(3)))
def test_card_backs_are_not_cards(seed):
    reading = read_photo(render_fan([BACK] * 5, seed))
    assert (reading.cards, reading.groups, reading.sure) == ((), (), False)
    assert "No cards found" in reading.advice


@pytest.mark.parametrize("expect", [4, 6])
def test_an_unexpected_count_makes_the_reading_unsure_and_changes_no_card(expect):
    baseline, reading = (
        read_photo(SAMPLES / "hand-low.jpg"),
        read_photo(SAMPLES / "hand-low.jpg", expect=expect),
    )
    assert reading.cards == baseline.cards
    assert not reading.sure
    assert f"Found 5 cards, but expected {expect}" in reading.advice


def test_the_expected_count_leaves_a_reading_sure():
    assert read_photo(SAMPLES / "hand-low.jpg", expect=5).sure


def test_a_card_whose_indices_are_smudged_out_makes_the_reading_unsure():
    (discard,) = [card for card in read_photo(SAMPLES / "showdown.jpg").cards if card.card == "QD"]
    with Image.open(SAMPLES / "showdown.jpg") as image:
        smudges = Image.new("L", image.size)
        for corner in discard.corners:
            ImageDraw.Draw(smudges).circle(tuple(np.multiply(corner, image.size)), 42, 255)
        reading = read_image(Image.composite(image.filter(ImageFilter.GaussianBlur(25)), image, smudges))
    assert "QD" not in card_names(reading)
    assert not reading.sure
    assert reading.unread == (pytest.approx(np.mean(discard.corners, axis=0), abs=0.05),)


def test_an_index_that_fills_the_image_is_read():
    (six,) = [card for card in read_photo(SAMPLES / "spread.jpg").cards if card.card == "6S"]
    with Image.open(SAMPLES / "spread.jpg") as image:
        x, y = np.multiply(min(six.corners), image.size)
        index_size = np.hypot(*np.subtract(*six.corners) * image.size) / 7.7
        corner = image.crop(
            (x - 0.55 * index_size, y - 1.3 * index_size, x + 0.8 * index_size, y + 1.3 * index_size)
        )
    assert card_names(read_image(corner.resize((400, 770), Image.Resampling.BICUBIC))) == ["6S"]


def test_a_close_up_skips_the_largest_pyramid_level_and_a_table_does_not(monkeypatch):
    widths, run = [], Network.run
    monkeypatch.setattr(
        Network, "run", lambda network, images: widths.append(images.shape[2]) or run(network, images)
    )
    read_photo(SAMPLES / "hand-high.jpg")
    assert max(widths) == 640
    read_photo(SAMPLES / "showdown.jpg")
    assert max(widths) >= 1280


def test_running_the_detector_in_bands_does_not_change_the_reading(monkeypatch):
    unbanded = read_photo(SAMPLES / "showdown.jpg")
    monkeypatch.setattr(pyramid, "PYRAMID", PyramidConfig(max_pixels=1280 * 320))
    assert read_photo(SAMPLES / "showdown.jpg") == unbanded


def test_hand_sizes_change_nothing_but_the_groups():
    baseline, with_hands = (
        read_photo(SAMPLES / "showdown.jpg", hands=hands) for hands in (None, [1, 4, 6, 0, 99])
    )
    assert (set(with_hands.cards), with_hands.sure, with_hands.unread) == (
        set(baseline.cards),
        baseline.sure,
        baseline.unread,
    )


def test_threads_get_the_same_readings_as_one_thread_does():
    photos = [SAMPLES / label["file"] for label in LABELS]
    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(read_photo, photos * 2)) == [read_photo(photo) for photo in photos] * 2


def test_a_reading_is_plain_json():
    reading = read_photo(SAMPLES / "spread.jpg").as_dict()
    assert json.loads(json.dumps(reading)) == reading
    assert set(reading) == {"sure", "advice", "cards", "groups", "unread"}
    assert set(reading["cards"][0]) == {"card", "confidence", "alternatives", "corners", "doubtful"}
    assert set(reading["groups"][0]) == {"cards", "box"}


def test_the_weights_total_under_10_megabytes():
    assert 0 < sum(path.stat().st_size for path in MODELS_DIR.iterdir()) < 10_000_000


def corners_by_card(reading, mirror=False):
    return {
        card.card: np.array(sorted((1 - x if mirror else x, y) for x, y in card.corners))
        for card in reading.cards
    }


@pytest.mark.parametrize("name", ["spread.jpg", "showdown.jpg"])
@pytest.mark.sampled
def test_a_mirrored_photo_is_read_exactly_with_positions_as_it_was_sent(name):
    with Image.open(SAMPLES / name) as image:
        plain, mirrored = read_image(image), read_image(ImageOps.mirror(image))
    assert mirrored.sure
    assert {group.cards for group in mirrored.groups} == {group.cards for group in plain.groups}
    for card, corners in corners_by_card(plain, mirror=True).items():
        assert corners_by_card(mirrored)[card] == pytest.approx(corners, abs=0.01)
    boxes = {group.cards: group.box for group in plain.groups}
    for group in mirrored.groups:
        left, top, right, bottom = boxes[group.cards]
        assert group.box == pytest.approx((1 - right, top, 1 - left, bottom), abs=0.03)
    assert [group.box for group in mirrored.groups] == sorted(group.box for group in mirrored.groups)
