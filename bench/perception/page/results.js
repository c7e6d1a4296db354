// A viewer's answers: keeping them through a reload, and handing them over.
"use strict";

class Results {
  constructor(viewer) {
    this.storageKey = `${PLAN.study}/${viewer}`;
    const stored = localStorage.getItem(this.storageKey);
    const random = crypto.getRandomValues(new Uint32Array(2));
    this.state = JSON.parse(stored) ?? {
      practised: false,
      soundChecked: false,
      plays: 0, // Of the clip that is still to be answered.
      record: {
        study: PLAN.study,
        run: `r${random.join("-")}`,
        viewer,
        started: new Date().toISOString(),
        failed_sound_checks: 0,
        trials: [],
      },
    };
    this.record = this.state.record;
    // A change, even on a mere visit, tells any other tab with this viewer to stop.
    this.update({ opened: Date.now() });
  }

  update(changes = {}) {
    Object.assign(this.state, changes);
    if (!this.superseded) localStorage.setItem(this.storageKey, JSON.stringify(this.state));
  }

  /** Once another tab has this viewer's answers, this one must not write over them. */
  whenSuperseded(callback) {
    addEventListener("storage", ({ key }) => {
      if (key !== this.storageKey) return;
      this.superseded = true;
      callback();
    });
  }

  /** One line, so that many results can share a file. */
  get text() {
    return `${JSON.stringify(this.record)}\n`;
  }

  /** Give JATOS what there is so far, which replaces what it had. */
  sendToJatos() {
    return jatos.submitResultData(this.text);
  }

  /** Send the whole to where the researcher arranged, and tell whether it arrived. */
  async send() {
    try {
      if (window.jatos) return await this.sendToJatos().then(() => true);
      const signal = AbortSignal.timeout(30_000);
      const reply = await fetch(PLAN.postTo, { method: "POST", body: this.text, signal });
      return reply.ok;
    } catch {
      return false;
    }
  }

  /** Download the answers as a file, and give its name. */
  save() {
    const href = URL.createObjectURL(new Blob([this.text], { type: "application/json" }));
    const download = `answers-${this.record.viewer}.json`;
    element("a", { href, download }).click();
    return download;
  }

  /** The last screens. */
  async handOver(display) {
    while (window.jatos || PLAN.postTo) {
      display.replaceChildren(paragraphs(say("sending")));
      if (await this.send()) {
        display.replaceChildren(paragraphs(say("sent")));
        return window.jatos?.endStudy();
      }
      let text = say("not_sent");
      while (await choose(display, { text, labels: [say("try_again"), say("save")] })) {
        text = say("saved", { file: this.save() });
      }
    }
    let screen = { text: say("finished"), labels: [say("save")] };
    while ((await choose(display, screen)) === 0) {
      const text = say("saved", { file: this.save() });
      screen = { text, labels: [say("save"), say("next_viewer")] };
    }
    location.search = "";
  }
}
