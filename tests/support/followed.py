"""A follower at a table with no pictures, and the people round it who tap, undo and answer."""

from referee.assist.camera.follower_output import FollowerOutput
from referee.assist.camera.match_follower import MatchFollower
from referee.rules.messages.descriptions import describe
from referee.rules.play.decide import decide
from support.scenery import Scenery
from support.table import Position, seated


class Followed:
    """`table` is acted on as a `Scenery`. The follower has seen it all whenever anything is asked here."""

    def __init__(self, players="Ana Ben", upcard="2D", table=None, before=(), **settings):
        self.table = table or Scenery(len(players.split()))
        self.states = [seated(players, **settings).then(*before).match]
        self.follower, self._advice = MatchFollower(), FollowerOutput()
        self.fouls, self.questions, self.entries = {}, {}, []
        if upcard:
            self.table.discards(self.states[-1].dealer, upcard)

    def look(self):
        views, self.table.views = self.table.views, []
        for view in views:
            self.follower.see(view, self.states[-1])
            self._advise()
        return self

    def _advise(self):
        while entry := (advice := self.follower.advise(self.states[-1])).entry:
            self.entries.append(entry)
            assert len(self.entries) < 500, "The follower keeps changing its mind."
            self._enter(entry.moves)
            assert self.states[-1].finished == self.states[-2].finished, "The camera changed the score."
            self.follower.entered(self.states[-1])
        self._advice = advice
        if advice.foul:
            self.fouls[advice.foul.id] = advice.foul.message
        if advice.question:
            self.questions[advice.question.id] = advice.question.text

    def _enter(self, moves):
        self.states.append(decide(self.states[-1], moves).match)

    @property
    def advice(self):
        return self.look()._advice

    @property
    def now(self):
        return Position(self.look().states[-1])

    @property
    def story(self):
        """The moves of the hand in play, or else of the last, without the deal."""
        match = self.now.match
        return [describe(move, match.names) for move in (match.hand or match.finished[-1].play).moves[1:]]

    def taps(self, *lines):
        self._enter(self.now.moves(*lines))
        self._advise()

    def undoes(self):
        self.look().states.pop()
        self._advise()

    def answers(self, answer):
        question = self.advice.question
        if entry := self.follower.answer(question.id, question.answers.index(answer)):
            self._enter(entry.moves)
        self._advise()

    def confirms(self):
        self._enter(self.advice.offer.moves)
        self._advise()
