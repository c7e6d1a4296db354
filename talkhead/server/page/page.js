// The controls, and what each message from the server changes.

import { Connection, NO_ANSWER, ask } from "./connection.js";
import { Sound } from "./sound.js";
import { Stage } from "./stage.js";

// With two pictures on order, one travels while the other is drawn. More would let the face lag.
const PICTURES_AHEAD = 2;

const query = new URLSearchParams(location.search);
const isKiosk = query.has("kiosk");
const $ = (id) => document.getElementById(id);
const sound = new Sound();
const stage = new Stage($("stage"), $("face"), $("caption"), $("words"), orderSize);
const connection = new Connection({ open, news, picture, sound: play, lost });
let isConfigured = false;
let picturesOnOrder = 0;
let utterancePlaying = null;

function open() {
  isConfigured = false;
  utterancePlaying = null;
  picturesOnOrder = 0;
  $("problem").textContent = "";
  if ($("message").textContent === NO_ANSWER) showMessage("");
}

function lost(problem) {
  $("problem").textContent = problem;
  showState("Offline");
  stage.showCaption(null);
  sound.hush();
}

function news({ status, caption, event, layout }) {
  if (status && !isConfigured) configure(status);
  if (status) {
    showState(status.speaking ? "Speaking" : "Ready");
    press($("expressions"), status.expression);
    press($("states"), status.state);
  }
  if (caption !== undefined) stage.showCaption(caption);
  if (layout) stage.reset(layout);
  if (event) take(event);
}

function take({ kind, text, utterance }) {
  if (kind === "error" || kind === "warning") showMessage(text, kind);
  // One that is stopped while it waits must not cut into the one that is playing.
  if (kind === "interrupted" && [null, utterance].includes(utterancePlaying)) sound.hush();
  if (kind === "start") utterancePlaying = utterance;
  else if (["end", "interrupted"].includes(kind) && utterance === utterancePlaying) utterancePlaying = null;
}

// Messages name the command line's options. Here a language is chosen with the voice.
function showMessage(text, kind = "error") {
  const inMenu = (_, tag) => `choose the voice “${nameOf(tag) ?? tag}”`;
  const sentences = text.replace(/give --lang ([\w-]+)/g, inMenu).split(/(?<=\.) /);
  $("message").textContent = sentences.filter((each, index) => !index || !/ --\w/.test(each)).join(" ");
  $("message").className = kind;
}

function orderSize() {
  connection.send(stage.size.join("x"));
}

async function picture(data) {
  await stage.draw(data);
  picturesOnOrder = Math.max(picturesOnOrder - 1, 0);
  orderPictures();
}

// A hidden tab orders none, so the server encodes none.
function orderPictures() {
  if (document.hidden || !isConfigured) return;
  for (; picturesOnOrder < PICTURES_AHEAD; picturesOnOrder++) connection.send("picture");
}

function play(data) {
  if ($("hear").checked) sound.play(data);
}

function orderSound() {
  connection.send($("hear").checked ? "sound" : "quiet");
  if ($("hear").checked) return;
  sound.hush();
  $("unmute").hidden = true;
}

// Runs for each connection, since the server may have been restarted with other options.
function configure(status) {
  isConfigured = true;
  orderSize();
  orderPictures();
  const chosen = choices();
  $("clear").value = chosen.clear ?? status.clear;
  showClear();
  // With a working speaker of its own, the server would be heard twice.
  $("hear").checked = query.has("sound") || (chosen.hear ?? status.sound_problem !== null);
  orderSound();
  offer($("expressions"), status.expressions, "expression");
  offer($("states"), status.states, "state");
  if (!isKiosk) offerVoices(status.voice, chosen.voice);
}

// What the user has set, which outlasts a reload. A browser may forbid storage.
function choices(changes) {
  try {
    const all = { ...JSON.parse(localStorage.getItem("talkhead")), ...changes };
    if (changes) localStorage.setItem("talkhead", JSON.stringify(all));
    return isKiosk ? {} : all;
  } catch {
    return {};
  }
}

function offer(group, names, path) {
  // New buttons would drop the keyboard's focus.
  if (names.join() === Array.from(group.children, (button) => button.textContent).join()) return;
  const buttons = names.map((name) => {
    const onclick = () => order(path, { name });
    return Object.assign(document.createElement("button"), { type: "button", textContent: name, onclick });
  });
  group.replaceChildren(...buttons);
}

function press(group, name) {
  for (const button of group.children) button.ariaPressed = button.textContent === name;
}

async function offerVoices(own, chosen) {
  const { voices = [], names = {} } = await ask("voices");
  const options = voices.filter((voice) => voice !== own).map((voice) => new Option(names[voice], voice));
  options.sort((one, other) => one.text.localeCompare(other.text));
  $("voice").replaceChildren(new Option(names[own] ?? own, ""), ...options);
  $("voice").value = options.some(({ value }) => value === chosen) ? chosen : "";
}

function nameOf(language) {
  return new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(language);
}

function showState(state) {
  $("state").textContent = $("state").dataset.state = state;
}

function showClear() {
  $("amount").value = $("clear").valueAsNumber.toFixed(1);
}

async function order(path, fields) {
  showMessage(""); // Now, since a warning may come before the answer.
  const { error } = await ask(path, fields);
  if (error) showMessage(error);
}

$("controls").onsubmit = (submit) => {
  submit.preventDefault();
  const voice = $("voice").value || null;
  order("say", { text: $("text").value, voice, clear: $("clear").valueAsNumber, interrupt: true });
};
$("text").onkeydown = (key) => {
  if (key.key !== "Enter" || key.shiftKey || key.isComposing) return;
  key.preventDefault();
  $("controls").requestSubmit();
};
$("stop").onclick = () => order("interrupt", {});
for (const button of $("gestures").children) button.onclick = () => order(button.textContent, {});
$("voice").onchange = () => choices({ voice: $("voice").value });
$("clear").oninput = showClear;
$("clear").onchange = () => {
  choices({ clear: $("clear").valueAsNumber });
  if ($("text").value.trim()) $("controls").requestSubmit();
};
$("hear").onchange = () => {
  choices({ hear: $("hear").checked });
  orderSound();
};
sound.onblocked = (isBlocked) => ($("unmute").hidden = !(isBlocked && $("hear").checked));
for (const touch of ["pointerup", "keydown"]) document.addEventListener(touch, () => sound.wake());
document.onvisibilitychange = orderPictures;
document.documentElement.classList.toggle("kiosk", isKiosk);
