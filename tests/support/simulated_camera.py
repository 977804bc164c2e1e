"""A camera over a simulated table, for a real server. It shows the pages any situation, with no video."""

import json

from referee.assist.camera.recording import RecordedFrame, encode_frame
from support.fake_camera import camera_command
from support.simulated_table import SimulatedTable

SIMULATED_CAMERA_COMMAND = camera_command("recording", is_patient=True)


class SimulatedCamera:
    """Play cards on `table`, and then call `send`."""

    def __init__(self, server, match_id):
        self._server, self._url = server, f"/matches/{match_id}/camera"
        self._token = json.loads(server.send("POST", f"{self._url}/start")[1])["token"]
        self.table = SimulatedTable(len(server.state(match_id)["order"]))

    def send(self):
        views, self.table.views = self.table.views, []
        for view in views:
            line = encode_frame(RecordedFrame(view))
            status, reply = self._server.upload(f"{self._url}/frames?token={self._token}", "frame", line)
            assert status == 200, reply
