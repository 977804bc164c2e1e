"""Refusals that are not about the rules of the game: requests, access, storage and limits."""

from referee.rules.refusals import Refusal


class BadJson(Refusal):
    code = "bad_json"
    title = "Couldn't read that request"


class BadMediaType(Refusal):
    code = "bad_media_type"
    title = "Wrong kind of request"


class Unauthenticated(Refusal):
    code = "no_key"
    title = "Join your family first"


class Forbidden(Refusal):
    code = "forbidden"
    title = "Not allowed"


class NotFound(Refusal):
    code = "not_found"
    title = "Not found"


class TooLarge(Refusal):
    code = "too_large"
    title = "Too big"


class Stale(Refusal):
    code = "stale"
    title = "The game has moved on"


class RequestReused(Refusal):
    code = "request_reused"
    title = "Already sent"


class NothingToUndo(Refusal):
    code = "nothing_to_undo"
    title = "Nothing to undo"


class NothingToRedo(Refusal):
    code = "nothing_to_redo"
    title = "Nothing to redo"


class BadArchive(Refusal):
    code = "bad_archive"
    title = "Can't import that file"


class StateConflict(Refusal):
    """The household's current state does not allow this change."""

    code = "cannot_do"
    title = "Can't do that"


class Busy(Refusal):
    code = "busy"
    title = "The app is busy"


class StorageFailed(Refusal):
    code = "storage_failed"
    title = "Storage problem"


class DamagedMatchError(StorageFailed):
    """A stored match cannot be decoded or replayed."""

    title = "This game is damaged"


class RateLimited(Refusal):
    code = "too_many"
    title = "Too much at once"
