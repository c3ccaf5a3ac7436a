// Marks over the picture for what can be dragged, clicked or drawn on. They are no part of it.
// A spot is a pair of fractions of the picture, from its bottom left.

const percent = (fraction) => `${100 * fraction}%`;

function put(element, [across, up]) {
  Object.assign(element.style, { left: percent(across), bottom: percent(up) });
}

function middleOf({ at }) {
  return [(at[0] + at.at(-2)) / 2, (at[1] + at.at(-1)) / 2];
}

// The children of `layer`, once there are just so many.
function pooled(layer, count, className) {
  while (layer.children.length > count) layer.lastChild.remove();
  while (layer.children.length < count) add(layer, "div", { className });
  return [...layer.children];
}

class Marks {
  grips = [];
  zones = [];
  #shown;

  constructor(picture) {
    this.picture = picture;
    [this.zoneLayer, this.lineLayer, this.ringLayer] = [0, 1, 2].map(() => add(picture, "div"));
    this.cross = add(picture, "span", { className: "mlcourse-cross" });
    picture.insertAdjacentHTML("beforeend",
      '<svg class="mlcourse-ink" viewBox="0 -1 1 1" preserveAspectRatio="none"><polyline/></svg>');
    this.inkLine = picture.querySelector("polyline");
  }

  show({ grips, zones, size }) {
    const shown = JSON.stringify([grips, zones, size]);
    if (shown === this.#shown) return;
    [this.#shown, this.grips, this.zones] = [shown, grips, zones];
    this.picture.style.setProperty("--unit", `${100 / size[0]}cqw`); // so that marks scale with it
    pooled(this.zoneLayer, zones.length, "mlcourse-zone").forEach((element, i) => {
      const { takes, at: [left, bottom, right, top] } = zones[i];
      put(element, [left, bottom]);
      Object.assign(element.style, { width: percent(right - left), height: percent(top - bottom) });
      element.dataset.takes = takes;
    });
    const lines = grips.filter(({ at }) => at.length > 2);
    pooled(this.lineLayer, lines.length, "mlcourse-line").forEach((element, i) => {
      const { at: [x0, y0, x1, y1], name } = lines[i];
      const across = x1 - x0, up = ((y1 - y0) * size[1]) / size[0];
      put(element, middleOf(lines[i]));
      element.style.width = percent(Math.hypot(across, up));
      element.style.rotate = `${-Math.atan2(up, across)}rad`;
      element.style.cursor = across === 0 ? "ew-resize" : up === 0 ? "ns-resize" : "";
      element.dataset.name = name;
    });
    pooled(this.ringLayer, grips.length, "mlcourse-grip").forEach((element, i) => {
      const { name, removable } = grips[i];
      put(element, middleOf(grips[i]));
      if (element.dataset.name === name) return;
      element.dataset.name = name;
      element.title = `Drag ${name}` + (removable ? ". Double-click to remove it" : "");
    });
  }

  // The grip under this element. Where rings overlap, as under a finger, the nearest.
  gripAt(element, [across, up]) {
    if (!element.matches(".mlcourse-grip")) return this.grips.find((g) => g.name === element.dataset.name);
    const { clientWidth, clientHeight } = this.picture;
    const gap = ([x, y]) => Math.hypot((x - across) * clientWidth, (y - up) * clientHeight);
    return this.grips.reduce((a, b) => (gap(middleOf(b)) < gap(middleOf(a)) ? b : a));
  }

  takes(gesture, spot) {
    const holds = ([left, bottom, right, top]) =>
      left <= spot[0] && spot[0] <= right && bottom <= spot[1] && spot[1] <= top;
    return this.zones.some(({ takes, at }) => takes === gesture && (!spot || holds(at)));
  }

  // A stroke shows at once, however long the picture takes.
  ink(spots) {
    this.inkLine.setAttribute("points", spots.map(([x, y]) => `${x},${-y}`).join(" "));
  }
}

