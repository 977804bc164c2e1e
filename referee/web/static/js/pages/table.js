// The script of the table page. It loads the code for anything but scoring only once that is needed.

import { CAMERA_DEVICE, startCamera } from "../camera/start.js";
import { emit, listen, onClick, pageData } from "../core/dom.js";
import { startLive } from "../core/live.js";
import { startPage } from "../core/page.js";
import { closeSheets, navigate, openSheets, toast } from "../core/sheets.js";
import { prefers } from "../core/storage.js";
import { startLocalScreen } from "../offline/local-screen.js";
import { playAgain, scoreHand, undo } from "../offline/scoring.js";
import { askResult } from "../table/result-sheet.js";
import { startWakeLock } from "../table/wake-lock.js";

/**
 * See referee/web/pages/table_place.py.
 * @typedef {{ match: string, isCurrent: boolean, earlierGames: string[], followTo: string | null }} Place
 */

const FEATURES = {
  hand: async () => {
    (await import("../hand/hand.js")).startHand();
    isHandStarted = true;
  },
  sharing: async () => (await import("../share/share.js")).startSharing(),
  sounds: async () => (await import("../table/sounds.js")).startSounds(),
  speech: async () => (await import("../table/speech.js")).startSpeech(),
  timer: async () => (await import("../table/timer.js")).startTimer(),
};

/** @type {Map<keyof typeof FEATURES, Promise<unknown>>} */
const loaded = new Map();
/** @type {import("../table/result-sheet.js").State & Place} */
let state = pageData("state");
let isHandStarted = false;

/**
 * Paints the tile as pressed first, because a slow phone takes several frames to lay out the sheet.
 * @param {HTMLElement} tile
 */
async function onTile(tile) {
  const [tapped, player] = [state, Number(tile.dataset.player)];
  tile.classList.add("pressed");
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  tile.classList.remove("pressed");
  if (!hasMovedOn(tapped)) askResult(state, player, scoreHand);
}

/** @param {keyof typeof FEATURES} name */
function load(name) {
  const explain = () => toast("Part of this page didn't load. Reload it when you're connected.");
  if (!loaded.has(name)) loaded.set(name, FEATURES[name]().catch(explain));
  return loaded.get(name);
}

/** Sound and speech load before the first tap, because an iPhone allows them only from a tap. */
const loadWhatIsNeeded = () =>
  Promise.all([
    (state.phase === "playing" || state.phase === "showdown") && load("hand"),
    state.phase === "over" && load("sharing"),
    state.hasTimer && load("timer"),
    (state.hasTimer || prefers("sound")) && load("sounds"),
    prefers("speak") && load("speech"),
  ]);

/**
 * Returns whether an open sheet may be about a hand, or about seats, that the game has moved past.
 * @param {typeof state} before
 */
function hasMovedOn(before) {
  if (String(state.order) !== String(before.order)) return true;
  if (state.phase !== before.phase) {
    const isSameHand = state.hand === before.hand && state.phase !== "over";
    const wentForward = before.phase === "between_hands" || state.phase === "showdown";
    return !(isSameHand && wentForward);
  }
  // This phone may have begun scoring the next hand while its last result was on the way.
  const isOwnResult =
    state.phase === "between_hands" && state.lastEntry.device === document.body.dataset.device;
  return state.hand !== before.hand && !isOwnResult;
}

function onScreen() {
  const before = state;
  state = pageData("state");
  loadWhatIsNeeded();
  if (state.match !== before.match) return closeSheets();
  // Another phone has started this table's next game. A page that was opened after that is looking back.
  if (state.followTo && !before.followTo) navigate(state.followTo, { replace: true });
  if (state.version === before.version) return;

  const { kind, event, text, device, speech } = state.lastEntry;
  // After an undo, the score screen shows the step before, so it cannot say what was taken back.
  const isUnexplained = kind === "undo" && !document.getElementById("last-move");
  // The camera enters every move of a hand, and toasts of them all would hide the top bar.
  if (isUnexplained || ![document.body.dataset.device, CAMERA_DEVICE].includes(device)) toast(text);
  if (hasMovedOn(before)) {
    closeSheets();
    // A prompt outlasts the update that it is about, and no later one.
    for (const sheet of openSheets()) if (Number(sheet.dataset.askedAt) <= before.version) sheet.close();
  }
  if (event) emit("result", event);
  if (speech) emit("announce", speech);
}

onClick("button.tile", onTile);
// A hand's buttons appear before its script has loaded, so a quick tap on one waits for it.
onClick("button[data-hand]", async (control) => {
  if (isHandStarted) return;
  await load("hand");
  if (isHandStarted) control.click();
});
onClick("[data-undo]", () => undo());
onClick("[data-play-again]", () => playAgain());
onClick("[data-camera]", () => load("speech")); // The camera's phone speaks by default.
listen("screen", onScreen);
await loadWhatIsNeeded();
startCamera(state.earlierGames);
startWakeLock();
startLocalScreen(pageData("state"));
startLive();
startPage();
