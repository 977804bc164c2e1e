"""What the shipped nets read in drawn photos."""

import io
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from card_vision import read_photo
from card_vision.networks import MODELS, Network
from card_vision.training.scenes import arrangements, surfaces
from card_vision.training.scenes.chance import Chance
from card_vision.training.scenes.decks import Deck
from card_vision.training.scenes.faces import BACK
from card_vision.training.scenes.materials import Materials
from card_vision.training.scenes.staging import Setting, photograph

SAMPLES = Path(__file__).parents[2] / "samples" / "photos"
LABELS = [json.loads(line) for line in (SAMPLES / "labels.jsonl").read_text().splitlines()]


def names(reading):
    return sorted(seen.card for seen in reading.cards)


def read_image(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=90)
    return read_photo(file.getvalue())


def fan_of(cards, seed):
    chance = Chance(seed)
    deck = Deck.invent(Materials(), chance)
    setting = Setting(Materials(), deck, surfaces.wood(chance), arrangements.fan(cards, deck.layout, chance))
    return photograph(setting, (1000, 750), spin=0, tilt=0.2, harshness=0.2).jpeg


@pytest.mark.parametrize("label", LABELS, ids=lambda label: label["file"])
def test_each_sample_is_read_exactly_and_surely_in_its_groups(label):
    reading = read_photo(SAMPLES / label["file"])
    assert sorted(list(group.cards) for group in reading.groups) == sorted(label["groups"])
    assert names(reading) == sorted(label["cards"])
    assert (reading.sure, reading.advice) == (True, None)


def test_a_group_s_box_holds_its_own_cards_and_no_others():
    reading = read_photo(SAMPLES / "showdown.jpg")
    for group in reading.groups:
        left, top, right, bottom = group.box
        inside = {
            s.card for s in reading.cards for x, y in s.corners if left < x < right and top < y < bottom
        }
        assert inside == set(group.cards)


def test_a_card_that_shows_two_corners_is_listed_once():
    assert [len(seen.corners) for seen in read_photo(SAMPLES / "spread.jpg").cards if seen.card == "6S"] == [
        2
    ]


@pytest.mark.parametrize("degrees", [45, 90, 180, 250])
def test_a_six_stays_a_six_at_any_angle(degrees):
    with Image.open(SAMPLES / "spread.jpg") as image:
        assert names(read_image(image.rotate(degrees, Image.Resampling.BICUBIC, expand=True))) == [
            "4S",
            "5S",
            "6S",
        ]


@pytest.mark.parametrize("seed", range(3))
def test_card_backs_are_not_cards(seed):
    reading = read_photo(fan_of([BACK] * 5, seed))
    assert (reading.cards, reading.groups, reading.sure) == ((), (), False)
    assert "No cards found" in reading.advice


@pytest.mark.parametrize("expect", [4, 6])
def test_another_count_than_expected_is_unsure_and_changes_no_card(expect):
    plain, reading = read_photo(SAMPLES / "hand-low.jpg"), read_photo(SAMPLES / "hand-low.jpg", expect=expect)
    assert reading.cards == plain.cards
    assert not reading.sure
    assert f"Found 5 cards, but expected {expect}" in reading.advice


def test_the_expected_count_leaves_a_reading_sure():
    assert read_photo(SAMPLES / "hand-low.jpg", expect=5).sure


def test_a_card_whose_indices_are_smudged_out_makes_the_reading_unsure():
    (discard,) = [seen for seen in read_photo(SAMPLES / "showdown.jpg").cards if seen.card == "QD"]
    with Image.open(SAMPLES / "showdown.jpg") as image:
        smudges = Image.new("L", image.size)
        for corner in discard.corners:
            ImageDraw.Draw(smudges).circle(tuple(np.multiply(corner, image.size)), 42, 255)
        reading = read_image(Image.composite(image.filter(ImageFilter.GaussianBlur(25)), image, smudges))
    assert "QD" not in names(reading)
    assert not reading.sure
    assert reading.unread == (pytest.approx(np.mean(discard.corners, axis=0), abs=0.05),)


def test_an_index_that_fills_the_picture_is_read():
    (six,) = [seen for seen in read_photo(SAMPLES / "spread.jpg").cards if seen.card == "6S"]
    with Image.open(SAMPLES / "spread.jpg") as image:
        x, y = np.multiply(min(six.corners), image.size)
        unit = np.hypot(*np.subtract(*six.corners) * image.size) / 7.7
        corner = image.crop((x - 0.55 * unit, y - 1.3 * unit, x + 0.8 * unit, y + 1.3 * unit))
    assert names(read_image(corner.resize((400, 770), Image.Resampling.BICUBIC))) == ["6S"]


def test_a_close_up_is_spared_the_finder_s_largest_look_and_a_table_is_not(monkeypatch):
    widths, run = [], Network.run
    monkeypatch.setattr(Network, "run", lambda net, some: widths.append(some.shape[2]) or run(net, some))
    read_photo(SAMPLES / "hand-high.jpg")
    assert max(widths) == 640
    read_photo(SAMPLES / "showdown.jpg")
    assert max(widths) >= 1280


def test_the_sizes_of_the_hands_change_nothing_but_the_groups():
    plain, told = (read_photo(SAMPLES / "showdown.jpg", hands=hands) for hands in (None, [1, 4, 6, 0, 99]))
    assert (set(told.cards), told.sure, told.unread) == (set(plain.cards), plain.sure, plain.unread)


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
    assert 0 < sum(path.stat().st_size for path in MODELS.iterdir()) < 10_000_000
