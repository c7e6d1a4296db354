// Requests to the server, and the one socket that brings all else (see viewers.py).

const RETRY_MS = 1000;
const SILENCE_MS = 4000; // The server sends something every second.
export const NO_ANSWER = "The talkhead server does not answer.";

function address(path) {
  const url = new URL(path, location.href);
  const token = new URLSearchParams(location.search).get("token");
  if (token !== null) url.searchParams.set("token", token);
  return url;
}

// Gives the reply, which holds `error` if the request failed. With `fields`, it is a POST.
export async function ask(path, fields, signal) {
  const headers = { "Content-Type": "application/json" };
  const post = fields && { method: "POST", headers, body: JSON.stringify(fields) };
  try {
    return await (await fetch(address(path), { ...post, signal })).json();
  } catch {
    return { error: NO_ANSWER };
  }
}

// Keeps the socket open, and calls `handlers`: open, news, picture, sound and lost.
export class Connection {
  #handlers;
  #socket = null;
  #watchdog = null;

  constructor(handlers) {
    this.#handlers = handlers;
    this.#open();
  }

  send(order) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(order);
  }

  async #open() {
    // A socket that is refused gives no reason, and a plain request does.
    const { error } = await ask("status", undefined, AbortSignal.timeout(SILENCE_MS));
    if (error) return this.#lose(error);
    let problem = "The talkhead server takes no more pages. Close one.";
    const socket = (this.#socket = new WebSocket(address("watch").href.replace(/^http/, "ws")));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      problem = NO_ANSWER;
      this.#handlers.open();
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = () => this.#lose(problem);
    this.#expectMore();
  }

  #receive(data) {
    this.#expectMore();
    if (typeof data === "string") return this.#handlers.news(JSON.parse(data));
    const kind = String.fromCharCode(new Uint8Array(data)[0]);
    this.#handlers[kind === "P" ? "picture" : "sound"](data.slice(1));
  }

  // A paused server or a cut cable closes nothing.
  #expectMore() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#lose(NO_ANSWER), SILENCE_MS);
  }

  #lose(problem) {
    clearTimeout(this.#watchdog);
    if (this.#socket !== null) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#handlers.lost(problem);
    setTimeout(() => this.#open(), RETRY_MS);
  }
}
