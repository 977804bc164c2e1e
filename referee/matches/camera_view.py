"""What the aiming screen draws on the camera's image, and the checks that it lists.

A point in the image is in fractions of its width and height. A seat's point may lie outside it.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from card_vision.video.hints import CameraHint
from card_vision.video.snapshot import Point, TableSnapshot, angle_between, bearing
from referee.assist.camera.observers.card_clusters import cluster_center, find_clusters, is_clear
from referee.rules.grammar import join_words
from referee.rules.model.state import Match


@dataclass(frozen=True)
class AimingConfig:
    seat_meters: float = 0.55
    """From the middle of a kitchen table to its edge, where an initial is drawn if the image shows it."""
    spread_meters: float = 0.17
    """From the middle to the nearest place for a spread: a card's width past the deck and the pile."""
    pile_meters: float = 0.09
    """How far a discard may lie from the pile's center: a card's length."""
    seat_margin: float = 0.25
    """How far beside the image an initial may be drawn, in image widths. An upright image leaves room."""
    min_seat_shift: float = 0.2
    """How far a guessed seat must be off before the initials move, in image sides. One is 0.13 wide."""
    edge_steps: int = 50
    """How many points between the middle and a seat are tried to find the image's edge."""


AIMING = AimingConfig()


class Outline(Struct, frozen=True):
    x: float
    y: float
    width: float
    height: float
    is_read: bool


class Check(Struct, frozen=True):
    state: Literal["passed", "failed", "waiting"]
    message: str
    """Unless it passed: the problem, and then one sentence on what to do."""


class CameraView(Struct, frozen=True):
    outlines: tuple[Outline, ...]
    seats: Mapping[int, Point]
    checks: tuple[Check, ...]


class _FaceUp(Struct, frozen=True):
    """Cards that lie together, in the table's coordinates."""

    position: Point
    corners: Sequence[Point]
    is_read: bool


def describe_view(
    snapshot: TableSnapshot, match: Match, seats: Mapping[int, Point], pile: Point | None
) -> CameraView:
    """`seats` are in the image, and `pile` is on the table."""
    if CameraHint.FROZEN in snapshot.hints:
        return CameraView((), seats, (Check("failed", CameraHint.FROZEN.value),))
    face_up, middle = _find_face_up(snapshot), pile or snapshot.center
    on_pile = [each for each in face_up if math.dist(each.position, middle) < AIMING.pile_meters]
    unread = [each.position for each in face_up if not each.is_read and each not in on_pile]
    checks = (
        _check_pile(on_pile),
        *_check_image(snapshot),
        *_check_sides(snapshot, match, seats, middle, unread),
    )
    return CameraView(tuple(_outline(snapshot, each) for each in face_up), seats, checks)


def seat_bearings(snapshot: TableSnapshot, seats: Mapping[int, Point]) -> dict[int, float]:
    to_table = snapshot.view.to_table
    return {player: bearing(to_table(point), snapshot.center) for player, point in seats.items()}


def guess_seats(
    snapshot: TableSnapshot, order: Sequence[int], known: Mapping[int, float]
) -> dict[int, Point]:
    """Returns a point for each player. Those with no `known` bearing are spaced evenly between the others."""
    if not any(player in known for player in order):  # Assume a camera between the last player and the first.
        known = {order[0]: 180 + 180 / len(order)}
    starts = [seat for seat, player in enumerate(order) if player in known]
    bearings = {}
    for start, end in zip(starts, [*starts[1:], starts[0] + len(order)], strict=True):
        first = known[order[start]]
        arc = (known[order[end % len(order)]] - first) % 360 or 360
        for seat in range(start, end):
            bearings[order[seat % len(order)]] = first + arc * (seat - start) / (end - start)
    return {player: _seat_point(snapshot, bearings[player]) for player in order}


def steady_seats(shown: Mapping[int, Point], guess: Mapping[int, Point]) -> Mapping[int, Point]:
    """Keeps the shown seats unless the guess is clearly another, since a user may be reaching for one."""
    is_close = shown.keys() == guess.keys() and all(
        math.dist(shown[player], guess[player]) < AIMING.min_seat_shift for player in guess
    )
    return shown if is_close else guess


def _seat_point(snapshot: TableSnapshot, direction: float) -> Point:
    """Returns the point at the table's edge in that direction, or at the image's edge if that comes first."""
    for step in range(1, AIMING.edge_steps + 1):
        meters = AIMING.seat_meters * step / AIMING.edge_steps
        point = snapshot.view.to_image(_toward(snapshot.center, direction, meters))
        if not _is_in_image(point, AIMING.seat_margin):
            break
    return point


def _find_face_up(snapshot: TableSnapshot) -> list[_FaceUp]:
    """Returns each group of touching cards, and each patch that was not read."""
    found = []
    for cluster in find_clusters([card for card in snapshot.cards if not card.hidden]):
        clear = [] if snapshot.is_blind else [card for card in cluster if is_clear(card)]
        corners = [corner for card in clear or cluster for corner in card.outline]
        found.append(_FaceUp(cluster_center(clear or cluster), corners, is_read=bool(clear)))
    for patch in snapshot.unread:
        corners = [_toward(patch.position, direction, patch.size / 2) for direction in (0, 90, 180, 270)]
        found.append(_FaceUp(patch.position, corners, is_read=False))
    return found


def _outline(snapshot: TableSnapshot, cards: _FaceUp) -> Outline:
    xs, ys = zip(*map(snapshot.view.to_image, cards.corners), strict=True)
    return Outline(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys), cards.is_read)


def _check_pile(on_pile: Sequence[_FaceUp]) -> Check:
    if not on_pile:
        return Check(
            "waiting",
            "I don't see a discard yet. Prop the phone up high, and turn up a card beside the deck.",
        )
    if all(each.is_read for each in on_pile):
        return Check("passed", "I can read the discard pile")
    return Check("failed", "I can't read the discard pile. Try the phone higher up, or closer.")


def _check_image(snapshot: TableSnapshot) -> Iterator[Check]:
    if CameraHint.TOO_DARK not in snapshot.hints:
        yield Check("passed", "The light is good")
    for hint in snapshot.hints:
        if hint is not CameraHint.NO_CARDS:  # The pile's check says so.
            yield Check("failed", hint.value)


def _check_sides(
    snapshot: TableSnapshot, match: Match, seats: Mapping[int, Point], middle: Point, unread: Sequence[Point]
) -> Iterator[Check]:
    """Checks the place in front of each player, where their spreads will lie."""
    if snapshot.is_blind or not snapshot.view.is_measured:
        return
    bearings = {each: bearing(snapshot.view.to_table(seats[each]), middle) for each in match.order}
    spots = {each: _toward(middle, bearings[each], AIMING.spread_meters) for each in match.order}
    unseen = [each for each, spot in spots.items() if not _is_in_image(snapshot.view.to_image(spot))]
    with_unread = {_nearest_player(bearings, bearing(position, middle)) for position in unread}
    hard = [
        each
        for each, spot in spots.items()
        if each not in unseen and (each in with_unread or not snapshot.view.is_readable_at(spot))
    ]
    if unseen:
        remedy = "Move the phone back a little, or spread closer to the middle."
        yield Check("failed", f"{_sides_are(match, unseen)} out of the picture. {remedy}")
    if hard:
        remedy = "Raise the phone a few inches, or spread closer to the middle."
        yield Check("failed", f"{_sides_are(match, hard)} hard to read. {remedy}")


def _sides_are(match: Match, players: Sequence[int]) -> str:
    if len(players) == len(match.order):
        return "Everyone's side is"
    owners = join_words([f"{match.name(player)}'s" for player in players])
    return f"{owners} side is" if len(players) == 1 else f"{owners} sides are"


def _nearest_player(bearings: Mapping[int, float], direction: float) -> int:
    return min(bearings, key=lambda player: abs(angle_between(bearings[player], direction)))


def _is_in_image(point: Point, side_margin: float = 0.0) -> bool:
    return -side_margin < point[0] < 1 + side_margin and 0 < point[1] < 1


def _toward(origin: Point, direction: float, meters: float) -> Point:
    angle = math.radians(direction)
    return origin[0] + meters * math.sin(angle), origin[1] - meters * math.cos(angle)
