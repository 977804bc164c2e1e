import { startComforts } from "./comforts.js";
import { startDrafts } from "./entry/drafts.js";
import { fieldSheets } from "./fields.js";
import { startForms } from "./forms/start.js";
import { forgetExpired } from "./kept.js";
import { startLive } from "./live.js";
import { startOutbox } from "./outbox.js";
import { startScreen } from "./phone/screen.js";
import { startSpeech } from "./phone/speech.js";
import { register, startSheets } from "./sheets.js";
import { tableSheets } from "./table.js";
import { guardAgainstSecondTaps } from "./taps/guard.js";
import { startTimer } from "./timer.js";

register({ ...tableSheets, ...fieldSheets });
forgetExpired();
guardAgainstSecondTaps();
startDrafts();
startForms();
startSheets();
startLive();
startOutbox();
startTimer();
startComforts();
startSpeech();
startScreen();
document.body.dataset.ready = "";
// A page that the back button brings back from memory would show old forms and old scores.
addEventListener("pageshow", (event) => event.persisted && location.reload());
