"""Words the advice for a reading that is not sure."""

from card_vision.photo.merge_detections import RetakeHint

_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def choose_advice(
    hints: set[RetakeHint], read: int, unread: int, expect: int | None, has_joker: bool
) -> str | None:
    """Returns None if there is no reason to be unsure."""
    if not read:
        return (
            "No card was read, but there may be a joker. Add it if so."
            if has_joker
            else RetakeHint.NO_CARDS.value
        )
    if expect is not None and read != expect and not (unread and read + unread == expect):
        fix = (
            "Spread the cards so every corner shows" if read < expect else "Keep other cards out of the photo"
        )
        return f"Found {read} card{'' if read == 1 else 's'}, but expected {expect}. {fix}, or fix the list."
    if unread:
        counted, named = (
            _NUMBER_WORDS[n] if read + unread < len(_NUMBER_WORDS) else str(n) for n in (read + unread, read)
        )
        fix = "Uncover every corner" if RetakeHint.COVERED in hints else "Spread them so every corner shows"
        fix += f", or add the missing card{'s' if unread > 1 else ''}."
        if has_joker:
            fix = "The others may include a joker." if unread > 1 else "The other may be a joker."
        return f"{counted.capitalize()} cards, {named} read. {fix}"
    return next((hint.value for hint in RetakeHint if hint in hints), None)
