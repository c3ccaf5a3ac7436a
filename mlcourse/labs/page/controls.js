// What a lab adds to its ipywidgets controls: their keys, and the numbers typed beside sliders.

const NOTE_SECONDS = 5;

// Save, Run and the other shortcuts. Any other key belongs to the control that has the focus.
function isForNotebook({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  return ctrlKey || metaKey || altKey || (shiftKey && key === "Enter") || /^F\d+$/.test(key);
}

function keepKeys(root, signal) {
  // Notebook 7 takes its shortcuts on their way down from the document, so decide before that.
  const decide = (event) =>
    root.contains(event.target) &&
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !isForNotebook(event));
  window.addEventListener("keydown", decide, { capture: true, signal });
  root.addEventListener("keydown", (event) => isForNotebook(event) || event.stopPropagation());
}

// With either minus and either decimal mark. 1,000 could be one or a thousand, so it is neither.
function readNumber(text) {
  const plain = text.replace(/\s/g, "").replace(/[−–]/g, "-");
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(plain)) return NaN;
  const number = plain.replace(",", ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(number) ? Number(number) : NaN;
}

// Where on the slider this text belongs, or NaN.
function placeFor(slider, text) {
  const { stops } = slider, number = readNumber(text);
  if (!stops) return slider.placeOf(number);
  if (stops.includes(text)) return stops.indexOf(text);
  const values = stops.map(readNumber);
  const within = Math.min(Math.max(number, Math.min(...values)), Math.max(...values));
  const gaps = values.map((value) => Math.abs(value - within));
  return Number.isNaN(within) ? NaN : gaps.indexOf(Math.min(...gaps));
}

// Moves the slider as near as it goes. Returns what the user should be told, if anything.
function useTyped(slider, typed) {
  const isRange = slider.handles.length > 1;
  const split = (text) => (isRange ? text.split(/(?<=\d)\s*[-–:]\s*/) : [text]);
  const places = split(typed).map((text) => placeFor(slider, text));
  if (places.length !== slider.handles.length || places.some(Number.isNaN)) {
    return `Cannot read “${typed}”`;
  }
  slider.moveTo(places);
  const same = (text, i) => {
    const shown = split(slider.shown)[i];
    return text === shown || readNumber(text) === readNumber(shown);
  };
  return split(typed).every(same) ? "" : `Nearest to ${typed} is`;
}

function takeTyping(slider) {
  const { number } = slider;
  const note = Object.assign(document.createElement("div"), { className: "mlcourse-note", role: "alert" });
  let timer;
  const finish = (typed) => {
    if (typed === slider.shown) return;
    number.textContent = slider.shown;
    note.textContent = useTyped(slider, typed.trim());
    if (!note.textContent) return note.remove();
    const room = `${number.offsetLeft - 4}px`;
    Object.assign(note.style, { right: `calc(100% - ${room})`, maxWidth: room });
    number.after(note);
    clearTimeout(timer);
    timer = setTimeout(() => note.remove(), 1000 * NOTE_SECONDS);
  };
  slider.model.on("change:value change:index", () => note.remove());
  // ipywidgets must see none of these: it reads 0,5 as 0, and −1 as no number.
  number.addEventListener("focusout", (event) => {
    event.stopPropagation();
    finish(number.textContent);
  });
  number.addEventListener("keydown", (event) => {
    if (event.key === "Escape") number.textContent = slider.shown;
    if (event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    finish(number.textContent);
    getSelection().selectAllChildren(number);
  });
}

// The controls stay hidden until this has run. Their views may arrive before it or after.
function takeControls(root, host, signal, onArrival) {
  const taken = new WeakSet();
  const takeNew = () =>
    root.querySelectorAll(SLIDERS).forEach(async (element) => {
      const id = element.className.match(/mlcourse-slider-(\w+)/)?.[1];
      if (!id || taken.has(element)) return;
      taken.add(element);
      const model = await host.getModel(`anywidget:${id}`);
      takeTyping(new Slider(element, model, await model.widget_manager.get_model(id)));
    });
  const observer = new MutationObserver(() => (takeNew(), onArrival()));
  // A view gets its classes only after it has joined the page.
  observer.observe(root, { childList: true, attributeFilter: ["class"], subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
  takeNew();
  onArrival();
  keepKeys(root, signal);
  root.toggleAttribute("data-ready", true);
}

