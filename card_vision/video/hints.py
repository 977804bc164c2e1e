"""What can be wrong with the camera, in the words that the user sees."""

from enum import Enum


class CameraHint(Enum):
    """A problem with the camera, and what the user can do about it. The worst come first."""

    FROZEN = "The picture is frozen. Check the camera."
    TOO_DARK = "It's too dark to read the cards. Turn on a light."
    OUT_OF_FOCUS = "The picture is blurry. Wipe the lens, or move the camera back a little."
    TOO_FAR = "The cards are too small to read. Move the camera closer."
    TOO_CLOSE = "The camera is too close to see the whole table. Move it back."
    TOO_FLAT = "The camera is too low. Raise it so it looks down on the cards."
    AT_THE_EDGE = "The cards are at the edge of the picture. Point the camera at the discard pile."
    NO_CARDS = "The camera can't see any cards. Turn up the first discard, or point it at the pile."
