"""A link as a QR code for a terminal."""

import io

import click
import segno


def qr_code(link: str) -> str:
    """The blocks drawn are the code's light squares, so both colours are set, whatever the terminal's own."""
    code = io.StringIO()
    segno.make_qr(link).terminal(out=code, compact=True, border=2)
    return "".join(
        click.style(line, fg="bright_white", bg="black") + "\n" for line in code.getvalue().splitlines()
    )
