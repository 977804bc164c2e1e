// The sheets of a refereed hand.

/** The table page calls this once, the first time that a hand is in play. */
export function startHand() {}
