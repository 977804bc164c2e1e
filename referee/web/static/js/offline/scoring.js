// What the score screen writes: a hand's result, Undo and Play again. Each works with no connection.

import { enqueue } from "../core/queue.js";
import { sendTap, shownVersion } from "../core/writes.js";

const matchUrl = () => `/matches/${document.body.dataset.match}`;

/**
 * @param {{ ending: string, winners: number[], dropper?: number, also_lower?: number[], answered?: string[] }} result
 * @param {string} label Such as "Keisha caught Ray".
 */
export function scoreHand({ answered, ...result }, label) {
  sendTap({ moves: [{ type: "result", ...result }], answered }, { label });
}

export function undo() {
  enqueue({ url: `${matchUrl()}/undo`, label: "Undo", version: shownVersion() });
}

export function playAgain() {
  enqueue({ url: `${matchUrl()}/rematch`, label: "Play again", form: [] });
}
