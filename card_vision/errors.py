"""The errors raised when a photo or video cannot be read."""


class PhotoError(Exception):
    """The base class. The message tells the user what to do, and `code` is for programs."""

    code: str


class BadPhoto(PhotoError):
    """The file is missing, empty, truncated or not a photo."""

    code = "bad_photo"


class PhotoTooLarge(PhotoError):
    """The file is over the limit in bytes or in pixels."""

    code = "too_large"


class BadVideo(PhotoError):
    """The file is missing, empty or not a video."""

    code = "bad_film"


class TruncatedVideo(PhotoError):
    """The video is cut off or damaged. Raised after its last readable frame."""

    code = "truncated_video"


class VisionUnavailable(PhotoError):
    """OpenCV cannot be imported on this computer."""

    code = "vision_unavailable"


def require_opencv() -> None:
    try:
        import cv2  # noqa: F401
    except ImportError as error:
        raise VisionUnavailable(
            "This computer can't read photos yet, so tap in the cards. "
            f"OpenCV didn't load: {error}. If it's missing, run: pip install opencv-python"
        ) from error
