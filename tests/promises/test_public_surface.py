"""Code written against one release keeps working. Add lines to public-surface.txt, but never change one."""

import inspect
from pathlib import Path

import click
import pytest

import card_vision
import referee.rules
from referee.server.cli import main

PINNED = set(Path(__file__).with_name("public-surface.txt").read_text(encoding="utf-8").splitlines())
EXPORTS = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (referee.rules, card_vision)
    for name in module.__all__
}


def python_members():
    """Yields every parameter and member of the exports. Only those that the docs use are pinned."""
    for path, export in EXPORTS.items():
        if inspect.isfunction(export):
            for index, parameter in enumerate(inspect.signature(export).parameters.values()):
                position = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else index
                optional = "" if parameter.default is parameter.empty else ", optional"
                yield f"{path}({position}: {parameter.name}{optional})"
        elif inspect.isclass(export):
            for base in export.__mro__:
                yield f"{path} is a {base.__name__}"
                yield from (f"{path}.{name}" for name in [*vars(base), *inspect.get_annotations(base)])


def commands(group=main, prefix="tonk-referee"):
    for name, command in group.commands.items():
        yield f"{prefix} {name}"
        for parameter in command.params:
            yield from (f"{prefix} {name} {flag}" for flag in parameter.opts if flag.startswith("-"))
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")


def routes(app):
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith(("/api/", "/health", "/join")):
            yield from (f"{method} {rule.rule}" for method in rule.methods - {"HEAD", "OPTIONS"})


def json_fields(document):
    """Yields each field by its route and path, because OpenAPI schema names are not public."""
    first_seen_at = {}

    def walk(schema, path):
        if name := schema.get("$ref", "").rpartition("/")[2]:
            schema = document["components"]["schemas"][name]
            if move_types := schema["properties"].get("type", {}).get("enum"):
                path += f"[{move_types[0]}]"
            if name in first_seen_at:
                yield f"{path} is like {first_seen_at[name]}"
                return
            first_seen_at[name] = path
        for field, inner in schema.get("properties", {}).items():
            yield f"{path}.{field}{', required' if field in schema.get('required', ()) else ''}"
            yield from walk(inner, f"{path}.{field}")
        for inner in [*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())]:
            yield from walk(inner, path)
        if "items" in schema:
            yield from walk(schema["items"], path)

    for route, item in document["paths"].items():
        for method in sorted(item.keys() & {"get", "post"}):
            operation, prefix = item[method], f"{method.upper()} {route.removeprefix('/api/v1')}"
            yield from (f"{prefix} query.{query['name']}" for query in operation.get("parameters", ()))
            for label, body in {"body": operation.get("requestBody", {}), **operation["responses"]}.items():
                for content in body.get("content", {}).values():
                    yield from walk(content["schema"], f"{prefix} {label}")
    error = document["components"]["responses"]["DEFAULT_ERROR"]["content"]["application/json"]
    yield from walk(error["schema"], "ERROR body")


@pytest.fixture
def surface(new_family):
    api = new_family()
    return {*EXPORTS, *commands(), *routes(api.app), *json_fields(api.get("/openapi.json").json)}


def test_everything_pinned_still_exists(surface):
    assert sorted(PINNED - surface - set(python_members())) == []


def test_every_export_command_flag_route_and_json_field_is_pinned(surface):
    assert not surface - PINNED, "Add to public-surface.txt:\n" + "\n".join(sorted(surface - PINNED))
