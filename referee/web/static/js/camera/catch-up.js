// One photo of the table enters the spreads and hits that nobody tapped in.

import { el, fill } from "../dom.js";
import { ask } from "../net.js";
import { send } from "../outbox.js";
import { photoButtons, readPhoto } from "../photo.js";
import { closeSheets, sheet } from "../sheets.js";

/**
 * `PhotoCatchUpState` in referee/matches/photo_catch_up.py.
 * @typedef {object} Progress
 * @property {number} version
 * @property {string[][]} groups
 * @property {string[]} found
 * @property {string[]} problems
 * @property {{ text: string, answers: string[] } | null} question
 * @property {object | null} tap
 * @property {string | null} ending
 */

/** @param {string} url */
export const catchUpButtons = (url) =>
  el(
    "div.actions.tools",
    {},
    photoButtons((file) => catchUp(url, file)),
  );

/**
 * @param {string} url
 * @param {File} file
 */
async function catchUp(url, file) {
  closeSheets();
  const { body, footer } = sheet("Catch up from a photo");
  const tell = (/** @type {string} */ sentence) => {
    fill(body, el("p.fault", { role: "status" }, sentence), catchUpButtons(url));
    fill(footer);
  };
  /** @type {string | null} */
  let advice = null;

  /**
   * @param {Progress} progress
   * @param {number[]} answers
   */
  function show({ version, groups, found, problems, question, tap, ending }, answers) {
    /** @param {number[]} given */
    const reask = async (given) => {
      const json = { version, groups, answers: given };
      const answer = await ask(`${url}/photo/answers`, { json }).catch(() => null);
      if (answer?.ok) show(JSON.parse(answer.text).progress, given);
      else if (answer?.error) tell(answer.error.message);
    };
    const option = (/** @type {string} */ label, /** @type {number} */ place) =>
      el("button", { onclick: () => reask([...answers, place]) }, label);
    fill(
      body,
      found.map((sentence) => el("p", {}, sentence)),
      question ? [el("p.objection", {}, question.text), ...question.answers.map(option)] : null,
      !question && !tap && !problems.length && el("p", {}, "The photo shows no new spread or hit."),
      !question && [...problems, advice].map((sentence) => sentence && el("p.fault", {}, sentence)),
      !question && catchUpButtons(url),
    );
    fill(
      footer,
      answers.length > 0 && el("button", { onclick: () => reask(answers.slice(0, -1)) }, "Back"),
      tap &&
        el(
          "button.primary",
          { onclick: () => send(tap, { label: "The photo's moves", version }) },
          ending ? `Enter them: ${ending}` : "Enter them",
        ),
    );
  }

  fill(body, el("p.fault", { role: "status" }, "Reading the photo…"));
  const read = await readPhoto(file, { url: `${url}/photo`, longest: 3000 }).catch((error) =>
    tell(error.message),
  );
  if (!read) return;
  advice = read.reading.advice;
  show(read.reading.progress, []);
}
