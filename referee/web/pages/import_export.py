"""Taking the household's data out, and bringing it in."""

from flask import Blueprint, Response, current_app, render_template, request, url_for

from referee.history import export_reminder, json_export
from referee.history.csv_export import results_csv
from referee.history.importer import ImportStopped, import_archive
from referee.hosting import limits
from referee.web.context import client_time_zone, household, site
from referee.web.request_body import uploaded
from referee.web.responses import done, download

MAX_MERGES_OFFERED = 50
"""Their ids travel in a URL. The Players page offers to separate any others."""

pages = Blueprint("data", __name__, url_prefix="/data")


@pages.app_template_global()
def is_export_due() -> bool:
    """Only on a laptop, which nobody else backs up."""
    return not site().host and export_reminder.is_due(household())


@pages.get("")
def page() -> str:
    matches = household().matches
    return render_template(
        "data.html",
        limit=f"{_most_bytes() // limits.MB} MB",
        left_out=matches.left_out(),
        damaged=matches.damaged(),
        differs="differs" in request.args,
        merged=household().players.merged(request.args.getlist("merged")[:MAX_MERGES_OFFERED]),
    )


@pages.get("/export.json")
def export() -> Response:
    started_at, content = household().clock(), json_export.export(household())
    if request.method == "GET":  # A HEAD request gets no file.
        export_reminder.record_export(household(), started_at)
    return download(content, _file_name("tonk", "json"), "application/json")


@pages.get("/results.csv")
def results() -> Response:
    return download(
        results_csv(household(), client_time_zone()), _file_name("tonk-results", "csv"), "text/csv"
    )


@pages.post("/import")
def bring_in() -> Response:
    too_large = f"An import here is at most {_most_bytes() // limits.MB} MB."
    if host := site().host:
        host.folders.require_free_disk()
    else:
        too_large += " For a larger one, run “tonk-referee import” where the referee runs."
    content = uploaded("file", _most_bytes(), too_large).read()
    try:
        report, stopped = import_archive(household(), content, keep_both="keep_both" in request.form), ""
    except ImportStopped as failure:  # What was stored needs its report, and its merges their buttons.
        current_app.logger.error("An import stopped part way. %s", failure.__cause__)
        report, stopped = failure.report, f"{failure} "
    notice = stopped + report.in_words(
        "To have both, choose the file again and tap “Import, and keep both copies”.",
        "If they are different people, separate them below, or later on the Players page.",
    )
    merged = [merge.member.id for merge in report.merged[:MAX_MERGES_OFFERED]]
    return done(url_for("data.page", differs="yes" if report.differing else None, merged=merged), notice)


def _file_name(start: str, extension: str) -> str:
    """A download has no page to carry a warning, so its name does."""
    warning = "-without-damaged-matches" if household().matches.left_out() else ""
    return f"{start}-{household().clock().astimezone(client_time_zone()):%Y-%m-%d}{warning}.{extension}"


def _most_bytes() -> int:
    return limits.MAX_IMPORT_BYTES if site().host else json_export.MAX_ARCHIVE_BYTES
