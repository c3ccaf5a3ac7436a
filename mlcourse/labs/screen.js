// Shows the frames that Python draws, and sends back clicks. All text is set as plain text.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Changing a text node is cheaper than replacing it, which restyles much of the notebook.
function write(element, text) {
  if (!element.firstChild || !text) element.textContent = text;
  else if (element.firstChild.data !== text) element.firstChild.data = text;
}

function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "image/png" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

// A click, or Enter at a cross that the arrow keys move, as fractions of the picture.
function takeClicks(picture, send) {
  const cross = add(picture, "span", { className: "mlcourse-cross", textContent: "+" });
  let at = [0.25, 0.5];
  const moveCross = (dx, dy) => {
    at = [at[0] + dx / 100, at[1] + dy / 40].map((v) => Math.min(1, Math.max(0, v)));
    Object.assign(cross.style, { left: `${100 * at[0]}%`, bottom: `${100 * at[1]}%` });
  };
  moveCross(0, 0);
  Object.assign(picture, { tabIndex: 0, role: "application" });
  picture.ariaLabel = "Picture. Arrow keys move the cross, and Enter clicks there.";
  picture.onclick = ({ clientX, clientY }) => {
    const box = picture.getBoundingClientRect();
    send([(clientX - box.left) / box.width, (box.bottom - clientY) / box.height]);
  };
  picture.onkeydown = (event) => {
    if (isForNotebook(event)) return;
    if (event.key in ARROWS) moveCross(...ARROWS[event.key]);
    else if (event.key === "Enter") send(at);
    else return;
    event.preventDefault();
  };
}

function render({ model, el, host, signal }) {
  const { name, alt, width, height, lines, clickable } = model.get("setup");
  const picture = add(el, "div", { className: "mlcourse-picture" });
  const image = add(picture, "img", { alt, width, height, draggable: false });
  const below = add(el, "div", { className: "mlcourse-below" });
  const text = add(below, "div", { className: "mlcourse-text", role: "status" });
  const message = add(text, "div", { className: "mlcourse-message" });
  const readout = add(text, "div", { className: "mlcourse-readout" });
  const save = add(below, "button", { className: "jupyter-button", textContent: "Save PNG" });
  const details = add(el, "details");
  add(details, "summary", { textContent: "Traceback" });
  const traceback = add(details, "pre");
  picture.style.aspectRatio = `${width} / ${height}`;
  text.style.setProperty("--lines", lines);

  let timer, saving, askedAt = -Infinity;
  function show() {
    const frame = model.get("frame");
    // The browser asks for each frame of a playing timeline, so frames never pile up, and
    // playing ends when this view is gone.
    clearTimeout(timer);
    if (frame.next_in !== null) {
      const ask = () => {
        askedAt = performance.now();
        model.send({ tick: frame.number });
      };
      timer = setTimeout(ask, askedAt + 1000 * frame.next_in - performance.now());
    }
    image.src = frame.image;
    write(message, frame.message);
    write(readout, frame.readout);
    write(traceback, frame.traceback);
    details.toggleAttribute("hidden", !frame.traceback);
    save.toggleAttribute("disabled", frame.stale);
    picture.classList.toggle("mlcourse-stale", frame.stale);
    text.ariaLive = frame.next_in === null ? "polite" : "off";
  }

  if (clickable) takeClicks(picture, (click) => model.send({ click }));
  save.onclick = () => {
    saving = true;
    model.send({ save: true });
  };
  model.on("msg:custom", (_, [png]) => {
    if (saving) download(`${name}.png`, png);
    saving = false;
  });
  model.on("change:frame", show);
  show();
  whenOnPage(el, () => takeControls(el.parentElement, host, signal));
  return () => clearTimeout(timer);
}

export default { render };
