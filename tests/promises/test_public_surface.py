"""A program written against a release keeps working. Lines may be added to these pins, and none changed."""

import inspect
from pathlib import Path

import click

import card_vision
import referee.rules
from referee.server.cli import main

PINNED = Path(__file__).with_name("public-surface.txt")


def python_names():
    for module in (referee.rules, card_vision):
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path
            if inspect.isfunction(thing):
                yield from parameters(path, thing)
            elif inspect.isclass(thing):
                own = [base for base in thing.__mro__ if base.__module__.startswith(module.__name__)]
                yield from (f"{path} is a {base.__name__}" for base in thing.__bases__ if base is not object)
                members = {member for base in own for member in [*vars(base), *inspect.get_annotations(base)]}
                yield from (f"{path}.{member}" for member in members if not member.startswith("_"))


def parameters(path, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if each.kind is each.KEYWORD_ONLY else place
        yield f"{path}({where}: {each.name}{'' if each.default is each.empty else ', optional'})"


def flags(group=main, called="tonk-referee"):
    for name, command in group.commands.items():
        for parameter in command.params:
            yield from (f"{called} {name} {flag}" for flag in parameter.opts)
        if isinstance(command, click.Group):
            yield from flags(command, f"{called} {name}")


def routes(api):
    for rule in api.app.url_map.iter_rules():
        if rule.rule.startswith(("/api/", "/health", "/join")):
            yield from (f"{method} {rule.rule}" for method in rule.methods - {"HEAD", "OPTIONS"})
    schemas = api.get("/openapi.json").json["components"]["schemas"]
    schemas.pop("PaginationMetadata", None)  # flask-smorest's own, which no route uses.
    for name, schema in schemas.items():
        for field in schema.get("properties", ()):
            yield f"JSON {name}.{field}{', required' if field in schema.get('required', ()) else ''}"


def surface(api):
    return sorted({*python_names(), *flags(), *routes(api)})


def test_the_public_names_flags_and_routes_are_exactly_those_pinned(new_family):
    assert surface(new_family()) == PINNED.read_text(encoding="utf-8").splitlines()
