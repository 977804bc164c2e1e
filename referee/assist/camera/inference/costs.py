"""What each unlikely event adds to a hypothesis's cost. `tools.fit_follower_costs` suggests the values."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Costs:
    """Negative log likelihoods, in nats: at a cost of 2.3, an event is a tenth as likely as the usual one."""

    # A card on the pile:
    corner_only: float = 0.5  # A discard usually shows whole.
    beneath: float = 3.0  # It was first seen under another card.
    not_moved: float = 2.0  # It was only uncovered, and is a discard all the same, or no card at all.
    no_arm: float = 1.5  # No arm brought it, though this camera sees arms.
    taken_unseen: float = 1.2  # It left the pile, and that was not seen.
    wrong_taker: float = 4.0  # A player has a discard that only another could have picked up.
    put_straight_back: float = 4.0  # A player discards the card that they just took.
    not_taken_after_all: float = 2.0  # It seemed to leave the pile, and is still there.
    touch_only: float = 1.0  # During a blur, the player who is up had a hand there and did not discard.
    quick_take_back: float = 1.4  # Its player took it back at once.
    slow_take_back: float = 3.5  # Its player took it back after a moment.
    unseen_take_back: float = 5.2  # Its player took it back much later, or unseen.
    upcard_missed: float = 5.0  # The first card seen is already a discard.
    false_upcard: float = 3.0  # The first card seen only showed during the shuffle.
    spread_card_on_pile: float = 1.5  # It reads as a card of a spread, so it is misread.
    pile_card_after_end: float = 3.0  # At most, to ignore it once the hand is over.
    pile_card_in_showdown: float = 4.0  # At most, to ignore it once play has stopped.

    # A turn that the camera missed:
    turn_with_own_arm: float = 3.5  # That player's arm was at the deck or the pile.
    turn_with_no_arms: float = 4.0  # No arm was.
    turn_with_other_arms: float = 5.5  # Only other players' arms were.
    unwatched_turn: float = 0.6  # The camera saw nothing. Kept low, so that a missed round is asked about.
    spoken_drop: float = 3.5  # It was a drop, with the cards kept in hand for the final turns.

    # A discard that a user tapped in:
    recent_tap_unseen: float = 2.5  # The camera missed it, though the tap was just now.
    old_tap_unseen: float = 0.5  # The camera missed it, and the tap was long ago.
    old_tap_seen: float = 2.0  # The camera sees it long after the tap.
    skipped_tap: float = 0.5  # For each earlier tapped discard that is passed over.
    tapped_other_card: float = 2.0  # The tap named another card.

    # Reading a laid card:
    wrong_suit: float = 7.0  # At most: a wrong suit is a common error, even at high confidence.
    wrong_color: float = 1.0  # In addition to the wrong suit.
    omitted_card: float = 0.1  # Besides its evidence, so that an older card is used if it fits.
    read_twice: float = 3.0  # At most, to leave out a card that reads the same as another beside it.
    unread_card: float = 6.0  # A play has a card that was not seen at all.
    unseen_joker: float = 3.0  # The same, for a joker, which has no index. Less than a foul.

    # The most that ignoring laid cards can cost, by what became of them:
    ignore_grown: float = 0.4  # More cards soon joined them.
    ignore_grown_play: float = 3.0  # In addition, if they were already a legal play.
    ignore_withdrawn: float = 1.0  # They were picked up again.
    ignore_lying: float = 7.0  # They are still there.
    ignore_stayed: float = 10.0  # They were still there after the turn.
    ignore_after_end: float = 1.5  # The hand is over.
    ignore_held: float = 1.0  # They look like a held fan.
    ignore_held_with_arm: float = 4.0  # They look like one, but an arm brought them.

    # A spread or a hit:
    withdrawn_play: float = 3.0  # Its cards were picked up again.
    away_from_spread: float = 4.0  # A hit does not touch its spread.
    nearer_spread: float = 1.0  # It lies nearer to another spread.
    extra_spread: float = 1.0  # For each further play in one group of cards.
    shared_hits: float = 0.2  # For each further player with a hit among cards that were found together.
    no_draw: float = 1.5  # Other arms were at the deck before it, and the player's was not.
    no_draw_or_arms: float = 0.6  # No arm was at the deck before it.
    either_order: float = 0.7  # It came with the discard that ended its turn.
    seen_late: float = 3.4  # It was first seen after its turn.
    out_of_turn: float = 4.5  # It was laid after its turn.
    per_turn_ago: float = 0.7  # For each turn since its own.

    # A whole hand that is laid down:
    drop: float = 2.3  # It is a drop, which ends few turns.
    one_card_drop: float = 0.7  # In addition: one stray card looks the same.
    shown_beside_spread: float = 1.5  # It touches a spread.
    withdrawn_hand: float = 4.0  # It was picked up again.
    opening_tonk: float = 1.0  # It is a tonk on the deal.
    stock_out: float = 1.0  # It is shown because the deck ran out.
    out_of_order: float = 0.6  # For each player who would normally show first.
    partial_hand: float = 3.0  # Some of its cards were not read.
    partial_drop: float = 4.0  # The same, if a drop or the end of the deck has to be assumed as well.
    joker_in_hand: float = 0.5  # Less than a partial hand: the one card that was not read is a joker.
    uncounted_hit: float = 0.5  # It is a card short, and some hits are known to be uncounted.
    missed_hit: float = 1.2  # In addition to a partial hand: it is whole, and a hit was never seen.

    # A foul:
    early_drop: float = 3.2  # A hand is laid down during a wait.
    bad_play: float = 3.8  # Cards make no spread, or do not fit one.
    spread_with_extra_card: float = 1.5  # In addition, if all but a card are a spread: it may be false.
    foul_left_lying: float = 5.0  # Players do not play on after a foul, so the cards were probably misread.

    # Who sits where:
    stray_dealer_arm: float = 2.8  # The arm at the upcard tells nothing of where the dealer sits.
    other_dealer: float = 2.5  # Someone else dealt than the game says.
    wrong_seats: float = 4.0  # Nobody else did, so it is the names on the seats that are wrong.


DEFAULT_COSTS = Costs()
