// The two kinds of screen, as jsPsych plugins: one plays a clip, and one asks for a choice.
"use strict";

const { ParameterType } = jsPsychModule;

/** The design's text of that name, with its {fields} filled in. */
function say(name, fields = {}) {
  return PLAN.text[name].replace(/\{(\w+)\}/g, (whole, field) => fields[field] ?? whole);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function paragraphs(text) {
  const lines = text.trim().split("\n");
  const className = lines.length > 1 ? "reading" : "";
  return element("div", { className }, ...lines.map((line) => element("p", {}, line)));
}

function button(label, action) {
  // The second half of a double click must not answer the next screen.
  const onclick = (event) => event.detail < 2 && action();
  return element("button", { className: "jspsych-btn", onclick }, label);
}

/**
 * Show text and buttons, and give the index of the one chosen, or null once `seconds` have passed.
 * The first `gridded` buttons form a grid.
 */
function choose(display, { text, labels, gridded = 0, confirm = false, seconds = null }) {
  return new Promise((resolve) => {
    let selected = null;
    const confirmation = button(say("confirm"), () => resolve(selected));
    confirmation.disabled = true;
    const select = (index) => {
      selected = index;
      buttons.forEach((each, n) => each.setAttribute("aria-pressed", n === index));
      confirmation.disabled = false;
    };
    const buttons = labels.map((label, n) => button(label, () => (confirm ? select : resolve)(n)));
    const rows = [
      element("div", { className: "buttons grid" }, ...buttons.slice(0, gridded)),
      element("div", { className: "buttons" }, ...buttons.slice(gridded)),
      element("div", { className: "buttons" }, ...(confirm ? [confirmation] : [])),
    ];
    display.replaceChildren(paragraphs(text), ...rows);
    if (seconds) setTimeout(resolve, 1000 * seconds, null);
  });
}

class ChoicePlugin {
  static info = {
    name: "choice",
    version: "1",
    parameters: {
      text: { type: ParameterType.STRING },
      labels: { type: ParameterType.STRING, array: true, default: [say("continue")] },
      gridded: { type: ParameterType.INT, default: 0 },
      confirm: { type: ParameterType.BOOL, default: false },
      seconds: { type: ParameterType.FLOAT, default: null },
    },
    data: { choice: { type: ParameterType.INT }, ms: { type: ParameterType.INT } },
  };

  async trial(display, trial) {
    const start = performance.now();
    const choice = await choose(display, trial);
    return { choice, ms: Math.round(performance.now() - start) };
  }
}

const downloads = new Map();

/** The address of a whole clip, or null. No clip starts before it is all here, so none stalls. */
function download(clip) {
  const path = `clips/${clip}.mp4`;
  if (location.protocol === "file:") return path;
  if (!downloads.has(clip)) {
    const address = fetch(path, { signal: AbortSignal.timeout(60_000) })
      .then(async (reply) => (reply.ok ? URL.createObjectURL(await reply.blob()) : null))
      .catch(() => null);
    downloads.set(clip, address);
  }
  return downloads.get(clip);
}

// One element plays every clip, since some browsers allow sound only to one that a click started.
const video = element("video", {
  playsInline: true,
  disablePictureInPicture: true,
  disableRemotePlayback: true,
});
document.addEventListener("visibilitychange", () => video.pause());

/** Play a clip, and tell whether it was seen to its end. */
async function play(display, clip, onStart) {
  const address = await download(clip);
  downloads.delete(clip);
  if (!address) return false;
  const ended = await new Promise((resolve) => {
    if (document.hidden) return resolve(false);
    video.onpause = video.onerror = () => resolve(video.ended);
    video.src = address;
    display.replaceChildren(video);
    video.play().then(onStart, () => resolve(false));
  });
  URL.revokeObjectURL(address);
  return ended;
}

class ClipPlugin {
  static info = {
    name: "clip",
    version: "1",
    parameters: {
      clip: { type: ParameterType.STRING },
      next: { type: ParameterType.STRING, default: null },
      on_play: { type: ParameterType.FUNCTION, default: () => {} },
    },
    data: {},
  };

  async trial(display, { clip, next, on_play }) {
    for (const each of [clip, next]) if (each) download(each);
    await new Promise((resolve) => setTimeout(resolve, 1000 * PLAN.pauseSeconds));
    while (!(await play(display, clip, on_play))) {
      await choose(display, { text: say("not_played"), labels: [say("try_again")] });
    }
  }
}
