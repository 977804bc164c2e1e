"""The observers' thresholds. Distances are in meters on the table, where a card is 0.063 by 0.088."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CardConfig:
    """When a reading is trusted, and when cards lie together. Evidence is a cost, as in the inference."""

    max_confidence: float = 0.995  # Caps the evidence of one corner: the classifier is never that reliable.
    unnamed_share: float = 0.4  # The share of a corner's evidence that stands even if its name is a guess.
    whole_evidence: float = 2.0  # Added when both corners show.
    firm_evidence: float = 2.0  # A card with less may be a false detection.
    certain_evidence: float = 3.0  # A card needs this much to be named in a foul or a question.
    min_runner_up_cost: float = 2.0  # And its second name must be this unlikely.
    answered_evidence: float = 10.0  # Of a card that a user named: more than any reading has.
    joker_evidence: float = 2.5  # Of an unread card that looks like a joker.
    unread_evidence: float = 1.5  # Of any other unread card. It may be a napkin, so it is not firm.
    min_clear_probability: float = 0.6  # That it is a card and has its first name, for it to be clear.
    touching_distance: float = 0.08  # Between the centers of two cards that lie side by side.
    same_place_distance: float = 0.04  # Nearer than this, one card mostly covers the other.
    same_arm_degrees: float = 15.0  # Two sightings of one arm differ by less.
    same_player_degrees: float = 30.0  # Neighbors at a table of eight are farther apart.


@dataclass(frozen=True)
class PileConfig:
    """When a card has come to the discard pile, or left it."""

    radius: float = 0.065  # A discard that is farther from the last would not touch it.
    bare_radius: float = 0.095  # With no card to aim at, a discard lands less exactly.
    arm_distance: float = 0.095  # A fingertip this near can lift the top card.
    stock_distance: float = 0.175  # One this near can draw, since the stock lies beside the pile.
    min_still_seconds: float = 0.35  # Short, because the next player may snatch the card.
    gone_seconds: float = 0.3  # More than one frame, so that a missed reading is not a lift.
    uncover_seconds: float = 2.0  # An arm this recent is the one that uncovered an older card.
    same_card_seconds: float = 1.0  # Two readings that came to rest this close together are one card's.
    min_blind_seconds: float = 1.5  # After a shorter blur, the card that came is still there to be read.
    glimpse_weight: float = 0.6  # Scales the evidence for a card that left before it had settled.
    unread_evidence: float = 3.0  # Of an unread card on the pile, where nothing but cards is put.
    min_corner_confidence: float = 0.8  # For a lone corner to be taken as the top card.
    moved_still_seconds: float = 0.3  # Before the pile is looked for where it was pushed.


@dataclass(frozen=True)
class SpreadConfig:
    """When cards were laid together, and what became of them."""

    min_step: float = 0.015  # From one card of a spread to the next, so that its index shows.
    min_still_seconds: float = 0.55  # Longer than a card pauses while it is being arranged.
    wait_for_moving_seconds: float = 1.4  # How long a settled card waits for the rest of its group.
    wait_for_unread_seconds: float = 4.0  # How long it waits for a neighbor that is still being read.
    same_play_seconds: float = 1.5  # Cards that join a group this soon are part of the same play.
    still_laying_seconds: float = 6.0  # Cards that join it this soon may be.
    stayed_seconds: float = 3.0  # Cards that outlast the next discard by this long were not taken back.
    settled_seconds: float = 12.0  # After this, a spread that has stayed is no longer watched.
    gone_seconds: float = 0.5  # Out of sight for longer, and not covered, cards were picked up.
    moved_seconds: float = 2.5  # A card that reappears elsewhere this soon was only moved.
    vanished_evidence: float = 0.5  # Of a card that went as soon as it came, while its neighbors stayed.
    outlasted_seconds: float = 1.0  # Cards that lay this long after a later play were not taken back.


@dataclass(frozen=True)
class ArrivalConfig:
    """Which arm laid a card that could be read only later."""

    touch_distance: float = 0.06  # From the center of a card to a fingertip that is on it.
    reach_distance: float = 0.1  # The same for an arm that is stretched out, whose tip is seen less exactly.
    min_stop_seconds: float = 0.35  # A hand that lays a card stays this long. One that is passing does not.
    across_degrees: float = 60.0  # Between a spread and an arm that is not its owner's.
    reading_seconds: float = 4.0  # After a blur, until every card has been read again.
    patch_seconds: float = 1.5  # Between an unread patch going and its cards being reported.
    max_sightings: int = 1000  # Of arms during one blur: a few minutes' worth.


@dataclass(frozen=True)
class HandConfig:
    """When a hand starts. The table must be bare first, for longer if the hand was not seen to end."""

    min_still_seconds: float = 0.55  # Before a card is taken for the upcard.
    min_corner_still_seconds: float = 3.0  # A lone corner may have shown during the shuffle.
    startup_seconds: float = 0.3  # Cards that are still by then were there before the camera started.
    together_seconds: float = 1.0  # Cards that come to rest within this were laid at once, as no pile is.
    withdraw_seconds: float = 0.5  # How long an arm stays at the pile after its card has come to rest.
    min_gap_seconds: float = 3.0  # With no usable frame for longer, a whole turn may have been missed.
    catch_up_seconds: float = 1.5  # An upcard that is found this soon after such a gap was dealt during it.
    bare_after_end_seconds: float = 0.8  # Longer than an arm hides the table.
    bare_after_spreads_seconds: float = 2.5  # Longer than it takes to move a spread.
    bare_after_pile_seconds: float = 7.0  # Longer than it takes to square the pile.
    bare_after_small_pile_seconds: float = 30.0  # Longer than a turn that starts by taking the only discard.
    max_observations: int = 400  # No real hand has this many, so someone is just playing with the cards.


CARDS, PILE, SPREADS = CardConfig(), PileConfig(), SpreadConfig()
ARRIVALS, HANDS = ArrivalConfig(), HandConfig()
