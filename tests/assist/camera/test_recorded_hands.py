import json

import pytest

from tools.camera_recordings import KNOWN_ERRORS, RECORDINGS, count_errors
from tools.video_generator.labels import read_labels


@pytest.mark.sampled
@pytest.mark.parametrize("video", read_labels(RECORDINGS), ids=lambda video: video.file)
def test_a_recorded_hand_is_followed_no_worse_than_before(video):
    known, errors = json.loads(KNOWN_ERRORS.read_text())[video.file], count_errors(video)
    assert {kind: count for kind, count in errors.items() if count > known.get(kind, 0)} == {}
    assert not errors.keys() & {"held cards named", "silently wrong"}
