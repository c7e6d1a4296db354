// The study from start to end. PLAN names the clips, and does not say what they are.
"use strict";

const RATINGS = ["1", "2", "3", "4", "5"];
const BEEP_CHOICES = ["0", "1", "2", "3", "4", "5", "6"];
const RIGHT_COUNTS_NEEDED = 2;

const message = (name, fields) => ({ type: ChoicePlugin, text: say(name, fields) });
const when = (test, ...timeline) => ({ timeline, conditional_function: test });
const lastChoice = (data) => data.values().at(-1).choice;

/** The blocks of clips, in an order fixed by the design's seed and the viewer's code. */
function drawBlocks(viewer) {
  const { setSeed, shuffle } = jsPsych.randomization;
  setSeed(viewer);
  const clips = PLAN.parts.flatMap((pools) => shuffle(pools).flatMap(shuffle));
  const blocks = [];
  while (clips.length) blocks.push(clips.splice(0, PLAN.blockSize));
  return blocks;
}

/** The viewer sets the volume, then counts beeps until they are right twice running. */
function soundCheck(results) {
  const [noise, ...beeps] = Object.keys(PLAN.soundCheck);
  let clip, right = 0;
  const setVolume = {
    timeline: [
      { type: ClipPlugin, clip: noise },
      { ...message("volume_again"), labels: [say("play_again"), say("continue")] },
    ],
    loop_function: (data) => lastChoice(data) === 0,
  };
  const count = {
    timeline: [
      { type: ClipPlugin, clip: () => (clip = jsPsych.randomization.shuffle(beeps)[0]) },
      { ...message("how_many"), labels: BEEP_CHOICES },
    ],
    loop_function(data) {
      right = lastChoice(data) === PLAN.soundCheck[clip] ? right + 1 : 0;
      if (!right) results.record.failed_sound_checks++;
      results.update({ soundChecked: right === RIGHT_COUNTS_NEEDED });
      return right > 0 && !results.state.soundChecked;
    },
  };
  const attempt = {
    timeline: [setVolume, message("beeps"), count, when(() => !right, message("check_failed"))],
    loop_function: () => !right,
  };
  return when(() => !results.state.soundChecked, message("volume"), attempt);
}

/**
 * One trial, whose answer is to be `answers[index]`. `onChange` hears of each part of it, and the
 * parts that were given before a reload are skipped.
 */
function trial(clip, next, answers, index, { onPlay = () => {}, onChange = () => {} } = {}) {
  const { none, confirm, seconds, confidence } = PLAN.answers;
  const values = [...PLAN.words, PLAN.noneOfThese];
  const question = {
    ...message("question"),
    labels: none ? [...PLAN.words, say("none")] : PLAN.words,
    gridded: PLAN.words.length,
    confirm,
    seconds,
    on_finish({ choice, ms }) {
      answers[index] = { clip, answer: values[choice] ?? null, ms };
      onChange(answers[index]);
    },
  };
  const rating = {
    ...message("confidence"),
    labels: RATINGS,
    on_finish({ choice }) {
      answers[index].confidence = choice + 1;
      onChange(answers[index]);
    },
  };
  const missed = () => answers[index].answer === null;
  const playing = { type: ClipPlugin, clip, next, on_play: onPlay };
  return [
    when(() => !answers[index], playing, question, when(missed, message("too_slow"))),
    when(() => confidence && !missed() && !answers[index].confidence, rating),
  ];
}

function practice(results) {
  const answers = [];
  const trials = PLAN.practice.flatMap((clip, n) => trial(clip, PLAN.practice[n + 1], answers, n));
  return when(
    () => !results.state.practised,
    message("instructions"),
    when(() => trials.length > 0, message("practice", { count: PLAN.practice.length }), ...trials),
    { ...message("start"), on_finish: () => results.update({ practised: true }) },
  );
}

function test(blocks, results) {
  const clips = blocks.flat();
  const { trials } = results.record;
  const showProgress = () => (jsPsych.progressBar.progress = trials.length / clips.length);
  const events = {
    onPlay: () => results.update({ plays: results.state.plays + 1 }),
    onChange(answer) {
      answer.plays ??= results.state.plays;
      results.update({ plays: 0 });
      showProgress();
    },
  };
  const rest = (done) => ({
    ...message("break", { block: done / PLAN.blockSize, blocks: blocks.length }),
    on_start: () => window.jatos && results.sendToJatos(),
  });
  const timeline = clips.flatMap((clip, n) => [
    when(() => n > 0 && n % PLAN.blockSize === 0 && n === trials.length, rest(n)),
    ...trial(clip, clips[n + 1], trials, n, events),
  ]);
  return { timeline, showProgress };
}

async function runStudy(viewer) {
  const results = new Results(viewer);
  results.whenSuperseded(() => showOnly(paragraphs(say("other_tab"))));
  window.jsPsych = initJsPsych({
    show_progress_bar: true,
    auto_update_progress_bar: false,
    message_progress_bar: "",
  });
  const blocks = drawBlocks(viewer);
  const done = results.record.trials.length;
  const counts = { done, trials: blocks.flat().length, blocks: blocks.length };
  const { timeline, showProgress } = test(blocks, results);
  await jsPsych.run([
    { ...message(done ? "welcome_back" : "welcome", counts), on_start: showProgress },
    ...(PLAN.soundCheck ? [soundCheck(results)] : []),
    practice(results),
    ...timeline,
  ]);
  await results.handOver(jsPsych.getDisplayElement());
}

/** Replace the whole page with one screen. */
function showOnly(...children) {
  document.body.className = "jspsych-display-element";
  document.body.replaceChildren(element("div", { className: "jspsych-content" }, ...children));
}

/** The form puts the code into the page's address, where it lasts through a reload. */
function askForCode() {
  const input = element("input", {
    type: "text",
    name: "viewer",
    required: true,
    pattern: PLAN.viewerCode,
    title: say("code_hint"),
    ariaLabel: say("code"),
    autocomplete: "off",
  });
  input.onchange = () => (input.value = input.value.trim());
  const submit = element("button", { className: "jspsych-btn" }, say("continue"));
  showOnly(paragraphs(say("code")), element("form", { className: "buttons" }, input, submit));
  input.focus();
}

function begin(viewer) {
  if (!new RegExp(`^${PLAN.viewerCode}$`).test(viewer ?? "")) return askForCode();
  runStudy(viewer.toLowerCase()).catch((error) => showOnly(paragraphs(say("failed", { error }))));
}

addEventListener("DOMContentLoaded", () => {
  document.title = say("title");
  document.documentElement.lang = say("language");
  document.body.style.setProperty("--picture-height", `${PLAN.pictureCm}cm`);
  document.body.style.setProperty("--columns", PLAN.answers.columns);
  if (window.jatos) jatos.onLoad(() => begin(`jatos-${jatos.studyResultId}`));
  else begin(new URLSearchParams(location.search).get("viewer"));
});
