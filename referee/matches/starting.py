"""Starting a match from the ones before it."""

from collections.abc import Sequence

from referee.errors import Forbidden
from referee.matches.household import Household
from referee.matches.steps import Submission
from referee.rules.model.house_rules import DEFAULT_RULES, HouseRules
from referee.rules.model.state import Match
from referee.rules.play.dealing import stock_left


def last_match(household: Household) -> Match | None:
    latest = household.matches.newest()
    return household.referee.table(latest.id).match if latest else None


def remembered_rules(household: Household) -> HouseRules:
    last = last_match(household)
    return last.rules if last else DEFAULT_RULES


def start(
    household: Household, names: Sequence[str], rules: HouseRules, dealer: int | None, submission: Submission
) -> str:
    """Someone who goes back and starts the same match again, before any play in it, gets that match."""
    stock_left(len(names), rules)
    with household.database.reading():
        if (live := household.matches.live()) and live.version == 0:
            match = household.referee.table(live.id).match
            wanted = (
                tuple(map(household.players.called, names)),
                rules,
                len(names) - 1 if dealer is None else dealer,
            )
            if (match.players, match.rules, match.dealer) == wanted:
                return live.id
        return household.referee.start(names, rules, dealer, submission)[0].id


def rematch(household: Household, match_id: str, submission: Submission) -> str:
    """The same seats and rules again. Two phones that both ask for it get the same match."""
    with household.database.reading():
        old, live = household.referee.table(match_id), household.matches.live()
        if old.has_own_dealer:
            raise Forbidden("That kind of match is started from its own page.")
        match = old.match
        seated = tuple(match.players[player] for player in match.order)
        ended_at = old.timeline.last.at if old.timeline.last else old.header.created_at
        if live and live.id != match_id and live.created_at >= ended_at and live.summary.players == seated:
            return live.id
        players, dealer = seated if old.counts else match.seated_names, match.order.index(match.dealer)
        table, _ = household.referee.start(players, match.rules, dealer, submission, old.header.kind)
        return table.id
