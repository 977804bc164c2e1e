"""Refusals that are not about the rules of the game: requests, access, storage and limits."""

from referee.rules.refusals import Refusal


class BadJson(Refusal):
    code = "bad_json"


class BadMediaType(Refusal):
    code = "bad_media_type"


class Unauthenticated(Refusal):
    code = "no_key"


class Forbidden(Refusal):
    code = "forbidden"


class NotFound(Refusal):
    code = "not_found"


class TooLarge(Refusal):
    code = "too_large"


class Stale(Refusal):
    code = "stale"


class RequestReused(Refusal):
    code = "request_reused"


class NothingToUndo(Refusal):
    code = "nothing_to_undo"


class NothingToRedo(Refusal):
    code = "nothing_to_redo"


class BadArchive(Refusal):
    code = "bad_archive"


class StateConflict(Refusal):
    """The household's current state does not allow this change."""

    code = "cannot_do"


class Busy(Refusal):
    code = "busy"


class StorageFailed(Refusal):
    code = "storage_failed"


class DamagedMatchError(StorageFailed):
    """A stored match cannot be decoded or replayed."""


class RateLimited(Refusal):
    code = "too_many"

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message, retry_after=seconds)
        self.seconds = seconds
