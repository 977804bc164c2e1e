from io import BytesIO

from referee.matches import photo_reader
from support.client import status_and_code
from support.fans import joker_photo
from support.phone import PHOTOS


def upload(api, content, **fields):
    return api.http.post("/api/v1/photos", data={"photo": (BytesIO(content), "hand.jpg"), **fields})


def test_a_photo_is_read_and_not_kept(api, household):
    photo, before = (PHOTOS / "spread.jpg").read_bytes(), set(household.database.folder.rglob("*"))
    assert {seen["card"] for seen in upload(api, photo).json["cards"]} == {"4S", "5S", "6S"}
    assert upload(api, photo, expect="4").json["sure"] is False
    assert set(household.database.folder.rglob("*")) == before


def test_a_joker_is_listed_as_unread_only_on_request(api):
    photo = joker_photo("JK")
    assert len(upload(api, photo, jokers="true").json["unread"]) == 1
    assert upload(api, photo).json["unread"] == upload(api, photo, jokers="false").json["unread"] == []
    assert status_and_code(upload(api, photo, jokers="maybe")) == (422, "invalid")


def test_a_bad_upload_names_its_cause(api):
    assert (
        status_and_code(upload(api, b"a shopping list"))
        == status_and_code(upload(api, b""))
        == (422, "bad_photo")
    )
    assert status_and_code(upload(api, b"x", expect="five")) == (422, "invalid")
    assert status_and_code(
        api.http.post("/api/v1/photos", content_type="multipart/form-data; boundary=x")
    ) == (
        422,
        "invalid",
    )
    assert status_and_code(api.post("/photos", {"photo": "x"})) == (415, "bad_media_type")


def test_a_full_photo_queue_refuses_the_next_photo_but_not_taps(api, monkeypatch):
    monkeypatch.setattr(photo_reader, "_queue", photo_reader.threading.BoundedSemaphore(0))
    assert status_and_code(upload(api, b"x")) == (503, "busy")
    assert api.step(api.new_match(), "deal")["phase"] == "playing"
