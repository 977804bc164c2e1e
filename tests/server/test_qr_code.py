import re

import pytest
import segno

from referee.server.home_server import qr_code

LINK = "http://192.168.1.20:8665/join?key=abc"


def darkness_on(terminal, text):
    """Rows of squares, True where dark, as a terminal with a dark or a light background draws the text."""
    own = {"ink": terminal == "light", "paper": terminal == "dark"}
    changes = {"97": {"ink": False}, "40": {"paper": True}, "0": own}
    rows, colors = [], own
    for line in text.splitlines():
        rows += [[], []]
        for escape, block in re.findall(r"\x1b\[(\d+)m|(.)", line):
            if escape:
                colors = colors | changes[escape]
            else:
                rows[-2].append(colors["ink" if block in "█▀" else "paper"])
                rows[-1].append(colors["ink" if block in "█▄" else "paper"])
    return rows


@pytest.mark.parametrize("terminal", ["dark", "light"])
def test_the_code_is_dark_on_light_on_any_terminal(terminal):
    wanted = [list(map(bool, row)) for row in segno.make_qr(LINK).matrix_iter(border=2)]
    assert darkness_on(terminal, qr_code(LINK))[: len(wanted)] == wanted
