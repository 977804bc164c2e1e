"""A script with the household key, talking to the app in this process."""

import re

from support.table import as_json


class Client:
    def __init__(self, app, key=None):
        self.app, self.key, self.http = app, key, app.test_client()
        self.http.environ_base |= {"HTTP_ACCEPT": "application/json", "HTTP_ORIGIN": "http://localhost"}
        if key:
            self.http.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key}"

    def phone(self, role="player"):
        """Another client, which has joined by the link and has only its cookie."""
        keys, phone = self.app.extensions["referee"].household_of(self.key or "").keys, Client(self.app)
        phone.join(keys.household if role == "player" else keys.watch)
        return phone

    def join(self, key):
        """Sends the form that a link's page submits."""
        return self.http.post("/phones/join", data={"key": key})

    def get(self, path, **options):
        return self.http.get("/api/v1" + path, **options)

    def post(self, path, body=None, **options):
        return self.http.post("/api/v1" + path, json=body, **options)

    def new_match(self, players="Ana Ben", *moves, **rules):
        names = players.split() if isinstance(players, str) else players
        answer = self.post("/matches", {"players": names, "rules": rules})
        assert answer.status_code == 201, answer.json
        for move in moves:
            self.step(answer.json["id"], move)
        return answer.json["id"]

    def state(self, match_id):
        return self.get(f"/matches/{match_id}").json

    def names(self, match_id):
        return [player["name"] for player in self.state(match_id)["players"]]

    def send(self, match_id, *moves, **fields):
        sent = [as_json(move, self.names(match_id)) for move in moves]
        return self.post(f"/matches/{match_id}/moves", {"moves": sent, **fields})

    def step(self, match_id, *moves, **fields):
        answer = self.send(match_id, *moves, **fields)
        assert answer.status_code == 200, answer.json
        return answer.json

    def tap(self, match_id, *moves, **fields):
        """As the table page sends a step."""
        sent = [as_json(move, self.names(match_id)) for move in moves]
        return self.http.post(f"/matches/{match_id}/moves", json={"moves": sent, **fields})

    def page(self, path):
        answer = self.http.get(path, headers={"Accept": "text/html"}, follow_redirects=True)
        assert answer.status_code == 200, (path, answer.text)
        return answer.text


def fault(answer):
    return answer.status_code, answer.json["error"]["code"]


def every_route(app, match):
    """(endpoint, method, a path that reaches it)."""
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule).replace("<match_id>", match)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield rule.endpoint, method, re.sub(r"<.*?>", "1", path)
