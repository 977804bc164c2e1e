// What the score screen writes: a hand's result, Undo and Play again, and the score once those are counted.
//
// Each is one entry in the queue. It is sent as an ordinary tap, or by offline/sync.js once it is delayed.
// This adds up wins, and leaves money and every ruling to the server.

import { emit, listen, pageData } from "../core/dom.js";
import { discard, enqueue, entries, isWatched, retry } from "../core/queue.js";

/** @typedef {import("../core/queue.js").Entry} Entry */
/**
 * @typedef {object} Score
 * @property {number} hand
 * @property {number[]} points
 * @property {string[] | null} balances Null if nobody plays for money or chips, or if they are not known.
 * @property {Score} [lastAddedUp] The last score whose balances are known, if this one's are not.
 * @property {boolean} isOver
 * @property {number | null} winner
 * @property {string} label What led to this score.
 * @property {number | null} [step] The version of that step, if the server has it.
 * @property {string | null} id Its request id.
 */
/**
 * See referee/web/pages/offline_view.py.
 * @typedef {object} GameFields
 * @property {string} match
 * @property {string} household
 * @property {string} url
 * @property {boolean} isReal
 * @property {number} playedAt
 * @property {number | null} nextTarget A rematch's target.
 * @property {Score[]} scores Those that Undo leads back to, and then the current one.
 * @property {boolean} [mayBeOutdated]
 */
/** @typedef {Pick<import("../table/result-sheet.js").State, "version" | "players" | "order" | "endings" | "target"> & GameFields} Game */

/** The newest state that the server has given of the game on screen. @type {Game} */
let known;

/** Each entry stores a copy of the game, so it takes only these from the page's state. */
const GAME_FIELDS = /** @type {(keyof Game)[]} */ (
  "version players order endings target nextTarget match household url isReal playedAt scores mayBeOutdated".split(
    " ",
  )
);

/** @param {Game} state */
function setGame(state) {
  known = /** @type {Game} */ (Object.fromEntries(GAME_FIELDS.map((name) => [name, state[name]])));
  emit("game");
}

/** Hands that came too late for a finished game can go in, once its ending is undone. */
function retryIfReopened() {
  if (known.scores.at(-1)?.isOver) return;
  for (const entry of entries().filter(({ match, refusal }) => refusal && match === known.match)) {
    const conflict = entry.sync?.conflict;
    if (conflict?.is_over && conflict.version < known.version) retry(entry);
  }
}

/**
 * Sets the game that the other functions act on. It follows the page's updates, and moves on to a rematch.
 * @param {Game} game
 */
export function followGame(game) {
  listen("game", retryIfReopened);
  setGame(game);
  listen("synced", ({ from, game }) => from === known.match && setGame(game));
  listen("match", () => setGame(pageData("state")));
  listen("screen", () => {
    const state = pageData("state");
    if (state.match === known.match) setGame(state);
  });
}

/**
 * Returns the game with the queue's entries counted. It starts from the game as it was before the first of
 * them, because a newer state may include some of them, or another phone's copy of them.
 */
export function localGame() {
  const waiting = entries().filter((entry) => entry.match === known.match && !entry.needsConnection);
  const counted = waiting.filter((entry) => entry.sync?.game);
  let game = counted[0]?.sync?.game ?? known;
  const scores = [...game.scores];
  for (const entry of counted) {
    const [score, { withdrawn, undone } = {}] = [scores[scores.length - 1], entry.sync];
    if (entry.sync?.isRematch) game = { ...game, target: game.nextTarget };
    if (withdrawn || undone) {
      if (scores.length > 1 && (withdrawn ? score.id === withdrawn : score.step === undone)) scores.pop();
    } else scores.push(scoreAfter(entry, score, game));
  }
  return {
    game,
    score: scores[scores.length - 1],
    canUndo: scores.length > 1,
    counted,
    uncounted: waiting.filter((entry) => !counted.includes(entry)),
  };
}

/**
 * @param {Entry} entry A hand or a rematch.
 * @param {Score} before
 * @param {Game} game
 * @returns {Score}
 */
function scoreAfter({ id, label, sync }, before, { players, target }) {
  const common = { id, balances: null, isOver: false, winner: null };
  if (!sync?.hand) return { ...common, label: "New game", hand: 1, points: players.map(() => 0) };
  const { hand, points: worth = 0 } = sync;
  // The players of a rematch of the sample have new ids.
  const byId = players.findIndex((player) => player.id === hand.winner.id);
  const scorer = byId >= 0 ? byId : players.findIndex((player) => player.name === hand.winner.name);
  const points = before.points.map((wins, player) => wins + (player === scorer ? worth : 0));
  const most = Math.max(...points);
  const isWon = target !== null && most >= target && points.indexOf(most) === points.lastIndexOf(most);
  return {
    ...common,
    label,
    lastAddedUp: before.balances ? before : before.lastAddedUp,
    hand: before.hand + 1,
    points,
    isOver: isWon,
    winner: isWon ? points.indexOf(most) : null,
  };
}

/**
 * @param {string} route
 * @param {Omit<import("../core/queue.js").Write, "url" | "sync">} write
 * @param {Partial<import("./sync.js").Sync> | null} sync Null for a tap whose effect only the server knows.
 */
function send(route, write, sync) {
  const { game, counted } = localGame();
  const { match, household } = game;
  const last = counted.at(-1);
  const version = Math.max(game.version, last?.version ?? 0);
  const common = { ...write, url: `/matches/${match}/${route}`, match, household, version };
  // The screen doesn't show the last one yet, so this may be the same tap again. The server asks if it is.
  if (!sync || counted.some(isWatched)) return enqueue(common);
  const rematchId = counted.findLast((entry) => entry.sync?.isRematch)?.id;
  const seen = counted[0]?.sync?.seen ?? game.version;
  // Only the sync route tells a page that isn't this game's table what the game now looks like.
  const isDelayed = counted.length > 0 || match !== document.body.dataset.match;
  enqueue({ ...common, isDelayed, sync: { ...sync, seen, game, rematchId, playedAt: Date.now() } });
}

/** Returns the score that the user is looking at, which leaves out a tap that is on its way for the first time. */
function shownScore() {
  const { score, counted } = localGame();
  return counted.some(isWatched) ? known.scores[known.scores.length - 1] : score;
}

/**
 * @param {import("../table/result-sheet.js").Result} result
 * @param {string} label Such as "Keisha caught Ray".
 */
export function scoreHand({ answered, ...result }, label) {
  const { players, endings } = localGame().game;
  const player = (/** @type {number} */ index) => ({ id: players[index].id, name: players[index].name });
  const { ending, winners, dropper, also_lower: lower = [] } = result;
  const json = { moves: [{ type: "result", ...result }], answered, hand: shownScore().hand };
  const points = endings.find((way) => way.ending === ending)?.points;
  if (winners.length !== 1 || points === undefined) return send("moves", { label, json }, null);
  const hand = {
    ending,
    winner: player(winners[0]),
    dropper: dropper === undefined ? undefined : player(dropper),
    also_lower: lower.map(player),
  };
  send("moves", { label, json }, { hand, points });
}

export function undo() {
  const { score, canUndo, counted, uncounted } = localGame();
  const unsent = counted.find(({ id }) => id === score.id);
  const isBehindOtherTap = uncounted.some(({ at }) => at > (unsent?.at ?? 0));
  if (unsent && !isBehindOtherTap) discard(unsent);
  else if (canUndo && score.step && !isBehindOtherTap)
    send("undo", { label: `Undo: ${score.label}` }, { undone: score.step });
  else send("undo", { label: "Undo" }, null);
}

export function playAgain() {
  if (!localGame().counted.some(isWatched))
    send("rematch", { label: "Play again", form: [] }, { isRematch: true });
}
