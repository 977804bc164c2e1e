import { startComforts } from "./comforts.js";
import { fieldSheets } from "./fields.js";
import { startForms } from "./forms.js";
import { forgetExpired } from "./kept.js";
import { startLive } from "./live.js";
import { startOutbox } from "./outbox.js";
import { startRulesForm } from "./rules-form.js";
import { register, startSheets } from "./sheets.js";
import { tableSheets } from "./table.js";
import { startTimer } from "./timer.js";

register({ ...tableSheets, ...fieldSheets });
forgetExpired();
startForms();
startRulesForm();
startSheets();
startLive();
startOutbox();
startTimer();
startComforts();
document.body.dataset.ready = "";
// A page that the back button brings back from memory would show old forms and old scores.
addEventListener("pageshow", (event) => event.persisted && location.reload());
