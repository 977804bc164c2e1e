"""Why a photo could not be read."""


class PhotoError(Exception):
    """The message is for the family and names the way on; `code` is for programs."""

    code: str


class BadPhoto(PhotoError):
    """The file is missing, empty, cut off or no photo."""

    code = "bad_photo"


class PhotoTooLarge(PhotoError):
    """The file is over the limit in bytes or in pixels."""

    code = "too_large"


class VisionUnavailable(PhotoError):
    """OpenCV does not load on this computer."""

    code = "vision_unavailable"


class TruncatedVideo(PhotoError):
    """The video is cut off or damaged. Raised after its last readable frame."""

    code = "truncated_video"
