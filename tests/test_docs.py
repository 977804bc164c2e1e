import doctest
import re
from pathlib import Path

import pytest

from referee.rules.model.house_rules import PRESETS, SETTINGS
from referee.rules.refusals import Refusal
from referee.store import codec
from referee.web.schemas.moves import API_MOVES, move_type

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def setting_row(name):
    setting, books = (
        SETTINGS[name],
        (f"`{codec.encode_text(getattr(book, name))}`" for book in PRESETS.values()),
    )
    return f"| `{name}` | {setting.label}. {setting.meaning} | {setting.allowed} | {' | '.join(books)} |"


@pytest.mark.parametrize("name", SETTINGS)
def test_each_setting_is_documented_as_it_is_declared(name):
    assert setting_row(name) in text("rules.md"), f"docs/rules.md needs this row:\n{setting_row(name)}"


def test_each_move_and_error_is_documented():
    names = [*map(move_type, API_MOVES), *(refusal.code for refusal in Refusal.__subclasses__())]
    assert [name for name in names if f"`{name}`" not in text("api.md")] == []


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_python_examples_give_what_they_show(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = "".join(re.findall(r"```pycon\n(.*?)```", Path(page).read_text(encoding="utf-8"), re.DOTALL))
    failed, tried = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(examples, {}, page, None, 0)
    )
    assert (failed, tried > 4) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!http|#)([^)#"]+)', page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
