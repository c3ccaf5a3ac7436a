// What a lab sends to the kernel, and how much the network between them can carry.

const NEAR_MS = 15; // a picture that comes as quickly as this needs no draft
const DRAFT_MS = 18; // the time that a draft may take on the wire
const REMEASURE_MS = 60_000;

// One for all the labs of a page, each of which loads this module for itself.
const network = (globalThis[Symbol.for("mlcourse.network")] ??= Object.assign(new EventTarget(), {
  measuredAt: -Infinity,
  budget: null, // the bytes that a draft may have, or null for no drafts
  isFar: false, // requests then overlap, because each takes a long round trip
}));

// How many may be unanswered at once. More moves than this would lag behind the hand.
const movesAhead = () => (network.isFar ? 2 : 1);
const ticksAhead = () => (network.isFar ? 3 : 2); // the kernel draws while the page paints

function setNetwork(budget, isFar) {
  Object.assign(network, { budget, isFar }).dispatchEvent(new Event("change"));
}

class Link {
  #unanswered = new Set();
  #waiting;
  #allowed;

  constructor(model, signal) {
    this.model = model;
    network.addEventListener("change", () => this.#allow(), { signal });
  }

  // Resolves to the milliseconds that the kernel's whole answer took.
  send(message) {
    this.flush();
    const start = performance.now();
    return new Promise((resolve) => {
      const status = ({ content }) => content.execution_state === "idle" && resolve(performance.now() - start);
      this.model.send(message, { iopub: { status } });
    });
  }

  // For a gesture's moves, each of which replaces the one before. They never pile up.
  stream(message) {
    if (message.first) this.#unanswered.clear(); // an answer is lost if the link drops
    if (this.#unanswered.size >= movesAhead()) return void (this.#waiting = message);
    if (!message.first) this.#waiting = null;
    this.#unanswered.add(message);
    this.send(message).then(() => {
      this.#unanswered.delete(message);
      if (this.#waiting) this.stream(this.#waiting);
    });
  }

  flush() {
    if (this.#waiting) this.model.send(this.#waiting);
    this.#waiting = null;
  }

  async rest(frame) {
    this.#unanswered.clear();
    if (frame.draft && (await this.send({ do: "sharpen" })) < NEAR_MS) setNetwork(null, false);
    if (performance.now() > network.measuredAt + REMEASURE_MS) await this.#measure();
    this.#allow();
  }

  // The least of several times counts, because a busy kernel or page only ever adds to them.
  async #measure() {
    network.measuredAt = performance.now();
    let bare = Infinity, loaded = Infinity;
    for (let tries = 0; tries < 4; tries++) {
      loaded = Math.min(loaded, await this.send({ do: "probe", loaded: true }));
      if (loaded < NEAR_MS) return setNetwork(null, false);
      bare = Math.min(bare, await this.send({ do: "probe", loaded: false }));
    }
    const onWire = loaded - bare, { bytes } = this.model.get("frame");
    const budget = onWire > DRAFT_MS / 2 ? Math.round((bytes * DRAFT_MS) / onWire) : null;
    setNetwork(budget, bare > 2 * NEAR_MS);
  }

  #allow() {
    if (this.#allowed !== network.budget) this.model.send({ do: "allow", budget: network.budget });
    this.#allowed = network.budget;
  }
}

// The page asks for each frame of a playing timeline, so frames never pile up, and playing
// ends when this view is gone. Returns a function to call with every frame.
function playOver(model, signal) {
  let timer, asked = 0, askedAt = -Infinity;
  signal.addEventListener("abort", () => clearTimeout(timer));
  return function follow(frame) {
    clearTimeout(timer);
    if (frame.next_in === null) return void (asked = 0);
    const after = Math.max(asked + 1, frame.number);
    if (after >= frame.number + ticksAhead()) return;
    const ask = () => {
      [asked, askedAt] = [after, performance.now()];
      model.send({ do: "tick", after });
      follow(frame);
    };
    timer = setTimeout(ask, askedAt + 1000 * frame.next_in - performance.now());
  };
}

