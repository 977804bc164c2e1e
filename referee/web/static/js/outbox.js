// Sends one tap at a time. A tap that got no answer is kept and repeated exactly, so it counts once.

import { $, emit, go, onClick, sending, toast } from "./dom.js";
import { clearDraft, pageDrafts } from "./entry/drafts.js";
import { forget, keep, recall, state } from "./kept.js";
import { Away, ask, away, showUnsent } from "./net.js";
import { newId } from "./offline/queue.js";
import { queueResult } from "./offline/start.js";
import { showFault } from "./refusals/fault.js";
import { closeSheets, tell } from "./sheets.js";

const RETRY_MS = 1500;
let inFlight = false;
let retry;

export const matchUrl = () => $("[data-match]")?.dataset.match;
const slot = () => `unsent ${matchUrl()}`;

/** `drafts` are the keys of what was entered for this tap; they are kept until it is accepted. */
export function send(tap, { label, route = "moves", version = state()?.version, drafts = [], next }) {
  const request_id = newId();
  if (away() && queueResult({ ...tap, request_id })) return;
  if (inFlight && !away()) return toast("The last tap is still on its way.");
  if (recall(slot())) return tell("Not entered", `“${label}” has to wait, because “${recall(slot()).label}” is still unsent.`);
  keep(slot(), { url: `${matchUrl()}/${route}`, json: { ...tap, version, request_id }, label, drafts, next });
  flush();
}

export function refused(fault, { drafts, next, back = $("#now") && !$("dialog[open]") ? "Play on" : "Back", within } = {}) {
  if (fault.objection?.is_notice) {
    closeSheets();
    drafts?.forEach(clearDraft);
    return toast(fault.message);
  }
  if (fault.objection?.decline) closeSheets();
  const take = ({ label, tap }) => send(tap, { label, version: fault.version, drafts, next });
  showFault(fault, { take, back, within });
  emit("refused", fault);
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
    if (["busy", "too_many"].includes(answer.error?.code)) throw new Away();
    settle();
    if (answer.error) return refused(answer.error, waiting);
    closeSheets();
    waiting.drafts.forEach(clearDraft);
    if ($("#now[data-match]")) emit("accepted", answer);
    else go(waiting.next || matchUrl());
  } catch (error) {
    if (!(error instanceof Away)) throw error;
    if (!recall(slot())) return;
    if (queueResult(waiting.json)) return settle();
    if (!waiting.hasFailed) closeSheets();
    keep(slot(), { ...waiting, hasFailed: true });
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
    drafts: "countsPage" in button.dataset ? [pageDrafts()] : [],
  });
  onClick("[data-tap]", (button) => send(JSON.parse(button.dataset.tap), options(button)));
  onClick("[data-step]", (button) => send({}, { ...options(button), route: button.dataset.step }));
  onClick("[data-post]", async (button) => {
    const answer = await ask(`${matchUrl()}/${button.dataset.post}`, { json: {} }).catch(() => null);
    if (answer?.error) refused(answer.error);
    else if (answer) emit("accepted", answer);
  });
  if (matchUrl()) flush();
}
