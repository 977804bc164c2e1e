"""Runs the camera follower on a simulated table, with users who tap, undo and answer."""

from referee.assist.camera.follower_output import FollowerOutput
from referee.assist.camera.match_follower import MatchFollower
from referee.rules.messages.descriptions import describe_move
from referee.rules.play.decide import decide
from support.simulated_table import SimulatedTable
from support.table import Position, seated


class CameraGame:
    """Play cards on `table`. Every other member first shows the follower what has happened since."""

    def __init__(self, players="Ana Ben", upcard="2D", table=None, before=(), **settings):
        self.table = table or SimulatedTable(len(players.split()))
        self.states = [seated(players, **settings).then(*before).match]
        self.follower, self._output = MatchFollower(), FollowerOutput()
        self.fouls, self.questions, self.warnings, self.steps = {}, {}, {}, []
        if upcard:
            self.table.discards(self.states[-1].dealer, upcard)

    def update(self):
        views, self.table.views = self.table.views, []
        for view in views:
            self.follower.observe(view, self.states[-1])
            self._run_follower()
        return self

    def _run_follower(self):
        while step := (output := self.follower.next_output(self.states[-1])).step:
            self.steps.append(step)
            assert len(self.steps) < 500, "The follower keeps changing its mind."
            self._enter(step)
            assert self.states[-1].finished == self.states[-2].finished, "The camera changed the score."
            self.follower.step_entered(self.states[-1])
        self._output = output
        if output.foul:
            self.fouls[output.foul.id] = output.foul.message
        if output.warning:
            self.warnings[output.warning.id] = output.warning.message
        if output.question:
            self.questions[output.question.id] = output.question.text

    def _enter(self, moves):
        self.states.append(decide(self.states[-1], moves).match)

    @property
    def output(self):
        return self.update()._output

    @property
    def now(self):
        return Position(self.update().states[-1])

    @property
    def log(self):
        """Describes the moves of the current hand, or else the last one, without the deal."""
        match = self.now.match
        return [
            describe_move(move, match.names) for move in (match.hand or match.finished[-1].play).moves[1:]
        ]

    def taps(self, *lines):
        self._enter(self.now.moves(*lines))
        self._run_follower()

    def undoes(self):
        self.update().states.pop()
        self._run_follower()

    def answers(self, answer):
        question = self.output.question
        if step := self.follower.answer(question.id, question.answers.index(answer)):
            self._enter(step)
        self._run_follower()

    def places(self, players):
        """Drags each player's initial to a seat: the first name to the table's seat 0, and so on."""
        match = self.now.match
        seats = {match.names.index(name): self.table.side(seat) for seat, name in enumerate(players.split())}
        if step := self.follower.set_seats(seats, match):
            self._enter(step)
        self._run_follower()

    def confirms(self):
        self._enter(self.output.offer.moves)
        self._run_follower()
