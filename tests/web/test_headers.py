import pytest


@pytest.mark.parametrize("path", ["/", "/api/v1/matches", "/nothing"])
def test_every_response_has_the_security_headers(api, path):
    headers = api.http.get(path).headers
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert (headers["Referrer-Policy"], headers["X-Content-Type-Options"]) == ("same-origin", "nosniff")


def test_the_join_page_never_sends_its_key_as_a_referrer(api):
    assert api.http.get(f"/join?key={api.key}").headers["Referrer-Policy"] == "strict-origin"


def test_pages_are_never_stored_by_the_browser(api):
    assert api.http.get("/").headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("path", "name"),
    [("/data/export.json", "tonk-2026-03-14.json"), ("/data/results.csv", "tonk-results-2026-03-14.csv")],
)
def test_a_download_is_a_whole_private_file_with_a_dated_name(api, path, name):
    api.http.set_cookie("tonk_zone", "UTC")
    response = api.http.get(path, headers={"Range": "bytes=0-1"})
    assert response.headers["Content-Disposition"] == f"attachment; filename={name}"
    assert (response.status_code, response.cache_control.private) == (200, True)
