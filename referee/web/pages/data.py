"""Taking the household's data out, and bringing it in."""

from flask import Blueprint, Response, render_template, request, url_for

from referee.history import archive
from referee.history.importing import import_archive
from referee.history.spreadsheet import results_csv
from referee.hosting import limits
from referee.web.bodies import uploaded
from referee.web.context import household, phones_zone, site
from referee.web.responses import done, download

pages = Blueprint("data", __name__, url_prefix="/data")


@pages.get("")
def page() -> str:
    matches = household().matches
    return render_template(
        "data.html",
        limit=f"{_most_bytes() // limits.MB} MB",
        left_out=matches.left_out(),
        damaged=matches.damaged(),
        differs="differs" in request.args,
    )


@pages.get("/export.json")
def export() -> Response:
    return download(archive.export(household()), _file_name("tonk", "json"), "application/json")


@pages.get("/results.csv")
def results() -> Response:
    return download(results_csv(household(), phones_zone()), _file_name("tonk-results", "csv"), "text/csv")


@pages.post("/import")
def bring_in() -> Response:
    too_large = f"An import here is at most {_most_bytes() // limits.MB} MB."
    if host := site().host:
        host.folders.require_free_disk()
    else:
        too_large += " For a larger one, run “tonk-referee import” where the referee runs."
    content = uploaded("file", _most_bytes(), too_large).read()
    report = import_archive(household(), content, keep_both="keep_both" in request.form)
    notice = report.in_words("To have both, choose the file again and tap “Import, and keep both copies”.")
    return done(url_for("data.page", differs="yes" if report.differing else None), notice)


def _file_name(start: str, extension: str) -> str:
    """A download has no page to carry a warning, so its name does."""
    warning = "-without-damaged-matches" if household().matches.left_out() else ""
    return f"{start}-{household().clock().astimezone(phones_zone()):%Y-%m-%d}{warning}.{extension}"


def _most_bytes() -> int:
    return limits.MOST_IMPORT_BYTES if site().host else archive.MOST_ARCHIVE_BYTES
