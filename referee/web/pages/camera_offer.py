"""What the table page shows of an ending that the camera proposes."""

from flask import Blueprint

from referee.assist.camera.follower_output import ProposedEnding
from referee.matches.camera_referee import CameraStatus
from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages.amounts import describe_payments
from referee.rules.messages.reasons import winner_line
from referee.rules.model.state import FinishedHand, Match

pages = Blueprint("camera_offer", __name__)


@pages.app_template_global()
def camera_offer(table: LoadedMatch, camera: CameraStatus) -> ProposedEnding | None:
    """Returns the end of the hand that waits to be confirmed, if any."""
    return camera.offer if camera.state == "following" and camera.offer_version == table.version else None


@pages.app_template_global()
def offered_hand(match: Match, offer: ProposedEnding) -> FinishedHand:
    assert offer.result is not None
    return FinishedHand(offer.result, match.rules, match.order, match.dealer, None)


@pages.app_template_global()
def offered_winner(match: Match, offer: ProposedEnding) -> str:
    return winner_line(offered_hand(match, offer).result, match.names)


@pages.app_template_global()
def offer_lines(match: Match, offer: ProposedEnding) -> list[str]:
    """Returns what the camera saw, without what the offer's ruling shows anyway."""
    if offer.result is None:
        return list(offer.lines)
    payments = describe_payments(offer.result.payments, match.names, match.rules, match.currency)
    return [] if offer.kind == "showdown" else [line for line in offer.lines if line not in payments]
