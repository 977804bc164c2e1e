"""Taking the household's data out, and bringing it in."""

from flask import Blueprint, Response, render_template, url_for

from referee.history import archive
from referee.history.spreadsheet import results_csv
from referee.web.bodies import uploaded
from referee.web.context import household
from referee.web.responses import done, download

LIMIT = f"{archive.MOST_ARCHIVE_BYTES // 1_000_000} MB"

pages = Blueprint("data", __name__, url_prefix="/data")


@pages.get("")
def page() -> str:
    return render_template("data.html", limit=LIMIT)


@pages.get("/export.json")
def export() -> Response:
    return download(archive.export(household()), f"tonk-{_today()}.json", "application/json")


@pages.get("/results.csv")
def results() -> Response:
    return download(results_csv(household()), f"tonk-results-{_today()}.csv", "text/csv")


@pages.post("/import")
def bring_in() -> Response:
    too_large = (
        f"An import here is at most {LIMIT}. For a larger one, run “tonk-referee import” on the laptop."
    )
    report = archive.import_archive(
        household(), uploaded("file", archive.MOST_ARCHIVE_BYTES, too_large).read()
    )
    return done(url_for("data.page"), str(report))


def _today() -> str:
    return f"{household().clock().astimezone():%Y-%m-%d}"
