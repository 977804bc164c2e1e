"""Follows one hand: one page of clues, against the match."""

from collections.abc import Iterator

from referee.assist import hand_edits
from referee.assist.camera import ambiguities, hand_endings, manual_moves
from referee.assist.camera.follower_output import Foul, ProposedEnding, ProposedStep
from referee.assist.camera.inference.beam_search import BeamSearch, UserAnswer
from referee.assist.camera.inference.hypothesis import Hypothesis, Interpretation
from referee.assist.camera.inference.seat_model import SeatModel
from referee.assist.camera.observations import LaidCardsObservation, Observation
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.rules.model.cards import Cards
from referee.rules.model.moves import Discard, HandMove
from referee.rules.model.state import Match

_SECOND_THOUGHTS = 0.7
"""How much likelier an account must be, to be worth rewriting what was entered."""
_A_FOUL_AFTER, _SUSPECTED_FOR = 1.3, 0.5
"""Cards that are still being put down, or read, are no foul."""
_TOO_LATE_TO_CALL = 10.0


class HandFollower:
    def __init__(
        self,
        page: ObservationLog,
        match: Match,
        seats: SeatModel,
        ids: Iterator[int],
        undone: frozenset[object],
    ) -> None:
        self.page, self.number, self._ids = page, len(match.finished), ids
        self._match = match
        self.best = Hypothesis(match, self.number, seats, undone=undone)
        self._search, self._accounts = BeamSearch(self.best), [self.best]
        self._dealt_with: set[int] = set()
        self._shown: dict[int, Observation] = {}
        """The clues of a whole showdown, as they lay. Gathering those cards up takes nothing back."""
        self._told: dict[int, UserAnswer] = {}
        self._undone_plays: dict[int, Interpretation] = {}
        """Spreads and hits that a person took back, by their clues."""
        self._called: dict[int, Foul] = {}
        self._fouls: dict[tuple[str, Cards], Foul] = {}
        """By message and cards, so that cards which are only moved are not called twice."""
        self._suspected: dict[int, float] = {}
        self.offer: ProposedEnding | None = None

    @property
    def is_over(self) -> bool:
        return len(self._match.finished) > self.number

    def entered(self, match: Match) -> None:
        """The follower's own step was entered."""
        self._match = match

    def heed(self, match: Match, now: float) -> None:
        """Notices whatever a person has entered or undone."""
        if match == self._match:
            return
        if len(match.finished) >= self.number:
            start, dealt_with = manual_moves.start_from(match, self.best, self._entered(), now)
            plays = (*self._undone_plays.values(), *self.best.verdicts())
            self._undone_plays = {
                each.clue: each for each in plays if manual_moves.is_undone_play(each, start)
            }
            if self._contradicts_seats(match):
                start = manual_moves.without_seats(start)
            self.best, self._search, self._accounts = start, BeamSearch(start), [start]
            self._dealt_with |= dealt_with
        self._match, self.offer = match, None

    def tell(self, clue: int, told: UserAnswer) -> None:
        self._told[clue] = told
        if (play := self._undone_plays.pop(clue, None)) and told.player is not None:
            self._search = BeamSearch(manual_moves.allowing(self._search.start, play))
            self._dealt_with.discard(clue)

    @property
    def has_unmet_answer(self) -> bool:
        """Whether no account fits what the table answered."""
        told = ((self._told[each.clue], each) for each in self.best.verdicts() if each.clue in self._told)
        return not self.is_over and any(said.player != verdict.player for said, verdict in told)

    def entry(self, now: float) -> ProposedStep | None:
        """Explains the clues as they now stand, and gives the step that brings the match into line."""
        if len(self._match.finished) != self.number:
            return None
        self._explain()
        wanted, waiting = hand_endings.split(self.best, self.page.clues, now)
        hand, self.offer, earlier = self._match.hand, None, self.offer
        if wanted and wanted != self._entered():
            return ProposedStep(tuple(hand_edits.as_step(hand, wanted)) if hand else wanted)
        if waiting:
            self.offer = hand_endings.offer(earlier.id if earlier else 0, self.best, self._match, waiting)
            if self.offer != earlier:
                self.offer = hand_endings.offer(next(self._ids), self.best, self._match, waiting)
            if self.offer.kind == "showdown" and self.offer.ruling:
                self._shown |= {
                    clue.id: clue
                    for clue in self.page.clues.values()
                    if isinstance(clue, LaidCardsObservation) and clue.fate == "lying"
                }
        return None

    def doubt(self, now: float, asked: int | None) -> ambiguities.Ambiguity | None:
        if self.is_over or len(self._match.finished) < self.number:
            return None
        for number, play in self._undone_plays.items():
            if (
                isinstance(clue := self.page.clues.get(number), LaidCardsObservation)
                and clue.fate == "stayed"
            ):
                return ambiguities.still_lying(play, self._match)
        doubt = ambiguities.doubt_between(self._match, self.best, self._accounts, self.page.clues, now, asked)
        return None if doubt and self._told.get(doubt.clue or -1) in dict(doubt.answers).values() else doubt

    def foul(self, now: float) -> Foul | None:
        for verdict in () if self.is_over else self.best.verdicts():
            clue = self.page.clues[verdict.clue]
            if verdict.foul and isinstance(clue, LaidCardsObservation) and clue.fate == "lying":
                due = max(clue.at + _A_FOUL_AFTER, self._suspected.setdefault(clue.id, now) + _SUSPECTED_FOR)
                if clue.id not in self._called and due <= now < clue.at + _TOO_LATE_TO_CALL:
                    foul = Foul(next(self._ids), verdict.foul)
                    self._called[clue.id] = self._fouls.setdefault((verdict.foul, verdict.foul_cards), foul)
                return self._called.get(clue.id)
        return None

    def _entered(self) -> tuple[HandMove, ...]:
        hand = self._match.finished[self.number].play if self.is_over else self._match.hand
        return hand.moves if hand else ()

    def _explain(self) -> None:
        clues = [
            self._shown.get(clue.id, clue)
            if isinstance(clue, LaidCardsObservation) and clue.fate == "withdrawn"
            else clue
            for clue in self.page.in_order()
            if clue.id not in self._dealt_with
        ]
        self._accounts, entered = self._search.explain(clues, self._told), self._entered()
        best = min(
            self._accounts,
            key=lambda each: each.cost + _SECOND_THOUGHTS * (each.moves[: len(entered)] != entered),
        )
        # Gathering up the cards that went out looks like taking them back, until somebody discards.
        if self.offer and self.offer.kind == "out" and not best.is_over and not _ends_with_discard(best):
            best = next((each for each in self._accounts if each.is_over), best)
        self.best = best

    def _contradicts_seats(self, match: Match) -> bool:
        """Whether a person changed the dealer, or gave the hand to another player than was offered."""
        if len(match.finished) == len(self._match.finished):
            return match.dealer != self._match.dealer
        offered = self.offer.result if self.offer else None
        results = [hand.result for hand in match.finished[self.number : self.number + 1]]
        return offered is not None and any(result.winners != offered.winners for result in results)


def _ends_with_discard(account: Hypothesis) -> bool:
    return account.verdict is not None and any(isinstance(move, Discard) for move in account.verdict.moves)
