// The script of "Fix this hand".

import { listen, onClick } from "../core/dom.js";
import { startPage } from "../core/page.js";
import { isMadeHere } from "../core/queue.js";
import { navigate } from "../core/sheets.js";
import { shownVersion } from "../core/writes.js";
import { editMove } from "../hand/edit-move.js";

onClick("[data-edit-move]", ({ dataset }) =>
  editMove(Number(dataset.index), JSON.parse(String(dataset.editMove))),
);
// Another phone has played since this list was drawn, so every tap on it would be refused.
listen("refused", ({ entry, refusal }) => {
  if (isMadeHere(entry) && refusal.version > Number(shownVersion()))
    navigate(location.href, { notice: refusal.message });
});
startPage();
