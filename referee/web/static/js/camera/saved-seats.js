// Where the user put each player's initial. The tab keeps it, and tells each new camera session.

import { pageData } from "../core/dom.js";
import { request } from "../core/http.js";
import { toast } from "../core/sheets.js";
import { tabStorage } from "../core/storage.js";

const KEY = "camera seats";

/**
 * Players go by name, because a rematch numbers them anew.
 * @typedef {object} Saved
 * @property {[string, import("./seat-markers.js").Point][]} places
 * @property {string[]} [order] The game's order, once the server has made it agree with the places.
 * @property {string} [token] The session that has them.
 */

/** @type {Saved | null} */
let saved = tabStorage.get(KEY) ?? null;

/** @param {Saved | null} value */
function save(value) {
  saved = value;
  tabStorage.set(KEY, value);
}

/** @returns {string[]} */
const playerNames = () => pageData("state").players.map((/** @type {{ name: string }} */ { name }) => name);

/** @param {import("./seat-markers.js").Seats} seats */
export function saveSeats(seats) {
  const names = playerNames();
  save({ places: Object.entries(seats).map(([player, point]) => [names[Number(player)], point]) });
}

export const forgetSeats = () => save(null);

/**
 * Sends the seats if this session lacks them. After a failed request, the next call tries again.
 * @param {string} url
 * @param {string} token
 */
export async function sendSeats(url, token) {
  const [sending, names] = [saved, playerNames()];
  if (!sending || sending.token === token) return;
  if (sending.order && !isStillSeated(sending.order)) return forgetSeats();
  const seats = Object.fromEntries(sending.places.map(([name, point]) => [names.indexOf(name), point]));
  const reply = await request(`${url}/seats?token=${token}`, { json: { seats, fix_order: !sending.order } });
  if (!reply || reply.status === 429 || reply.status >= 500 || saved !== sending) return;
  if (reply.refusal) {
    forgetSeats();
    return toast(reply.refusal.message);
  }
  const { order } = JSON.parse(reply.text);
  if (order) save({ places: sending.places, order, token });
}

/** @param {string[]} order */
function isStillSeated(order) {
  const names = playerNames();
  /** @type {string[]} */
  const now = pageData("state").order.map((/** @type {number} */ player) => names[player]);
  const start = now.indexOf(order[0]);
  return (
    now.length === order.length && order.every((name, seat) => name === now[(start + seat) % now.length])
  );
}
