// Sends one tap at a time. A tap that got no answer is kept and repeated exactly, so it counts once.

import { $, emit, go, onClick, sending, toast } from "./dom.js";
import { forget, keep, recall, state } from "./kept.js";
import { Away, ask, showUnsent } from "./net.js";
import { closeSheets, tell } from "./sheets.js";

const RETRY_MS = 1500;
let inFlight = false;
let retry;

export const matchUrl = () => $("[data-match]")?.dataset.match;
const slot = () => `unsent ${matchUrl()}`;

/** `drafts` are the keys of what was entered for this tap; they are kept until it is accepted. */
export function send(tap, { label, route = "moves", version = state()?.version, drafts = [] }) {
  if (inFlight) return;
  if (recall(slot())) return toast("One tap is still unsent.");
  const request_id = [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");
  keep(slot(), { url: `${matchUrl()}/${route}`, json: { ...tap, version, request_id }, label, drafts });
  flush();
}

export function showRefusal(error, drafts = [], back = $("dialog[open]") ? "Back" : "Play on") {
  const { ways = [], version, mend } = error.details;
  const buttons = ways.map(({ label, tap }) => ({ label, run: () => send(tap, { label, version, drafts }) }));
  const isQuestion = error.code === "just_scored" || (error.code === "not_your_turn" && ways.length);
  if (error.code === "just_scored") closeSheets();
  if (mend && !ways.length && error.code === "card_elsewhere" && location.pathname !== mend) {
    buttons.push({ label: "Mend this hand's moves", run: () => go(mend) });
  }
  const dismiss = error.code === "just_scored" ? "No, the same hand" : back;
  tell(isQuestion ? "One question" : "Not entered", error.message, buttons, dismiss);
  emit("refused", error);
}

async function flush() {
  const waiting = recall(slot());
  clearTimeout(retry);
  if (!waiting || inFlight) return;
  inFlight = true;
  sending(true);
  emit("sending");
  try {
    const answer = await ask(waiting.url, { json: waiting.json, seconds: 4 });
    if (answer.error?.code === "busy") throw new Away();
    settle();
    if (answer.error) return showRefusal(answer.error, waiting.drafts);
    closeSheets();
    waiting.drafts.forEach(forget);
    if ($("#now[data-match]")) emit("accepted", answer);
    else go(matchUrl());
  } catch (error) {
    if (!(error instanceof Away)) throw error;
    if (!recall(slot())) return;
    closeSheets();
    showUnsent({ label: waiting.label, giveUp: settle });
    retry = setTimeout(flush, RETRY_MS);
  } finally {
    inFlight = false;
    sending(false);
  }
}

function settle() {
  forget(slot());
  showUnsent(null);
}

export function startOutbox() {
  const options = (button) => ({
    label: button.firstChild.textContent.trim(),
    version: button.dataset.version ? Number(button.dataset.version) : undefined,
  });
  onClick("[data-tap]", (button) => send(JSON.parse(button.dataset.tap), options(button)));
  onClick("[data-step]", (button) => send({}, { ...options(button), route: button.dataset.step }));
  onClick("[data-post]", async (button) => {
    const answer = await ask(`${matchUrl()}/${button.dataset.post}`, { json: {} }).catch(() => null);
    if (answer?.error) showRefusal(answer.error);
    else if (answer) emit("accepted", answer);
  });
  if (matchUrl()) flush();
}
