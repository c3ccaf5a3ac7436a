// Runs in the page. Times from an input event to the frame that paints its result.
{
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  const paint = () => new Promise(requestAnimationFrame);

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
    if (control.matches(".mlcourse-clicks")) {
      return (across) => {
        const picture = root.querySelector(".mlcourse-picture"), box = picture.getBoundingClientRect();
        const clientX = box.left + across * box.width, clientY = box.top + (0.3 + 0.04 * turn++) * box.height;
        picture.dispatchEvent(new MouseEvent("click", { clientX, clientY }));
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
    const observer = watch(root, () => shown.add(document.timeline.currentTime));
    const start = performance.now();
    for (let i = 0; performance.now() < start + 1000 * seconds; i++) {
      eachFrame(i);
      await paint();
    }
    observer.disconnect();
    const times = [...shown]; // a short run may end early, so time only its frames
    return (1000 * (times.length - 1)) / (times.at(-1) - times[0]);
  };

  window.dragRate = async (root, control, seconds) => {
    const handle = control.querySelector(".noUi-handle");
    const track = control.querySelector(".noUi-base").getBoundingClientRect();
    const mouse = (type, clientX) =>
      handle.dispatchEvent(new MouseEvent(type, { bubbles: true, buttons: 1, clientX, clientY: track.y }));
    const box = handle.getBoundingClientRect();
    mouse("mousedown", box.x + box.width / 2);
    // From end to end in five steps, so that even a short slider has a new value at each refresh.
    const rate = await frameRate(root, seconds, (i) =>
      mouse("mousemove", track.x + (track.width * Math.abs((i % 10) - 5)) / 5));
    mouse("mouseup", track.x);
    await sleep(600);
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
    const controls = ".mlcourse-controls > :not(.mlcourse-switch, .mlcourse-picker), .mlcourse-timeline > .widget-slider";
    for (const control of root.querySelectorAll(controls)) {
      times[control.innerText.split("\n")[0].trim().slice(0, 24)] = await latencies(root, control, 5, 5 * turn);
      button(root, "Reset").click();
      await sleep(150);
    }
    return times;
  };

  window.playRate = async (root) => {
    const play = root.querySelector(".mlcourse-timeline button:nth-child(3), .widget-play button");
    if (!play) return null;
    button(root, "Reset")?.click();
    await sleep(300);
    play.click();
    const rate = await frameRate(root, 1);
    if (play.matches(".widget-play *") || button(root, "Pause")) play.click();
    await sleep(1000);
    return rate;
  };
}
