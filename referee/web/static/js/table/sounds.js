// Short tunes and vibrations for results, and the turn timer's alarm.

import { listen } from "../core/dom.js";
import { prefers } from "../core/storage.js";

const NOTE_SECONDS = 0.11;
const RING_SECONDS = 0.6;

/** Pitches are in hertz. A vibration alternates milliseconds on and off. */
const EFFECTS = /** @type {Record<string, { notes: number[], vibration: number[] }>} */ ({
  hand: { notes: [659, 880], vibration: [40] },
  tonk: { notes: [523, 659, 784, 1047], vibration: [60, 40, 160] },
  catch: { notes: [466, 440, 415, 311], vibration: [120, 60, 120] },
  win: { notes: [523, 523, 523, 659, 784, 659, 784, 1047], vibration: [80, 50, 80, 50, 300] },
  alarm: { notes: [880], vibration: [300] },
});

/** @type {AudioContext | undefined} */
let audio;

/** @param {string} effect */
function play(effect) {
  const { notes, vibration } = EFFECTS[effect];
  if (!audio || document.hidden) return;
  navigator.vibrate?.(vibration);
  for (const [index, frequency] of notes.entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const [tone, volume] = [new OscillatorNode(audio, { frequency, type: "triangle" }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.3, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + RING_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + RING_SECONDS);
  }
}

/** An iPhone's silent switch mutes Web Audio unless the page says that it is playing media. */
function soundAlarm() {
  const { audioSession = { type: "" } } = /** @type {{ audioSession?: { type: string } }} */ (navigator);
  audioSession.type = "playback";
  play("alarm");
  setTimeout(() => Object.assign(audioSession, { type: "auto" }), RING_SECONDS * 2000);
}

export function startSounds() {
  // A browser lets a page make a sound only after a tap, and an iPhone suspends it again when it is hidden.
  document.addEventListener("click", () => {
    audio ??= new AudioContext();
    audio.resume();
  });
  listen("result", (event) => prefers("sound") && play(event));
  listen("time-up", soundAlarm);
}
