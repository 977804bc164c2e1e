"""The data page: export, the results spreadsheet and import."""

from io import BytesIO

from flask import Blueprint, Response, current_app, render_template, request, send_file, url_for

from referee.history import export_reminder, json_export
from referee.history.csv_export import export_csv
from referee.history.importer import ImportStopped, import_json
from referee.hosting import limits
from referee.web.context import client_time_zone, household, local_now, site
from referee.web.request_body import uploaded_file
from referee.web.responses import form_success

MAX_MERGES_OFFERED = 50
"""Limited because the ids go in a URL. The Players page can undo any other merges."""

pages = Blueprint("import_export", __name__, url_prefix="/data")


@pages.app_template_global()
def is_export_due() -> bool:
    """Reminds only laptop users, because a host makes its own backups."""
    return not site().host and export_reminder.is_due(household())


@pages.get("")
def page() -> str:
    matches = household().matches
    return render_template(
        "settings/data.html",
        limit=f"{_max_import_bytes() // limits.MB} MB",
        left_out=matches.damaged_notice(),
        damaged=matches.damaged(),
        differs="differs" in request.args,
        merged=household().players.merged(request.args.getlist("merged")[:MAX_MERGES_OFFERED]),
    )


@pages.get("/export.json")
def export() -> Response:
    started_at, content = household().clock(), json_export.export_json(household())
    if request.method == "GET":  # A HEAD request gets no file.
        export_reminder.record_export(household(), started_at)
    return _download(content, "tonk", "json", "application/json")


@pages.get("/results.csv")
def results() -> Response:
    return _download(export_csv(household(), client_time_zone()), "tonk-results", "csv", "text/csv")


@pages.post("/import")
def import_file() -> Response:
    too_large = f"An import here is at most {_max_import_bytes() // limits.MB} MB."
    if host := site().host:
        host.folders.require_free_disk()
    else:
        too_large += " For a larger one, run “tonk-referee import” on the laptop."
    content = uploaded_file("file", _max_import_bytes(), too_large).read()
    try:
        report, stopped = import_json(household(), content, keep_both="keep_both" in request.form), ""
    except ImportStopped as failure:  # Still report the part that was stored, and its merges.
        current_app.logger.error("An import stopped part way. %s", failure.__cause__)
        report, stopped = failure.report, f"{failure} "
    notice = stopped + report.describe(
        "To have both, choose the file again and tap “Import and keep both copies”.",
        "If they're different people, separate them below, or later under Settings, Players.",
    )
    merged = [record.id for record in report.merged][:MAX_MERGES_OFFERED]
    return form_success(
        url_for("import_export.page", differs="yes" if report.differing else None, merged=merged), notice
    )


def _download(content: bytes, stem: str, extension: str, mimetype: str) -> Response:
    """Sends a dated file. A download has no page to show a warning on, so any warning goes in its name."""
    warning = "-without-damaged-matches" if household().matches.damaged_notice() else ""
    name = f"{stem}-{local_now():%Y-%m-%d}{warning}.{extension}"
    response = send_file(
        BytesIO(content), mimetype, as_attachment=True, download_name=name, conditional=False
    )
    response.cache_control.private = True
    return response


def _max_import_bytes() -> int:
    return limits.MAX_IMPORT_BYTES if site().host else json_export.MAX_EXPORT_BYTES
