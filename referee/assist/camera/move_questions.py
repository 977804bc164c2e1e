"""Words the questions about one observation.

They name only cards that were read clearly and are in an entered spread. Any other may be in a player's hand.
"""

from collections.abc import Sequence

from referee.assist.camera.inference.beam_search import UserAnswer
from referee.assist.camera.inference.hypothesis import Assumption, ExplainedObservation, Hypothesis
from referee.assist.camera.observations import LaidCardsObservation, Observation, sorted_cards
from referee.assist.camera.questions import Answer, Question
from referee.rules.model.cards import labels
from referee.rules.model.moves import Drop, HandMove, Hit, LaySpread, Reveal, cards_in_move
from referee.rules.model.state import Match
from referee.rules.play.card_locations import cards_in_spreads

_ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"


def ask_between(
    ours: ExplainedObservation,
    theirs: ExplainedObservation,
    seen: Observation,
    match: Match,
    best: Hypothesis,
) -> Question:
    """Asks which of two explanations is right. `ours` is the best hypothesis's."""
    if isinstance(seen, LaidCardsObservation):
        moves = [move for move in ours.moves if move not in theirs.moves] or theirs.moves
        shown = sum(isinstance(move, Reveal) for move in best.before(seen.id).moves)
        action = _describe_play(moves, seen, match, shown)
    else:
        action = f"put the {'next-to-last' if best.discards_since(seen.id) else 'last'} card on the pile"
    disputed = ours.assumptions ^ theirs.assumptions
    if ours.player != theirs.player and "stock_out" not in disputed:
        return Question(f"Who {action}?", _player_answers(seen.id, match, ours.player, theirs.player))
    is_likely = (assumption := min(disputed)) in ours.assumptions
    return ask_if(assumption, ours if is_likely else theirs, match, is_likely, action)


def ask_if(
    assumption: Assumption, assumed: ExplainedObservation, match: Match, is_likely: bool, action: str = ""
) -> Question:
    key, player = assumed.observation_id, assumed.player
    assert player is not None
    name = match.name(player)
    text = {
        "unseen_round": f"Did the camera miss a whole round before {name} {action}?",
        "joker": f"Is there a joker in the cards that {name} put down?",
        "stock_out": "Did the deck run out, with nobody dropping?",
        "short_hand": f"{name} showed one card fewer than the camera counted. Is that the whole hand?",
    }[assumption]
    in_order = is_likely, not is_likely
    return Question(
        text, {"Yes" if each else "No": UserAnswer(key, player, assumption, each) for each in in_order}
    )


def ask_for_third_card(observation_id: int) -> Question:
    text = "The camera can only read two cards of a spread. Show every corner, or tap it in."
    return Question(text, {"It's not a spread": UserAnswer(observation_id, None)})


def ask_about_undone(undone: ExplainedObservation, laid: LaidCardsObservation, match: Match) -> Question:
    text = f"Who {_describe_play(undone.moves, laid, match)}? That was undone, but it's still on the table."
    return Question(text, _player_answers(laid.id, match, undone.player))


def _describe_play(
    moves: Sequence[HandMove], laid: LaidCardsObservation, match: Match, shown: int = 0
) -> str:
    played = [move for move in moves if isinstance(move, Hit | LaySpread)]
    if any(isinstance(move, Drop) for move in moves):
        return "dropped"
    if not played:
        return f"showed their hand {_ORDINALS[shown]}" if moves else "just put cards down"
    sure = cards_in_spreads(match.hand) & {face.name for face in laid.faces if face.is_certain}
    named = labels(sorted_cards(card for move in played for card in cards_in_move(move) if card in sure))
    if isinstance(played[0], Hit):
        return f"hit {named or 'a spread just now'}"
    return f"laid down {named or 'that spread'}"


def _player_answers(observation_id: int, match: Match, *likeliest: int | None) -> dict[str, Answer]:
    names = {
        each: "Nobody" if each is None else match.name(each) for each in (*likeliest, *match.order, None)
    }
    return {name: UserAnswer(observation_id, player) for player, name in names.items()}
