// The score as this phone knows it. It takes the table's place while hands are unsent, and uses the markup
// of templates/table/score.html and over.html.

import { avatar, button, byId, el, fill, icon, listen, pageData, pluralize } from "../core/dom.js";
import { canReopen, isOffline, request } from "../core/http.js";
import { closeSheets, navigate, openSheets } from "../core/sheets.js";
import { askResult } from "../table/result-sheet.js";
import { followGame, localGame, playAgain, scoreHand, undo } from "./scoring.js";

const MAX_PIPS = 10;

/** @typedef {ReturnType<typeof localGame>} Local */

const serverScreen = byId("screen");
const screen = el("div", { id: "local-screen", class: "screen wide table", hidden: true });
let drawn = "";

function draw() {
  const local = localGame();
  const { game, score, counted, uncounted } = local;
  const page = pageData("state");
  const isAhead = game.match !== page?.match || game.version > page.version;
  const isShown = isAhead || counted.some((entry) => entry.isDelayed);
  [screen.hidden, serverScreen.hidden] = [!isShown, isShown];
  // Redrawing under a finger would lose its tap.
  const content = JSON.stringify(isShown && [game, score, notes(local), uncounted.length]);
  if (content === drawn) return;
  drawn = content;
  if (!isShown) return void fill(screen);
  const back = el("a", { class: "icon-button", href: "/", "aria-label": "Back" }, icon("chevron-left"));
  const title = el("h1", {}, score.isOver ? "Game over" : `Hand ${score.hand}`);
  const goal = game.target && !score.isOver && el("p", {}, `First to ${game.target}`);
  fill(
    screen,
    el("header", { class: "top-bar" }, back, el("hgroup", {}, title, goal)),
    el("main", { class: "content" }, score.isOver ? gameOver(local) : scoreBoard(local)),
    el(
      "footer",
      { class: "bottom-bar" },
      notes(local).map(hint),
      score.isOver && button("Play again", playAgain, "primary"),
    ),
  );
}

/** @param {string} text */
const hint = (text) => el("p", { class: "hint centered" }, text);

/**
 * Returns a sentence for each thing that the score on screen leaves out.
 * @param {Local} local
 */
function notes({ game, score, counted, uncounted }) {
  const isRefused = counted.some((entry) => entry.refusal);
  const isWaiting = counted.length > 0 && !isRefused;
  const hasStake = game.scores.some(({ balances }) => balances);
  const others = uncounted.length > 1 ? ` and ${uncounted.length - 1} more are` : " is";
  return [
    isWaiting &&
      `No connection, so this phone is keeping score.${canReopen() ? "" : " Keep this page open."}`,
    hasStake && !score.balances && "The new hands' payments will be added once you're connected.",
    uncounted.length > 0 && `“${uncounted[0].label}”${others} waiting too, and not in this score.`,
    isRefused && "This score isn't final. Tap Show, at the top.",
    game.mayBeOutdated && "This score may be missing your last change.",
  ].filter((text) => text !== false && text !== undefined);
}

/** @param {Local} local */
function banner({ score, canUndo }) {
  const headline = el(
    "b",
    { class: "banner-headline", "data-size": score.label.length > 16 ? "small" : "medium" },
    score.label || "Ready to play",
  );
  return el(
    "section",
    { class: "banner", "aria-label": "Last entry" },
    el("p", { class: "banner-words" }, headline),
    el("div", { class: "undo-buttons" }, canUndo && button([icon("undo-2"), "Undo"], undo, "small")),
  );
}

/** @param {Local} local */
function scoreBoard(local) {
  const { game, score } = local;
  const length = Math.max(...game.order.map((player) => figure(local, player).length));
  const prompt = el(
    "div",
    { class: "score-prompt" },
    el("h2", { class: "label" }, "Tap who won", el("span", {}, ` hand ${score.hand}`)),
  );
  return el(
    "div",
    { class: "score-board" },
    el("div", { class: "score-header" }, banner(local), prompt),
    el(
      "div",
      { class: "tiles", "data-length": length },
      game.order.map((player) => tile(local, player, score.points[player])),
    ),
  );
}

/**
 * @param {Local} local
 * @param {number} player
 */
const figure = ({ score }, player) =>
  (score.lastAddedUp ?? score).balances?.[player] ?? String(score.points[player]);

/**
 * @param {Local} local
 * @param {number} player
 * @param {number} wins
 */
function tile(local, player, wins) {
  const { game, score } = local;
  const { name, color } = game.players[player];
  const onclick = (/** @type {Event} */ event) => {
    event.stopPropagation(); // The table's own handler has the server's state.
    askResult(game, player, scoreHand);
  };
  const unit = wins === 1 ? "win" : "wins";
  const hasPips = game.target && game.target <= MAX_PIPS && !game.scores.some(({ balances }) => balances);
  const pips = Array.from({ length: game.target ?? 0 }, (_, pip) => el("i", { class: pip < wins && "on" }));
  const foot = hasPips
    ? el("span", { class: "pips", role: "img", "aria-label": `of ${game.target}` }, pips)
    : el("span", {}, score.balances || score.lastAddedUp ? pluralize(wins, "win") : unit);
  return el(
    "button",
    { class: "tile", "data-player": player, "data-wins": wins, "data-color": color, onclick },
    el(
      "span",
      { class: "tile-head" },
      el("span", { class: "tile-name" }, el("bdi", { class: "truncate" }, name)),
    ),
    el("b", { class: "tile-figure" }, figure(local, player)),
    score.lastAddedUp && el("b", { class: "tile-change" }, `before hand ${score.lastAddedUp.hand}`),
    el("span", { class: "tile-foot" }, foot),
  );
}

/** @param {Local} local */
function gameOver(local) {
  const { game, score } = local;
  const { points, winner } = score;
  const name = winner === null ? "" : game.players[winner].name;
  const row = (/** @type {number} */ player) =>
    el(
      "li",
      { class: "row", "data-player": player, "data-wins": points[player] },
      avatar(game.players[player]),
      el("span", { class: "grow" }, el("bdi", {}, game.players[player].name)),
      el(
        "b",
        { class: "figure" },
        score.lastAddedUp ? pluralize(points[player], "win") : figure(local, player),
      ),
    );
  const ranked = [...game.order].sort(
    (a, b) => Number(b === winner) - Number(a === winner) || points[b] - points[a],
  );
  const headline =
    name &&
    el("h2", { class: "headline", "data-size": name.length > 11 && "small" }, el("bdi", {}, name), " wins!");
  return el(
    "div",
    { class: "game-over" },
    el("header", { class: "outcome" }, icon(name ? "trophy" : "flag"), headline),
    el("ol", { class: "panel rows standings", "aria-label": "Final score" }, ranked.map(row)),
    banner(local),
  );
}

/**
 * Opens the game's real table, if this page is not it, once the queue has gone as far as it can.
 * @param {string} [url] Where to go instead.
 */
async function leaveWhenConnected(url) {
  const canLeave = () => {
    const { game, counted } = localGame();
    const isSending = counted.length > 0 && !counted.some((entry) => entry.refusal);
    const isBusy = isSending || openSheets().length > 0 || !("ready" in document.body.dataset);
    return game.match !== document.body.dataset.match && !isOffline() && !isBusy;
  };
  // On plain http, a page that fails to load can't be brought back, so ask first.
  if (canLeave() && (await request("/health")) && canLeave())
    navigate(url ?? localGame().game.url, { replace: true });
}

/**
 * Call this before `startPage`.
 * @param {import("./scoring.js").Game} game
 * @param {string} [url] Where to go once there is a connection, if not to the game's table.
 */
export function startLocalScreen(game, url) {
  serverScreen.after(screen);
  followGame(game);
  const leave = () => setTimeout(leaveWhenConnected, 0, url);
  for (const event of ["game", "queue"]) listen(event, draw);
  for (const event of ["game", "queue", "connection"]) listen(event, leave);
  document.addEventListener("close", leave, { capture: true });
  // A rematch numbers its players anew, so a result that is half entered can't follow it.
  listen("synced", ({ from, game }) => from !== game.match && closeSheets());
  draw();
  leave();
}
