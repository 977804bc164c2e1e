import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from support.phone import PHOTOS
from support.server import Server


def test_a_wheel_serves_its_pages_and_reads_a_photo_away_from_the_checkout(tmp_path, monkeypatch):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[2], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert [name for name in wheel.namelist() if "training" in name or name.startswith("tools")] == []
        wheel.extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", os.fspath(tmp_path / "site"))
    found = subprocess.check_output(
        [sys.executable, "-c", "import referee; print(referee.__file__)"], cwd=tmp_path, text=True
    )
    assert Path(found.strip()).is_relative_to(tmp_path)
    with Server(tmp_path / "data", cwd=tmp_path) as server:
        assert server.send("POST", "/sample")[0] == 200
        for path in ("/", f"/matches/{server.new_match()}", "/practice"):
            status, page = server.send("GET", path)
            files = re.findall(r'"(/assets/[^"#]+)', page.decode())
            assert (status, {server.send("GET", file)[0] for file in files}) == (200, {200}), path
        _, reading = server.upload("/api/v1/photos", "photo", (PHOTOS / "spread.jpg").read_bytes())
    assert {seen["card"] for seen in reading["cards"]} == {"4S", "5S", "6S"}
