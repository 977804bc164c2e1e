"""The floor for a tap: Flask and waitress committing one SQLite row, with the referee's settings."""

import sqlite3
import sys
import threading
from pathlib import Path

from flask import Flask, request
from waitress.server import create_server

from referee.serving.http import THREADS
from referee.store.database import PRAGMAS


def main(folder: Path) -> None:
    app, turn = Flask(__name__), threading.Lock()
    connection = sqlite3.connect(folder / "bare.sqlite3", isolation_level=None, check_same_thread=False)
    connection.executescript(PRAGMAS + "CREATE TABLE taps (body BLOB);")

    @app.post("/tap")
    def tap() -> dict[str, bool]:
        with turn:
            connection.execute("BEGIN IMMEDIATE")
            connection.execute("INSERT INTO taps VALUES (?)", (request.get_data(),))
            connection.execute("COMMIT")
        return {"ok": True}

    server = create_server(app, host="127.0.0.1", port=0, threads=THREADS)
    print(f"http://127.0.0.1:{server.effective_port}/", flush=True)  # type: ignore[union-attr]
    server.run()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
