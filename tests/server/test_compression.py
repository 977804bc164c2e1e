"""A real server compresses text, except where that could leak a key."""

import gzip

import pytest

from support.client import every_route
from support.threaded_server import ThreadedServer

GZIP = {"Accept-Encoding": "gzip, deflate, br"}


@pytest.fixture
def server(api):
    with ThreadedServer(api.app, api.key) as server:
        yield server


@pytest.mark.parametrize(
    "path",
    [
        "/matches/{}/now",
        "/offline",
        "/api/v1/matches/{}",
        "/service-worker.js",
        "/static/icon.svg",
        "/data/export.json",
    ],
)
def test_text_is_compressed_only_for_a_client_that_accepts_it(server, api, path):
    path = path.format(api.new_match("Ana Ben", "Ben wins drop"))
    plain, compressed = server.get(path, {"Accept-Encoding": "gzip;q=0"}), server.get(path, GZIP)
    assert [each.getheader("Content-Encoding") for each in (plain, compressed)] == [None, "gzip"]
    assert [each.getheader("Vary") for each in (plain, compressed)] == ["Accept-Encoding"] * 2
    assert gzip.decompress(compressed.read()) == plain.read()


@pytest.mark.parametrize("path", ["/matches/{}/now", "/api/v1/matches/{}", "/static/icon.svg"])
def test_a_compressed_response_has_a_weak_etag_that_its_304_repeats(server, api, path):
    path = path.format(api.new_match())
    etag = server.get(path, GZIP).getheader("ETag")
    repeat = server.get(path, GZIP | {"If-None-Match": etag})
    assert etag.startswith('W/"')
    assert (repeat.status, repeat.getheader("ETag"), repeat.getheader("Vary")) == (
        304,
        etag,
        "Accept-Encoding",
    )


@pytest.mark.parametrize("path", ["/health", "/static/app/icon-192.png"])
def test_tiny_responses_and_images_are_sent_as_they_are(server, path):
    response = server.get(path, GZIP)
    assert (response.status, response.getheader("Content-Encoding")) == (200, None)


def test_no_page_that_shows_a_key_is_compressed_here_or_by_a_proxy(new_family, host):
    family = new_family()
    keys, pages_with_key = host.household_of(family.key).keys, 0
    with ThreadedServer(family.app, family.key) as server:
        for _, method, path in every_route(family.app, family.new_match()):
            if method == "GET":
                response = server.get(path, GZIP)
                is_compressed, content = bool(response.getheader("Content-Encoding")), response.read()
                content = gzip.decompress(content) if is_compressed else content
                if keys.household.encode() in content or keys.watch.encode() in content:
                    pages_with_key += 1
                    assert not is_compressed and "no-transform" in response.getheader("Cache-Control"), path
    assert pages_with_key
