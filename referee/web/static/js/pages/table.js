// The script of the table page. It loads the code for a refereed hand and for the camera only when needed.

import { emit, listen, onClick, pageData } from "../core/dom.js";
import { startLive } from "../core/live.js";
import { startPage } from "../core/page.js";
import { closeSheets, navigate, toast } from "../core/sheets.js";
import { playAgain, scoreHand, undo } from "../offline/scoring.js";
import { askResult } from "../table/result-sheet.js";

/** @type {import("../table/result-sheet.js").State} */
let state = pageData("state");
let otherGame = otherGameUrl();
/** @type {Promise<void> | undefined} */
let handModule;

function otherGameUrl() {
  return document.querySelector("[data-other-game]")?.getAttribute("href");
}

function onScreen() {
  const [before, gameBefore] = [state, otherGame];
  [state, otherGame] = [pageData("state"), otherGameUrl()];
  loadWhatIsNeeded();
  // Another phone has started the next game.
  if (otherGame && otherGame !== gameBefore && state.phase === "over") navigate(otherGame, { replace: true });
  if (state.version === before.version) return;
  if (state.news.device !== document.body.dataset.device) toast(state.news.text);
  // A sheet about the last hand must not be entered into this one.
  if (state.hand !== before.hand || (before.phase === "showdown" && state.phase !== "showdown")) closeSheets();
  if (state.news.speech) emit("announce", state.news.speech);
}

function loadWhatIsNeeded() {
  if (state.phase === "playing" || state.phase === "showdown")
    handModule ??= import("../hand/hand.js").then(({ startHand }) => startHand());
  return handModule;
}

onClick("button.tile", ({ dataset }) => askResult(state, Number(dataset.player), scoreHand));
onClick("[data-undo]", () => undo());
onClick("[data-play-again]", () => playAgain());
listen("screen", onScreen);
await loadWhatIsNeeded();
startLive();
startPage();
