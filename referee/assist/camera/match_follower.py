"""The follower: views of the table and the match go in, and advice comes out, hand after hand."""

from itertools import count

from msgspec.structs import replace

from card_vision.video.snapshot import TableSnapshot
from referee.assist.camera import ambiguities
from referee.assist.camera.follower_output import FollowerOutput, ProposedStep, TableQuestion
from referee.assist.camera.hand_follower import HandFollower
from referee.assist.camera.inference.beam_search import UserAnswer
from referee.assist.camera.inference.seat_model import SeatModel
from referee.assist.camera.observers.deck import within_the_deck
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.observers.table_observer import TableObserver
from referee.errors import Stale
from referee.rules.model.moves import Deal, Declare, StockOut
from referee.rules.model.state import Match
from referee.rules.play.decide import refusal_of
from referee.rules.play.hand_setup import is_untouched
from referee.rules.refusals import Invalid

_JOINED_LATE = "This hand began before the camera did. Tap it in so far, or it follows from the next deal."
_MATCH_OVER = "The match is over."
_UNCONFIRMED = "A new hand has begun. It is not refereed until hand {hand} is confirmed."
_UNMET_ANSWER = "That answer does not fit the hand as it is entered. Check its moves, and mend them by taps."


class MatchFollower:
    """Call `see` for each view, and then `advise`. Enter the advice's entry, and say so with `entered`.

    Any other change to the match is taken for a person's, and outranks what was seen.
    """

    def __init__(self) -> None:
        self._ids = count(1)
        self._notebook = TableObserver()
        self._hand: HandFollower | None = None
        self._asking: tuple[TableQuestion, ambiguities.Ambiguity] | None = None
        self._now = 0.0
        self._undone: dict[int, frozenset[object]] = {}
        """By the number of hands finished."""

    def afresh(self) -> "MatchFollower":
        """For another camera on the same match. All that it keeps is what the table has undone."""
        follower = MatchFollower()
        follower._ids = self._ids
        follower._undone = {self._hand.number: self._hand.best.undone} if self._hand else self._undone
        return follower

    def see(self, view: TableSnapshot, match: Match) -> None:
        hand, self._now = self._hand, view.timestamp
        is_over = (
            hand is not None
            and hand.page is self._notebook.pages[-1]
            and bool(hand.page.clues)
            and (hand.is_over or hand.best.match.phase != "playing")
        )
        self._notebook.see(within_the_deck(view, match.rules), match.rules, is_over)
        if hand and hand.offer and hand.offer.ruling:
            self._notebook.keep_apart()

    def advise(self, match: Match) -> FollowerOutput:
        if not self._notebook.pages:
            return FollowerOutput()
        hand = self._hand_for(match)
        if match.phase == "between_hands" and isinstance(refusal := refusal_of(match, Deal()), Invalid):
            return FollowerOutput(waiting=str(refusal))
        if hand.page.joined_late and match.phase == "between_hands" and not hand.is_over:
            return FollowerOutput(waiting=_JOINED_LATE)
        if entry := hand.entry(self._now):
            return FollowerOutput(entry, self._asking[0] if self._asking else None)
        was_gathered = match.hand and hand.page is not self._notebook.pages[-1]
        if was_gathered and not hand.offer:
            doubt: ambiguities.Ambiguity | None = ambiguities.how_it_ended(match, hand.best)
        else:
            doubt = hand.doubt(self._now, self._asking[1].clue if self._asking else None)
        return FollowerOutput(
            None, self._ask(doubt), hand.foul(self._now), hand.offer, self._waiting(hand, match)
        )

    def entered(self, match: Match) -> None:
        if self._hand:
            self._hand.entered(match)

    def answer(self, question: int, choice: int) -> ProposedStep | None:
        """Gives a step if the answer is one. Enter it as a person's, with no call of `entered`."""
        if self._asking is None or self._hand is None or self._asking[0].id != question:
            raise Stale("That question has been settled already.")
        doubt = self._asking[1]
        if not 0 <= choice < len(doubt.answers):
            raise Invalid("answer", f"must be from 0 to {len(doubt.answers) - 1}, not {choice}.")
        meaning, self._asking = doubt.answers[choice][1], None
        if isinstance(meaning, Declare | StockOut):
            return ProposedStep((meaning,))
        if isinstance(meaning, UserAnswer) and doubt.clue is not None:
            self._hand.tell(doubt.clue, meaning)
        else:
            self._notebook.rejoin()
        return None

    def _waiting(self, hand: HandFollower, match: Match) -> str | None:
        if match.over:
            return _MATCH_OVER
        if hand.has_unmet_answer:
            return _UNMET_ANSWER
        latest = self._notebook.pages[-1]
        if hand.offer and latest is not hand.page and latest.clues:
            return _UNCONFIRMED.format(hand=match.hand_number)
        return None

    def _ask(self, doubt: ambiguities.Ambiguity | None) -> TableQuestion | None:
        if doubt is None:
            self._asking = None
            return None
        # A question keeps its id while only its wording changes, as later cards come to the pile.
        asked = self._asking
        if asked and asked[1].clue == doubt.clue and dict(asked[1].answers) == dict(doubt.answers):
            self._asking = replace(asked[0], text=doubt.text), asked[1]
        else:
            question = TableQuestion(
                next(self._ids), doubt.text, tuple(dict(doubt.answers)), doubt.clue is None
            )
            self._asking = question, doubt
        return self._asking[0]

    def _hand_for(self, match: Match) -> HandFollower:
        pages = self._notebook.pages
        if self._hand is None or self._hand.page not in pages:
            self._hand = self._begin(pages[-1], match)
        hand = self._hand
        hand.heed(match, self._now)
        is_free = match.hand is None or (is_untouched(match.hand) and len(match.finished) != hand.number)
        if hand.page is not pages[-1] and is_free and not match.over:
            self._hand = self._begin(pages[pages.index(hand.page) + 1], match)
        elif hand.page is not pages[-1] and len(match.finished) > hand.number and not match.over:
            self._hand = self._begin(pages[-1], match)
        return self._hand

    def _begin(self, page: ObservationLog, match: Match) -> HandFollower:
        if self._hand and self._hand.is_over and page is self._notebook.pages[-1]:
            self._notebook.keep_apart()
        self._notebook.forget_before(page)
        known = self._hand.best.seats if self._hand else None
        seats = known if known and known.order == match.order else SeatModel(match.order)
        return HandFollower(page, match, seats, self._ids, self._undone.pop(len(match.finished), frozenset()))
