// Tells the kernel how much room the picture has, whether the page is dark, and whether
// a run is playing quickly.

const RESIZE_MS = 80;

const isHurried = ({ next_in }) => next_in > 0 && next_in < 1 / 25;

function roomOf(root, stage, frame) {
  const [brightness] = getComputedStyle(root).color.match(/[\d.]+/);
  return {
    width: stage.clientWidth,
    height: getComputedStyle(stage).flexGrow > 0 ? stage.clientHeight : null,
    density: devicePixelRatio,
    dark: brightness > 128, // light text
    hurried: isHurried(frame),
  };
}

function reportRoom(root, stage, model, signal) {
  let told = model.get("frame").room, timer;
  const report = () => {
    const room = roomOf(root, stage, model.get("frame"));
    if (!room.width || Object.keys(room).every((key) => room[key] === told[key])) return;
    model.send({ do: "fit", ...(told = room) });
  };
  const reportSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(report, RESIZE_MS);
  };
  const sizes = new ResizeObserver(reportSoon), themes = new MutationObserver(reportSoon);
  sizes.observe(stage);
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  // A theme's styles arrive after its name.
  document.addEventListener("load", (e) => e.target.rel && reportSoon(), { capture: true, signal });
  model.on("change:frame", () => isHurried(model.get("frame")) === told.hurried || report());
  // A second view of this lab may have asked for another size since.
  for (const type of ["pointerenter", "focusin"]) {
    root.addEventListener(type, () => ((told = model.get("frame").room), report()));
  }
  signal.addEventListener("abort", () => [sizes, themes].forEach((one) => one.disconnect()));
  report();
}

