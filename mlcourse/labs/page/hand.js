// Gestures on the picture, by mouse, finger or keyboard. hand.py answers them.

const TAP_PIXELS = 4; // a press that moves less than this is a click
const DOUBLE_TAP_MS = 450;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_PIXELS = 9;

const rounded = (spot) => spot.map((fraction) => Math.round(1e4 * fraction) / 1e4);

// Each of these starts a gesture, and returns the function that moves it on.
function dragging(link, { name }) {
  let first = true;
  return (at) => {
    link.stream({ do: "drag", name, at, first });
    first = false;
  };
}

function drawing(link, marks, start) {
  const spots = [rounded(start)];
  link.stream({ do: "stroke", spots: [...spots], first: true });
  return (at) => {
    spots.push(rounded(at));
    marks.ink(spots);
    link.stream({ do: "stroke", spots: [...spots] });
  };
}

function takePointer(picture, marks, link) {
  let press, lastTap, isPointing;
  const spotOf = ({ clientX, clientY }) => {
    const box = picture.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
  };
  const pointAt = (at) => {
    const isInside = at && marks.takes("point", at);
    if (isInside || isPointing) link.stream({ do: "point", at });
    isPointing = isInside;
  };
  const tap = ({ grip, at }, { timeStamp }) => {
    const isSecond = grip && lastTap?.name === grip.name && timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS;
    lastTap = isSecond ? null : { name: grip?.name, timeStamp };
    if (grip?.removable) return isSecond && link.send({ do: "remove", name: grip.name });
    if (grip?.at.length !== 2 && marks.takes("click", at)) link.send({ do: "click", at });
  };
  const gone = ({ clientX, clientY }) => Math.hypot(clientX - press.event.clientX, clientY - press.event.clientY);
  const end = () => {
    link.flush();
    marks.ink([]);
    picture.classList.remove("mlcourse-held");
    press = null;
  };
  picture.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const at = spotOf(event), grip = marks.gripAt(event.target, at);
    // A point is not pulled to the pointer: it keeps its distance.
    const offset = grip?.at.length === 2 ? grip.at.map((v, i) => v - at[i]) : [0, 0];
    press = { at, grip, offset, event };
    if (!grip && marks.takes("stroke", at)) press.move = drawing(link, marks, at);
    if (grip || press.move) picture.setPointerCapture(event.pointerId);
    if (grip) picture.classList.add("mlcourse-held");
  };
  picture.onpointermove = (event) => {
    if (!event.isPrimary) return;
    const at = spotOf(event);
    if (!press?.grip && !press?.move) return pointAt(at);
    if (gone(event) >= TAP_PIXELS) press.move ??= dragging(link, press.grip);
    press.move?.(at.map((v, i) => v + press.offset[i]));
  };
  picture.onpointerup = (event) => {
    if (!press || !event.isPrimary) return;
    if (!press.move && gone(event) < 3 * TAP_PIXELS) {
      tap(press, event);
      pointAt(press.at); // a finger points by tapping
    }
    end();
  };
  picture.onpointercancel = end; // the finger is scrolling the page
  picture.onpointerleave = ({ pointerType }) => {
    if (pointerType !== "touch") pointAt(null);
    end();
  };
}

// The arrow keys move a cross, which does what the pointer would.
function takeKeys(picture, marks, link) {
  const help = add(picture, "div", { className: "mlcourse-keys", ariaLive: "polite" });
  let at, held, move;
  const explain = () => {
    const keys = held ? [`Arrows move ${held.name}`, held.removable && "Delete removes it", "Esc lets go"]
      : move ? ["Arrows draw", "Enter lifts the pen"]
      : ["Arrows move the cross", marks.takes("stroke") ? "Enter starts a stroke" : marks.takes("click") && "Enter clicks"];
    if (marks.grips.length) keys.push("Space takes the next ring");
    write(help, keys.filter(Boolean).join(" · "));
    marks.cross.classList.toggle("mlcourse-held", Boolean(move));
    put(marks.cross, at);
  };
  const letGo = () => {
    link.flush();
    held = move = null;
  };
  const actions = {
    " "({ shiftKey }) {
      const { grips } = marks, now = grips.findIndex(({ name }) => name === held?.name);
      letGo();
      held = shiftKey ? grips.at(Math.max(now, 0) - 1) : grips[(now + 1) % grips.length];
      if (held) [at, move] = [middleOf(held), dragging(link, held)];
    },
    Enter() {
      if (move) letGo();
      else if (marks.takes("stroke", at)) move = drawing(link, marks, at);
      else link.send({ do: "click", at });
    },
    Delete() {
      if (held?.removable) link.send({ do: "remove", name: held.name });
      letGo();
    },
    Escape: letGo,
  };
  actions.Backspace = actions.Delete;
  const step = ({ key, shiftKey }) => {
    const size = [picture.clientWidth, picture.clientHeight], pixels = KEY_PIXELS * (shiftKey ? 5 : 1);
    at = at.map((v, i) => Math.min(1, Math.max(0, v + (ARROWS[key][i] * pixels) / size[i])));
    if (move) move(at);
    else if (marks.takes("point")) link.stream({ do: "point", at });
  };
  picture.onfocus = () => {
    at ??= middleOf(marks.zones[0] ?? marks.grips[0]);
    explain();
  };
  picture.onblur = () => {
    letGo();
    marks.ink([]);
  };
  picture.onkeydown = (event) => {
    const action = event.key in ARROWS ? step : actions[event.key];
    if (!action || isForNotebook(event)) return;
    event.preventDefault();
    action(event);
    if (!move) marks.ink([]);
    explain();
  };
}

// Returns a function to call with every frame.
function takeHand(picture, link) {
  let marks;
  return (frame) => {
    if (!marks && frame.grips.length + frame.zones.length) {
      marks = new Marks(picture);
      Object.assign(picture, { tabIndex: 0, role: "application", ariaLabel: "Picture, worked by keys" });
      takePointer(picture, marks, link);
      takeKeys(picture, marks, link);
    }
    marks?.show(frame);
  };
}

