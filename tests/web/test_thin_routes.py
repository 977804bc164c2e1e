import ast
from pathlib import Path

import referee.web
import tonk_school.pages


def test_no_route_reaches_the_database_through_its_household():
    files = [*Path(referee.web.__file__).parent.rglob("*.py"), Path(tonk_school.pages.__file__)]
    nodes = ((file.name, node) for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    used = {(name, node.attr) for name, node in nodes if isinstance(node, ast.Attribute)}
    assert {name for name, attribute in used if attribute == "matches"}
    assert {name for name, attribute in used if attribute.endswith("database")} == set()
