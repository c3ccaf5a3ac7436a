// Shows the frames that Python draws.

const REST_MS = 250; // with no new frame for this long, the lab is at rest

function addTools(parent, el, model, name) {
  const tools = add(parent, "div", { className: "mlcourse-tools" });
  const tool = (textContent, title) => add(tools, "button", { textContent, title });
  const full = tool("Full screen", "Fill the screen with this lab. Esc comes back");
  const save = tool("Save PNG", "Download this picture, with its settings in a caption");
  full.hidden = !document.fullscreenEnabled;
  full.onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : el.parentElement.requestFullscreen();
  whenOnPage(el, () => el.parentElement.addEventListener("fullscreenchange", () =>
    write(full, document.fullscreenElement ? "Back to page" : "Full screen")));
  let isSaving; // in this view
  save.onclick = () => {
    isSaving = true;
    model.send({ do: "save" });
  };
  model.on("msg:custom", ({ saved }, [png]) => {
    if (saved && isSaving) download(`${name}.png`, png);
    if (saved) isSaving = false;
  });
  return save;
}

// The text has a fixed height, so that the page stands still in a drag. At rest it may grow.
function makeRoomFor(text) {
  let width;
  const grow = () => {
    if (text.scrollHeight > text.clientHeight + 1) text.style.minHeight = `${text.scrollHeight}px`;
  };
  new ResizeObserver(() => {
    if (width === (width = text.clientWidth)) return;
    requestAnimationFrame(() => ((text.style.minHeight = ""), grow()));
  }).observe(text);
  return grow;
}

function lightPreset(root, number) {
  root.querySelectorAll(".mlcourse-presets > button:not(:last-child)").forEach((button, i) => {
    if (button.ariaPressed !== `${i === number}`) button.ariaPressed = i === number;
  });
}

function render({ model, el, host, signal }) {
  const { name, alt, lines } = model.get("setup");
  el.classList.add("mlcourse-screen");
  const stage = add(el, "div", { className: "mlcourse-stage" });
  const picture = add(stage, "div", { className: "mlcourse-picture" });
  const image = add(picture, "img", { alt, draggable: false });
  const below = add(el, "div", { className: "mlcourse-below" });
  const text = add(below, "div", { className: "mlcourse-text", role: "status" });
  const message = add(text, "div", { className: "mlcourse-message" });
  const readout = add(text, "div", { className: "mlcourse-readout" });
  const save = addTools(below, el, model, name);
  const details = add(el, "details");
  add(details, "summary", { textContent: "Traceback" });
  const traceback = add(details, "pre");
  text.style.setProperty("--lines", lines);

  const link = new Link(model, signal), growText = makeRoomFor(text);
  const followers = [playOver(model, signal), takeHand(picture, link)];
  let timer;
  function rest() {
    const frame = model.get("frame"), root = el.parentElement;
    if (!root?.matches(".mlcourse-lab")) return;
    link.rest(frame);
    if (frame.next_in === null && !root.matches(":active")) growText();
  }
  function show() {
    const frame = model.get("frame");
    image.src = frame.image;
    picture.style.aspectRatio = frame.size.join(" / ");
    followers.forEach((follow) => follow(frame));
    write(message, frame.message);
    write(readout, frame.readout);
    write(traceback, frame.traceback);
    details.toggleAttribute("hidden", !frame.traceback);
    save.toggleAttribute("disabled", frame.stale);
    picture.classList.toggle("mlcourse-stale", frame.stale);
    picture.toggleAttribute("data-draft", frame.draft);
    text.ariaLive = frame.next_in === null ? "polite" : "off";
    if (el.parentElement) lightPreset(el.parentElement, frame.preset);
    restSoon();
  }
  function restSoon() {
    clearTimeout(timer);
    timer = setTimeout(rest, REST_MS);
  }

  model.on("change:frame", show);
  show();
  whenOnPage(el, () => {
    const root = el.parentElement;
    takeControls(root, host, signal, () => lightPreset(root, model.get("frame").preset));
    reportRoom(root, stage, model, signal);
    root.addEventListener("pointerup", restSoon);
    restSoon();
  });
  return () => clearTimeout(timer);
}

export default { render };
