"""A scripted viewer, who knows the key and clicks through the real page."""

# Notes which clip each play is of, and hurries it. The page itself has no hook for tests.
SPY = """
const clipOf = new Map();
const fetchAsUsual = fetch;
window.fetch = async (path, options) => {
  const reply = await fetchAsUsual(path, options);
  const blob = reply.blob.bind(reply);
  reply.blob = async () => Object.assign(await blob(), { path });
  return reply;
};
const addressOf = URL.createObjectURL;
URL.createObjectURL = (blob) => {
  const address = addressOf(blob);
  clipOf.set(address, blob.path);
  return address;
};
const playAsUsual = HTMLMediaElement.prototype.play;
window.played = [];
HTMLMediaElement.prototype.play = function () {
  played.push((clipOf.get(this.src) ?? this.src).match(/(\\w+)\\.mp4$/)[1]);
  this.playbackRate = window.speed ?? 16;
  return playAsUsual.call(this);
};
"""
# Gives the next screen with buttons that has not been given before.
NEW_SCREEN = """() => {
  const first = document.querySelector(".jspsych-content button");
  if (document.body?.innerText.includes("have been sent")) return {text: "sent"};
  if (!first || first.seen) return false;
  first.seen = true;
  return {text: document.querySelector(".jspsych-content p").textContent, clip: played.at(-1)};
}"""


class Viewer:
    """`respond` takes what the key says of a clip, and gives the labels to click for it."""

    def __init__(self, page, key, respond=lambda stimulus: [stimulus.word]):
        self.page, self.key, self.respond = page, key, respond
        self.screens, self.answered, self.rating = [], [], "3"

    def look(self):
        screen = self.page.wait_for_function(NEW_SCREEN, polling=10).json_value()
        self.screens.append(screen["text"])
        self.clip = screen.get("clip")
        return screen["text"]

    def click(self, label):
        self.page.get_by_role("button", name=label, exact=True).click(force=True)

    def act(self):
        text = self.screens[-1]
        if text.startswith("How many beeps"):
            self.click(str(self.page.evaluate("PLAN.soundCheck")[self.clip]))
        elif text.startswith("Which word"):
            self.answer()
        else:
            self.click(self.rating if text.startswith("How sure") else "Continue")

    def answer(self):
        word = next(iter(self.key.design.words))
        if self.clip in self.key.clips:
            self.answered.append(self.clip)
            word, self.rating = (*self.respond(self.key.clips[self.clip]), "3")[:2]
        if word:
            self.click(word)
            if self.key.design.answers.confirm:
                self.click("Confirm")

    def go_on(self, until=("Thank you", "sent", "Your answers could not"), after=0):
        """Act on each screen, up to one that starts so, once `after` trials are answered."""
        while not (self.look().startswith(until) and len(self.answered) >= after):
            self.act()
        return self

    def save(self, folder):
        with self.page.expect_download() as download:
            self.click("Save my answers")
        path = folder / download.value.suggested_filename
        download.value.save_as(path)
        return path
