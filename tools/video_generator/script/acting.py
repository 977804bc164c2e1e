"""Acts out a played hand, and labels it as it goes."""

from referee.rules.model.moves import Discard, Draw, Drop, Hit, LaySpread, Reveal
from tools.video_generator import labels
from tools.video_generator.script import asides, dealing, fouls
from tools.video_generator.script.hands import PlayedHand, ScriptedMove
from tools.video_generator.script.lying import Lying
from tools.video_generator.script.stage import FACE_DOWN, Stage

_QUICK = 0.55
"""The pace at which a draw and a discard take two seconds."""
_MOST_FOULS = 2


class Acting:
    def __init__(self, stage: Stage, played: PlayedHand, number: int) -> None:
        self.lying = Lying(stage)
        self.moves: list[labels.MoveLabel] = []
        self._stage, self._played, self._number = stage, played, number
        self._fouls: list[labels.FoulLabel] = []
        self._may_foul = True

    def act(self) -> labels.HandLabel:
        stage, played = self._stage, self._played
        for player in played.start.order:
            stage.table.hold_fan(player)
        dealt_at = dealing.deal(self.lying, played)
        for step, following in zip(played.steps, (*played.steps[1:], None), strict=True):
            self._step(step, following or step)
        stage.pace = 1
        stage.pause(3, 4)
        held = sorted({card for step in played.steps for cards in step.held.values() for card in cards})
        seen = self.lying.first_seen
        return labels.HandLabel(
            dealer=played.start.dealer,
            upcard=str(played.upcard),
            dealt_at=dealt_at,
            ending=played.ending,
            waits=tuple(played.end.seats[player].wait for player in played.start.order),
            fouls=tuple(self._fouls),
            held_only=tuple(str(card) for card in held if card not in seen),
            held_until={str(card): seen[card] for card in held if card in seen},
        )

    def _step(self, step: ScriptedMove, following: ScriptedMove) -> None:
        match step.move:
            case Draw() as move:
                self._draw(step, move)
                self._stage.hold(move.player, following.held[move.player])
                self._stage.pause(0.3, 0.9)
            case LaySpread() as move:
                self._spread(step, move)
            case Hit() as move:
                self._hit(step, move)
            case Discard() as move:
                self._discard(step, move)
            case Drop():
                self._stage.pace = 1
                self._stage.pause(0.6, 1.4)
            case Reveal() as move:
                self._reveal(step, move)

    def _draw(self, step: ScriptedMove, move: Draw) -> None:
        stage, player, underway = self._stage, move.player, bool(self.moves)
        stage.pace, self._may_foul = 1, len(self._fouls) < _MOST_FOULS
        if move.source == "discard" and underway and stage.happens(0.35):
            stage.note("discard_snatched")
            stage.now += 0.2
        elif stage.happens(0.18):
            stage.note("quick_turn")
            stage.pace, self._may_foul = _QUICK, False
            stage.pause(0.5, 0.7)
        else:
            stage.pause(0.4, 1.2)
            if underway:
                asides.between_turns(self.lying, player)
            if self._may_foul and underway and stage.happens(0.16):
                self._record(fouls.early_drop(self.lying, step, player, self._played.start.rules))
        if move.source == "discard":
            stage.note("discard_taken")
            stage.take(player, [self.lying.pile.pop()])
            return
        if stage.pace == 1 and stage.happens(0.1):
            stage.note("hand_over_pile")
            stage.reach(player, stage.table.pile.at)
            stage.pause(0.5, 1.3)
        stage.put("drawn", stage.table.stock, FACE_DOWN)
        stage.take(player, ["drawn"])

    def _spread(self, step: ScriptedMove, move: LaySpread) -> None:
        lying = self.lying
        group = lying.new_spread(move.player, self._played.end.spreads[len(lying.spreads)].spread.cards)
        lying.spreads.append(group)
        group.cards += move.cards
        at = lying.play(move.player, step.held[move.player], lying.places(group, move.cards))
        self._label("spread", move.player, move.cards, at)
        self._stage.pause(0.3, 0.9)

    def _hit(self, step: ScriptedMove, move: Hit) -> None:
        group = self.lying.spreads[move.spread]
        leftmost = min(group.cards, key=group.order.index)
        # Laid on top, a card at the low end would hide the indices of the rest.
        under = leftmost if group.order.index(move.card) < group.order.index(leftmost) else ""
        group.cards.append(move.card)
        at = self.lying.play(
            move.player, step.held[move.player], self.lying.places(group, [move.card]), under
        )
        self._label("hit", move.player, (move.card,), at, group.owner)
        self._stage.pause(0.3, 0.9)

    def _discard(self, step: ScriptedMove, move: Discard) -> None:
        stage, lying, player, held = self._stage, self.lying, move.player, step.held[move.player]
        assert move.card
        for foul, chance in ((fouls.bad_hit, 0.06), (fouls.bad_spread, 0.08)):
            if self._may_foul and stage.happens(chance):
                self._record(foul(lying, step, player, self._played.start.rules))
        others = [card for card in held if card != move.card and card not in lying.first_seen]
        if self._may_foul and stage.pace == 1 and others and stage.happens(0.08):
            regretted = stage.random.choice(others)
            lying.play(player, held, {regretted: lying.on_pile()})
            stage.note("taken_back")
            stage.pause(0.1, 1)
            lying.take_back(player, held, [regretted])
            stage.pause(0.3, 0.7)
        lying.pile.append(move.card)
        self._label("discard", player, (move.card,), lying.play(player, held, {move.card: lying.on_pile()}))

    def _reveal(self, step: ScriptedMove, move: Reveal) -> None:
        stage, held = self._stage, step.held[move.player]
        stage.pace = 1
        stage.pause(0.2, 0.8)
        group = self.lying.new_hand(move.player, held)
        self.lying.shown.append(group)
        at = self.lying.play(move.player, held, self.lying.places(group, held))
        if move.player == step.hand.dropper:
            self._label("drop", move.player, (), at)
            stage.pause(0.8, 1.5)
        self._label("reveal", move.player, held, at)

    def _record(self, foul: labels.FoulLabel | None) -> None:
        if foul:
            self._fouls.append(foul)
            self._may_foul = False

    def _label(
        self,
        kind: labels.MoveKind,
        player: int,
        cards: tuple[str, ...],
        at: float,
        owner: int | None = None,
    ) -> None:
        self.moves.append(labels.MoveLabel(kind, player, tuple(map(str, cards)), at, self._number, owner))
