"""Turns the moves of one played hand into gestures, and labels them."""

from collections.abc import Callable, Collection, Sequence

from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Discard, Draw, Drop, Hit, LaySpread, Reveal
from tools.video_generator.labels import FoulLabel, MoveKind, MoveLabel
from tools.video_generator.script import fouls
from tools.video_generator.script.distractions import distract
from tools.video_generator.script.hands import PlayedHand, ScriptedMove
from tools.video_generator.script.layout import SHOWN_DISTANCE_MM, SPREAD_DISTANCE_MM
from tools.video_generator.script.table import CardGroup, Table

_QUICK_PACE = 0.55
"""A draw and a discard then take under three seconds."""
_MAX_FOULS = 2

_Foul = Callable[[Table, ScriptedMove, int, HouseRules], FoulLabel | None]


class HandScript:
    def __init__(self, table: Table, played: PlayedHand, number: int, scenarios: Collection[str]) -> None:
        self.moves: list[MoveLabel] = []
        self.fouls: list[FoulLabel] = []
        self._table, self._played, self._number, self._scenarios = table, played, number, scenarios
        self._usual_pace = table.pace
        self._may_stumble = False
        """Whether this turn can still have a foul or a take-back."""

    def play(self) -> None:
        for step in self._played.steps:
            match step.move:
                case Draw() as move:
                    self._draw(step, move)
                case LaySpread() as move:
                    self._spread(move)
                case Hit() as move:
                    self._hit(move)
                case Discard() as move:
                    self._discard(step, move)
                case Drop() as move:
                    self._table.pause(1, 2.5, move.player)
                case Reveal() as move:
                    self._reveal(step, move)
        self._table.pace = self._usual_pace

    def _draw(self, step: ScriptedMove, move: Draw) -> None:
        table, player = self._table, move.player
        self._may_stumble = bool(self.moves)
        if move.source == "discard" and self.moves and self._happens("busy", 0.35):
            table.note("discard_snatched")
            table.now += 0.5
        elif self._happens("busy", 0.18):
            table.note("quick_turn")
            table.now += 0.6
            table.pace, self._may_stumble = _QUICK_PACE, False
        else:
            table.pause(0.9, 2, player)
            if self.moves and "busy" in self._scenarios:
                distract(table, player)
            self._try_foul(fouls.early_drop, 0.16, step, player)
        if move.source == "discard":
            table.note("discard_taken")
        elif self._may_stumble and self._happens("busy", 0.1):
            table.note("hand_over_pile")
            table.reach(player, table.center(table.pile[-1:]) if table.pile else table.layout.pile)
            table.pause(0.5, 1.3, player)
        table.pick_up(player, [(table.pile if move.source == "discard" else table.stock).pop()])
        table.pause(0.4, 1.8, player)

    def _spread(self, move: LaySpread) -> None:
        table, player = self._table, move.player
        final = self._played.end.spreads[len(table.spreads)].spread
        names = sorted(move.cards, key=final.cards.index)
        first = final.cards.index(names[0]) if final.kind == "run" else 0
        # A bad hit needs one spare slot.
        row = table.layout.reserve_row(
            player, len(final.cards) + ("fouls" in self._scenarios), SPREAD_DISTANCE_MM
        )
        group = CardGroup(player, row, dict(enumerate(table.find_held(player, names), first)))
        table.spreads.append(group)
        at = table.lay(player, table.row_poses(row, group.slots), "spread", player)
        self._label("spread", player, move.cards, at)
        table.pause(0.2, 1.2, player)

    def _hit(self, move: Hit) -> None:
        table, player = self._table, move.player
        group, final = table.spreads[move.spread], self._played.end.spreads[move.spread].spread
        # A card at the low end is tucked under the rest, so that their indices still show.
        is_low = final.cards.index(move.card) < min(group.slots)
        slot = min(group.slots) - 1 if is_low else max(group.slots) + 1
        [group.slots[slot]] = table.find_held(player, [move.card])
        at = table.lay(player, table.row_poses(group.row, {slot: group.slots[slot]}), "spread", group.owner)
        self._label("hit", player, [move.card], at, group.owner)
        table.pause(0.2, 1.2, player)

    def _discard(self, step: ScriptedMove, move: Discard) -> None:
        table, player = self._table, move.player
        assert move.card
        self._try_foul(fouls.bad_hit, 0.1, step, player)
        self._try_foul(fouls.bad_spread, 0.1, step, player)
        [card] = table.find_held(player, [move.card])
        unseen = [other for other in table.held[player] if other is not card and len(other.labels) == 1]
        if self._may_stumble and unseen and self._happens("busy", 0.1):
            regretted = table.random.choice(unseen)
            table.lay(player, {regretted: table.pile_pose(len(table.pile))}, "pile", None)
            table.note("taken_back")
            table.pause(0.3, 1.2, player)
            table.pick_up(player, [regretted])
            table.pause(0.3, 0.7, player)
        at = table.lay(player, {card: table.pile_pose(len(table.pile))}, "pile", None)
        table.pile.append(card)
        self._label("discard", player, [move.card], at)
        table.pace = self._usual_pace

    def _reveal(self, step: ScriptedMove, move: Reveal) -> None:
        table, player = self._table, move.player
        row = table.layout.reserve_row(player, len(step.held[player]), SHOWN_DISTANCE_MM)
        group = CardGroup(player, row, dict(enumerate(table.held[player])))
        table.shown.append(group)
        at = table.lay(player, table.row_poses(row, group.slots), "shown", player)
        table.players[player].left_hand.move(at, 0.6, table.players[player].left_rest)
        if player == step.hand.dropper:
            self._label("drop", player, [], at)
            table.pause(0.6, 1, player)
        self._label("reveal", player, step.held[player], at)
        table.pause(0.2, 1.2, player)

    def _happens(self, scenario: str, probability: float) -> bool:
        return scenario in self._scenarios and self._table.random.random() < probability

    def _try_foul(self, foul: _Foul, probability: float, step: ScriptedMove, player: int) -> None:
        if not self._may_stumble or len(self.fouls) == _MAX_FOULS or not self._happens("fouls", probability):
            return
        if label := foul(self._table, step, player, self._played.start.rules):
            self.fouls.append(label)
            self._may_stumble = False

    def _label(
        self, kind: MoveKind, player: int, cards: Sequence[str], at: float, owner: int | None = None
    ) -> None:
        self.moves.append(MoveLabel(kind, player, tuple(map(str, cards)), at, self._number, owner))
