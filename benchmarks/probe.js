// Runs in the page. Times from an input event to the frame that paints its result.
{
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  const paint = () => new Promise(requestAnimationFrame);

  const pointer = (target, type, clientX, clientY) => target.dispatchEvent(
    new PointerEvent(type, { bubbles: true, isPrimary: true, pointerId: 1, clientX, clientY }));

  // Calls `seen` for each new picture in root or, if it has no picture, each new label.
  function watch(root, seen) {
    const label = root.querySelector(".floor-label");
    const observer = new MutationObserver(async (changes) => {
      const image = root.querySelector("img");
      const isNew = (c) => c.target === image || [...c.addedNodes].some((n) => n.contains(image));
      if (label || (image && changes.some(isNew))) {
        do await paint();
        while (!label && !image.complete);
        seen();
      }
    });
    observer.observe(label ?? root, { subtree: true, childList: true, attributeFilter: ["src"] });
    return observer;
  }

  // Returns a function that changes this control, to a new value each time if it has one.
  function mover(root, control) {
    const handle = control.querySelector(".noUi-handle");
    const menu = control.querySelector("select");
    let up = true, turn = 0;
    if (handle) {
      return () => {
        const place = parseFloat(handle.parentElement.style.transform.slice(10));
        up = place >= -0.01 ? false : place <= -99.99 ? true : up;
        handle.dispatchEvent(new KeyboardEvent("keydown", { key: up ? "ArrowRight" : "ArrowLeft" }));
      };
    }
    if (menu) {
      return () => {
        menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
        menu.dispatchEvent(new Event("change", { bubbles: true }));
      };
    }
    if (control.matches(".mlcourse-touch")) {
      return (across) => {
        const picture = root.querySelector(".mlcourse-picture"), box = picture.getBoundingClientRect();
        const at = [box.left + across * box.width, box.top + (0.3 + 0.04 * turn++) * box.height];
        for (const type of ["pointerdown", "pointerup"]) pointer(picture, type, ...at);
      };
    }
    return () => (control.querySelector("input") ?? control).click();
  }

  // The first `skip` moves are not timed. They go past the values that a lab may have cached.
  window.latencies = async (root, control, count, skip = 0) => {
    const move = mover(root, control), times = [], places = [0.25, 0.55, 0.8];
    for (let i = 0; i < skip && control.querySelector(".noUi-handle"); i++) move();
    if (skip) await sleep(200);
    while (times.length < count && places.length) {
      await sleep(60 + 17 * Math.random()); // at a random phase of the screen's refresh
      let observer;
      const shown = new Promise((done) => (observer = watch(root, () => done(performance.now()))));
      const start = performance.now();
      move(places[0]);
      const end = await Promise.race([shown, sleep(1500)]);
      observer.disconnect();
      end ? times.push(end - start) : places.shift(); // a click may have missed its panel
    }
    return times;
  };

  window.frameRate = async (root, seconds, eachFrame = () => {}) => {
    const shown = new Set(); // two pictures in one refresh of the screen count as one
    let wasDraft;
    const observer = watch(root, () => {
      const isDraft = root.querySelector("[data-draft]");
      if (isDraft || !wasDraft) shown.add(document.timeline.currentTime); // sharpening is no new frame
      wasDraft = isDraft;
    });
    const start = performance.now();
    for (let i = 0; performance.now() < start + 1000 * seconds; i++) {
      eachFrame(i);
      await paint();
    }
    observer.disconnect();
    const times = [...shown]; // a short run may end early, so time only its frames
    return (1000 * (times.length - 1)) / (times.at(-1) - times[0]);
  };

  // Takes hold of a slider. Returns a function that sends a mouse event at a share of its track.
  function grab(control) {
    const handle = control.querySelector(".noUi-handle"), box = handle.getBoundingClientRect();
    const track = control.querySelector(".noUi-base").getBoundingClientRect();
    const mouse = (type, share) => handle.dispatchEvent(
      new MouseEvent(type, { bubbles: true, buttons: 1, clientX: track.x + share * track.width, clientY: track.y }));
    mouse("mousedown", (box.x + box.width / 2 - track.x) / track.width);
    return mouse;
  }

  // From end to end in five steps, so that even a short slider has a new value at each refresh.
  const toAndFro = (i) => Math.abs((i % 10) - 5) / 5;

  window.dragRate = async (root, control, seconds) => {
    const mouse = grab(control);
    const rate = await frameRate(root, seconds, (i) => mouse("mousemove", toAndFro(i)));
    mouse("mouseup", 0);
    await sleep(600);
    return rate;
  };

  // From letting go in full motion: the time to the last new picture, and to a sharp one.
  window.letGo = async (root, control) => {
    const mouse = grab(control), ms = {};
    await frameRate(root, 0.7, (i) => mouse("mousemove", toAndFro(i)));
    mouse("mousemove", 0.3);
    mouse("mouseup", 0.3);
    const start = performance.now();
    const observer = watch(root, () => {
      const isDraft = root.querySelector("[data-draft]");
      if (isDraft || !ms.last) ms.last = performance.now() - start;
      if (!isDraft) ms.sharp ??= performance.now() - start;
    });
    await sleep(1200);
    observer.disconnect();
    return ms;
  };

  // The first thing that can be dragged in the picture, round in a circle.
  window.gripRate = async (root, seconds) => {
    button(root, "Reset").click();
    await sleep(800);
    const grip = root.querySelector(".mlcourse-grip");
    if (!grip) return null;
    const { x, y, width } = grip.getBoundingClientRect(), [left, top] = [x + width / 2, y + width / 2];
    pointer(grip, "pointerdown", left, top);
    const rate = await frameRate(root, seconds, (i) =>
      pointer(grip, "pointermove", left + 30 * Math.cos(i / 5), top + 30 * Math.sin(i / 5)));
    pointer(grip, "pointerup", left, top);
    button(root, "Reset").click();
    await sleep(800);
    return rate;
  };

  async function until(find) {
    for (const start = Date.now(); Date.now() < start + 90_000; await sleep(50)) {
      if (find()) return;
    }
    throw new Error(`Never true: ${find}`);
  }

  const session = () => window.jupyterapp?.shell.currentWidget?.sessionContext;
  const button = (root, name) => [...root.querySelectorAll("button")].find((b) => b.innerText.trim() === name);
  window.shutDown = () => session().shutdown();

  // Runs the notebook, and returns the numbers of the cells that show a widget.
  window.runAll = async () => {
    await until(() => session()?.session?.kernel?.status === "idle");
    await jupyterapp.commands.execute("notebook:run-all-cells");
    const isWidget = (output) => output.data?.["application/vnd.jupyter.widget-view+json"];
    return jupyterapp.shell.currentWidget.content.widgets.flatMap((cell, i) =>
      cell.model.outputs?.toJSON().some(isWidget) ? [i] : []);
  };

  // Scrolls to that cell, makes its lab or peer the `root`, and returns which of them it is.
  window.visit = async (number) => {
    const notebook = jupyterapp.shell.currentWidget.content, cell = notebook.widgets[number].node;
    await notebook.scrollToItem(number, "end");
    await until(() => cell.querySelector(".jupyter-widgets, .jp-OutputArea img"));
    window.root = cell.querySelector(".mlcourse-lab, .floor, .usual-way");
    if (!root) return null;
    await until(() => root.querySelector("img, .floor-label"));
    root.scrollIntoView({ block: "center" });
    await sleep(500);
    window.slider = root.querySelector(".widget-slider");
    return ["mlcourse-lab", "floor", "usual-way"].find((kind) => root.classList.contains(kind));
  };

  window.everyControl = async (root, turn) => {
    const times = {};
    const controls = ".widget-slider, .mlcourse-grid :is(.widget-dropdown, .widget-checkbox), .mlcourse-touch";
    for (const control of root.querySelectorAll(controls)) {
      times[control.innerText.split("\n")[0].trim().slice(0, 24)] = await latencies(root, control, 5, 5 * turn);
      button(root, "Reset").click();
      await sleep(150);
    }
    return times;
  };

  window.playRate = async (root, preset = "Reset") => {
    const play = root.querySelector(".mlcourse-play, .widget-play button");
    if (!play) return null;
    button(root, preset)?.click();
    await sleep(300);
    play.click();
    const rate = await frameRate(root, 1);
    if (play.matches(".widget-play *") || button(root, "Pause")) play.click();
    await sleep(1000);
    return rate;
  };
}
