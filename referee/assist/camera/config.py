"""The thresholds of the camera's inference. Some are costs, as in `inference.costs`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SearchConfig:
    """Which explanations are tried, and how many are kept."""

    beam_width: int = 14  # Hypotheses kept after each observation.
    max_cost_gap: float = 9.0  # One that trails the best by more is pruned.
    max_answered_cost_gap: float = 25.0  # An answer may be one that the camera found very unlikely.
    usual_step_cost: float = 2.0  # What the best explanation of one observation may itself cost.
    max_names: int = 3  # Tried for a card on the pile.
    min_name_lead: float = 0.5  # In cost, over its second name, for a discard to be entered by name.
    max_doubtful_cards: int = 4  # In one group, tried under their second names in every combination.
    max_new_cards: int = 9  # In one group: the largest hand.
    max_play_sequences: int = 6  # Tried for one set of cards.
    max_shared_hits: int = 3  # Found together, and tried as different players' hits.
    max_misread_cost: float = 4.0  # Up to this, a card takes another name to be in a known spread or a hand.
    max_alternative_cost: float = 2.0  # The same, for a card that reads as the one beside it.
    min_foul_runner_up_cost: float = 3.5  # Of each card's second name, for a foul to be called on it.
    max_own_arm_cost: float = 1.5  # Up to this, an arm is taken for a given player's.
    clear_play_cost: float = 1.0  # Below this, cards make a play just as they were read.
    clear_evidence: float = 2.5  # To play a card with less evidence costs the difference.
    min_stock_draws: int = 3  # Before the deck can be thought empty.
    min_turn_seconds: float = 4.0  # A quick turn: a draw and a discard.
    max_tap_delay_seconds: float = 6.0  # Between a move and the tap that enters it.
    simultaneous_seconds: float = 0.7  # This soon after a discard, a play may have come first.
    just_after_seconds: float = 2.0  # This soon after it, the play was probably hidden by the arm.
    quick_take_back_seconds: float = 2.5  # On the pile, for a discard that is regretted at once.
    slow_take_back_seconds: float = 6.0  # After this, the next player has begun.


@dataclass(frozen=True)
class SeatConfig:
    """How the bearing of an arm tells whose it is."""

    shoulder_degrees: float = 15.0  # Most reach with the right arm, whose bearing is less than their seat's.
    arm_sigma_degrees: float = 16.0  # Between one player's reaches for the pile.
    sideways_sigma_degrees: float = 23.0  # The same for a spread, which lies off the center.
    placed_sigma_degrees: float = 25.0  # Between an arm and where a user put that player's initial.
    seating_sigma_degrees: float = 50.0  # Between a seat and its place if the seats were evenly spaced.
    place_weight: float = 0.3  # Of where a spread or hand lies, against an arm's 1: some lie in the middle.
    lone_place_weight: float = 0.6  # The same, if no arm was seen.
    same_arm_degrees: float = 25.0  # Between the reaches of one turn. Neighbors are farther apart.
    same_place_degrees: float = 12.0  # An initial that moves less than this has not been moved.
    outlier_probability: float = 0.025  # That a card is put down from a side other than its player's.
    first_arm_doubt: float = 0.15  # The probability that the only arm seen of a player misleads.
    uneven_probability: float = 0.15  # That a seat is far from its evenly spaced place.
    shared_side_probability: float = 0.1  # That two players' arms come from one direction.
    max_bearings: int = 6  # Remembered for each player, so that a moved chair is followed.
    owner_margin: float = 2.0  # The lead in cost at which where a spread lies tells whose it is.
    dealer_check_cards: int = 4  # The first cards on the pile, whose arms tell who dealt.
    recheck_discards: int = 2  # After an answer that goes against placed seats, until it asks once more.
    dealer_margin: float = 1.5  # The lead in cost that raises the question. One stray arm gives less.


@dataclass(frozen=True)
class FollowerConfig:
    """When the follower enters, offers, calls, asks and warns."""

    rewrite_cost: float = 0.7  # Hysteresis: entered moves change only for a clearly better hypothesis.
    close_cost: float = 1.5  # A hypothesis within this of the best cannot be dismissed.
    question_delay_seconds: float = 7.0  # Before a question, if a later move has not settled it.
    dispute_seconds: float = 3.5  # One stray arm can revive an old doubt, which the turn's discard then ends.
    next_move_seconds: float = 15.0  # A slow turn. A question waits this long for a move that may settle it.
    out_delay_seconds: float = 1.2  # Before going out is offered, in case a card is taken back.
    ending_settle_seconds: float = 1.0  # Before an offer is doubted: its last card is still being read.
    drop_delay_seconds: float = 2.5  # A spread that is laid card by card looks like a drop for a moment.
    undrawn_delay_seconds: float = 6.0  # A play with no draw waits this long for a discard or a showdown.
    joker_delay_seconds: float = 4.0  # A play that needs an unseen joker waits this long for its last card.
    startup_seconds: float = 4.5  # Until the cards that were there when the camera started are all read.
    answer_seconds: float = 0.8  # A discard this near to an answer about the turn may or may not be in it.
    foul_delay_seconds: float = 1.3  # Cards that are still being put down are not a foul.
    foul_confirm_seconds: float = 0.5  # Nor are cards that are still being read.
    foul_expiry_seconds: float = 10.0  # After this, it is too late to call one.
    unread_seconds: float = 5.0  # Cards that are still unread after this will not be read as they lie.
    unread_in_view_seconds: float = 2.0  # A patch that is reported for less was only uncovered by a hand.
    unexplained_cost: float = 5.0  # Cards that cost this much to ignore were seen clearly.
    warning_seconds: float = 30.0  # How long a warning about cards that were left lying stays up.
    recent_discards: int = 4  # How far back missed discards and arms are counted.
    max_missed_discards: int = 1  # Among those, with no warning. A hand over the pile explains one.
    max_turns_after_end: int = 1  # With no warning. Thrown-in hands can look like one.
    usual_cost: float = 2.0  # An observation that costs no more is no sign of trouble.
    lost_cost: float = 20.0  # Beyond the usual cost, over a run of observations: several went unexplained.
    max_card_answers: int = 4  # Names offered for a card that was hard to read.
    max_questions: int = 2  # In a hand. Rather than ask more, the follower says that it is lost.


SEARCH, SEATS, FOLLOWER = SearchConfig(), SeatConfig(), FollowerConfig()
