"""The baseline for a tap: Flask and uvicorn commit one SQLite row, with the referee's settings."""

import sqlite3
import sys
import threading
from pathlib import Path

from flask import Flask, request

from referee.server import http_server
from referee.server.wsgi_adapter import WsgiAdapter
from referee.store.database import PRAGMAS


def main(folder: Path) -> None:
    app, lock = Flask(__name__), threading.Lock()
    connection = sqlite3.connect(folder / "bare.sqlite3", isolation_level=None, check_same_thread=False)
    connection.executescript(PRAGMAS + "CREATE TABLE taps (body BLOB);")

    @app.post("/tap")
    def tap() -> dict[str, bool]:
        with lock:
            connection.execute("BEGIN IMMEDIATE")
            connection.execute("INSERT INTO taps VALUES (?)", (request.get_data(),))
            connection.execute("COMMIT")
        return {"ok": True}

    with (
        http_server.listen("127.0.0.1", 0, "--port") as listener,
        http_server.serving(WsgiAdapter(app), listener) as server,
    ):
        print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
        http_server.wait_until_interrupted(server)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
