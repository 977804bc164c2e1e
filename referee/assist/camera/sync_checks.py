"""Tells when the follower is out of step with the table: it started late, or has lost track."""

from typing import Literal

from referee.assist.camera.config import FOLLOWER
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation, ObservedCard, PileObservation
from referee.assist.camera.observers.config import CARDS
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.rules.model.spreads import MIN_NATURAL_CARDS


def how_late(log: ObservationLog) -> Literal["under_way", "after_deal"] | None:
    """A lone card that was there `after_deal` may be the upcard, or hide a whole pile."""
    early = [each for each in log.observations.values() if each.predates_camera]
    on_pile = (each for each in early if isinstance(each, PileObservation))
    laid = (each for each in early if isinstance(each, LaidCardsObservation) and each.fate != "withdrawn")
    if log.joined_late or any(sum(map(_is_firm, each.faces)) >= MIN_NATURAL_CARDS for each in laid):
        return "under_way"
    return "after_deal" if any(_is_firm(each.face) for each in on_pile) else None


def is_lost(best: Hypothesis, questions: int) -> bool:
    """Returns whether even the best hypothesis is a string of unlikely events, or keeps needing answers."""
    if best.has_stopped:
        return False
    # Every observation costs a little, so only the cost beyond that adds up: a CUSUM test.
    excess = worst = 0.0
    for _, _, cost in best.steps():
        excess = max(excess + cost - FOLLOWER.usual_cost, 0)
        worst = max(worst, excess)
    return worst >= FOLLOWER.lost_cost or questions > FOLLOWER.max_questions


def _is_firm(face: ObservedCard) -> bool:
    return face.evidence >= CARDS.firm_evidence
