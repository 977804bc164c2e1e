"""Enters a page's tap as a step, or raises with a prompt that the user has to answer first."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from referee.assist.clarify_tap import find_question, mark_answered
from referee.assist.prompts import PromptOption, TapPrompt
from referee.assist.refusal_recovery import prompt_for_refusal
from referee.assist.tap_moves import Tap, moves_for, take_back_going_out
from referee.errors import Stale
from referee.matches.duplicate_taps import duplicate_prompt
from referee.matches.household import Household
from referee.matches.last_event import describe_last_entry
from referee.matches.loaded_match import LoadedMatch
from referee.matches.seat_changes import changes_nothing, confirmed_renames, keep_renamed_players
from referee.matches.steps import RequestedStep, Submission
from referee.rules.grammar import join_words
from referee.rules.model.moves import DeclareResult, JudgeDrop, SetRules
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid, Refusal

DOUBLE_SCORE_WINDOW = timedelta(minutes=1)


class TapRejected(Exception):
    """The tap was not entered. The prompt's options apply to `table`. For a question, `refusal` is None."""

    def __init__(self, prompt: TapPrompt, table: LoadedMatch, refusal: Refusal | None = None) -> None:
        super().__init__(prompt.message or prompt.title)
        self.prompt, self.table, self.refusal = prompt, table, refusal


def enter_tap(household: Household, match_id: str, tap: Tap, submission: Submission) -> None:
    """Stores the step, any corrected names and any saved rules together, or none of them."""
    if not (tap.moves or tap.not_out or tap.replace):
        raise Invalid("moves", "give at least one move.")
    with household.database.transaction():
        before = household.match_service.table(match_id)
        renames = confirmed_renames(before, tap) if before.is_real else {}
        is_only_rename = bool(renames) and changes_nothing(
            before.match, keep_renamed_players(before, tap, tap.moves[-1])
        )
        if not is_only_rename:
            _enter_step(household, before, tap, submission)
        for player_id, name in renames.items():
            household.players.rename(player_id, name)
        if tap.save_as and tap.moves and isinstance(change := tap.moves[-1], SetRules):
            household.rule_books.save(tap.save_as, change.rules)


def _enter_step(household: Household, before: LoadedMatch, tap: Tap, submission: Submission) -> None:
    now = household.clock()
    try:
        household.match_service.step(
            before.id, lambda table: _build_step(table, tap, submission, now), submission
        )
    except Stale as stale:
        _ask_if_scored(before, tap, submission.device, now)
        _reject_duplicate(before, tap, now)
        message = f"Your tap didn't count, because this happened first: {describe_last_entry(before)}."
        raise TapRejected(TapPrompt(message, title=stale.title), before, stale) from stale
    except Refusal as refusal:
        if "move" not in refusal.details or (isinstance(refusal, Invalid) and tap.replace is None):
            raise
        raise TapRejected(prompt_for_refusal(before.match, tap, refusal), before, refusal) from refusal


def _build_step(table: LoadedMatch, tap: Tap, submission: Submission, now: datetime) -> RequestedStep:
    match = table.match
    if tap.not_out:
        return RequestedStep(take_back_going_out(table.timeline.previous, match), replaces_last=True)
    _ask_if_scored(table, tap, submission.device, now)
    if tap.hand not in (None, match.hand_number):
        message = f"That was for hand {tap.hand}, and the game is on hand {match.hand_number}."
        raise TapRejected(TapPrompt(message, title="Wrong hand"), table)
    _reject_duplicate(table, tap, now)
    if not table.is_real:  # A sample's players have no records to rename.
        tap = replace(tap, renamed=())
    if question := find_question(match, tap):
        raise TapRejected(question, table)
    return RequestedStep([keep_renamed_players(table, tap, move) for move in moves_for(match, tap)])


def _reject_duplicate(table: LoadedMatch, tap: Tap, now: datetime) -> None:
    if prompt := duplicate_prompt(table, tap, now):
        raise TapRejected(prompt, table)


def _ask_if_scored(table: LoadedMatch, tap: Tap, device: str, now: datetime) -> None:
    """Asks before scoring a hand twice. Two players often reach for their phones when a hand ends."""
    match = table.match
    if not any(isinstance(move, DeclareResult | JudgeDrop) for move in tap.moves):
        return
    confirmed = replace(mark_answered(tap, "another_hand"), hand=match.hand_number)
    if tap.hand is not None and tap.hand > match.hand_number:
        message = f"That was for hand {tap.hand}, but the game is back on hand {match.hand_number}."
        option = PromptOption(f"Count it as hand {match.hand_number}", confirmed, overrules=True)
        prompt = TapPrompt(message, (option,), "Which hand?", is_question=True)
    elif tap.hand is not None and tap.hand < match.hand_number:
        prompt = _same_hand_prompt(match, confirmed, tap.hand, f"Hand {tap.hand} was already")
    elif "another_hand" not in tap.answered and _may_repeat_last_hand(table, tap, device, now):
        prompt = _same_hand_prompt(match, confirmed, len(match.finished), "That hand was just")
    else:
        return
    raise TapRejected(TapPrompt(prompt.message, title="The game is over") if match.over else prompt, table)


def _same_hand_prompt(match: Match, tap: Tap, hand: int, opening: str) -> TapPrompt:
    """Names both winners, since the two phones may disagree, and says which one each answer scores."""
    scored = join_words(map(match.name, match.finished[hand - 1].result.winners))
    tapped = join_words(match.name(player) for player in match.order if player in _tapped_winners(tap))
    message = f"{opening} scored for {scored}." if scored else f"{opening} called a redeal."
    label = "No, score a new hand"
    if tapped:
        message += f" You tapped {tapped}{' too' if tapped == scored else ''}."
        label += f" for {tapped}"
    kept = f"Keep it for {scored}" if scored else "Keep the redeal"
    option = PromptOption(label, tap, overrules=True)
    return TapPrompt(message, (option,), "Same hand?", is_question=True, decline=f"Yes, same hand. {kept}")


def _may_repeat_last_hand(table: LoadedMatch, tap: Tap, device: str, now: datetime) -> bool:
    """Returns whether another phone just scored a hand, or the app just ruled one for the tapped winner."""
    for entry in reversed(table.timeline.active_steps):
        if entry.at < now - DOUBLE_SCORE_WINDOW:
            break
        if entry.ends_hand:
            last = table.match.finished[-1].result
            was_ruled = last.rule not in ("declared", "amended")
            return entry.device != device or (was_ruled and bool(_tapped_winners(tap) & set(last.winners)))
    return False


def _tapped_winners(tap: Tap) -> set[int]:
    return {winner for move in tap.moves if isinstance(move, DeclareResult) for winner in move.winners}
