"""An in-process test client that acts as an API client (with a key) or a phone (with a cookie)."""

import re
from io import BytesIO

from jinja2 import BytecodeCache

from support.table import as_json


class SharedTemplateCache(BytecodeCache):
    """Compiles each template once per process instead of once per app."""

    def __init__(self):
        self.compiled = {}

    def load_bytecode(self, bucket):
        bucket.code = self.compiled.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self.compiled[bucket.key, bucket.checksum] = bucket.code


TEMPLATE_CACHE = SharedTemplateCache()


class Client:
    def __init__(self, app, key=None):
        app.jinja_env.bytecode_cache = TEMPLATE_CACHE
        self.app, self.key, self.http = app, key, app.test_client()
        self.http.environ_base |= {"HTTP_ACCEPT": "application/json", "HTTP_ORIGIN": "http://localhost"}
        if key:
            self.http.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key}"

    @property
    def household_id(self):
        return self.key.partition(".")[0]

    def phone(self, role="player"):
        """Returns a new client that joined by the link and has only its cookie."""
        keys, phone = self.app.extensions["referee"].household_of(self.key or "").keys, Client(self.app)
        phone.join(keys.household if role == "player" else keys.watch)
        return phone

    def join(self, key):
        """Submits the form on the join page."""
        return self.http.post("/phones/join", data={"key": key})

    def get(self, path, **options):
        return self.http.get("/api/v1" + path, **options)

    def post(self, path, body=None, **options):
        return self.http.post("/api/v1" + path, json=body, **options)

    def new_match(self, players="Ana Ben", *moves, **rules):
        names = players.split() if isinstance(players, str) else players
        response = self.post("/matches", {"players": names, "rules": rules})
        assert response.status_code == 201, response.json
        for move in moves:
            self.step(response.json["id"], move)
        return response.json["id"]

    def state(self, match_id):
        return self.get(f"/matches/{match_id}").json

    def names(self, match_id):
        return [player["name"] for player in self.state(match_id)["players"]]

    def send(self, match_id, *moves, **fields):
        sent = [as_json(move, self.names(match_id)) for move in moves]
        return self.post(f"/matches/{match_id}/moves", {"moves": sent, **fields})

    def step(self, match_id, *moves, **fields):
        response = self.send(match_id, *moves, **fields)
        assert response.status_code == 200, response.json
        return response.json

    def tap(self, match_id, *moves, **fields):
        """Sends moves the way the table page does."""
        sent = [as_json(move, self.names(match_id)) for move in moves]
        return self.http.post(f"/matches/{match_id}/moves", json={"moves": sent, **fields})

    def rematch(self, match_id, **form):
        return self.http.post(f"/matches/{match_id}/rematch", data=form).json["next"].rpartition("/")[2]

    def import_file(self, content, name="export.json", **fields):
        return self.http.post("/data/import", data={"file": (BytesIO(content), name), **fields})

    def page(self, path):
        response = self.http.get(path, headers={"Accept": "text/html"}, follow_redirects=True)
        assert response.status_code == 200, (path, response.text)
        return response.text


def status_and_code(response):
    return response.status_code, response.json["error"]["code"]


def every_route(app, match):
    """Yields (endpoint, method, example path) for each route."""
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule).replace("<match_id>", match)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield rule.endpoint, method, re.sub(r"<.*?>", "1", path)
