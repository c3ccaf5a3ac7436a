// An extension of JupyterLab and Notebook 7. It acts on the course's lessons only. Run All leaves
// the reader where they were, and points to any cell that needs them. Running a lab shows it whole.
{
  const RUN_ALL = ["notebook:run-all-cells", "notebook:restart-run-all"];
  const RUN_ONE = ["notebook:run-cell", "notebook:run-cell-and-select-next"];
  const SETTLE_MS = 1500; // labs take their full height a little after their cell has run

  // Scrolls by `offset()` at every refresh, until the signal, or until the reader scrolls.
  function steer(scroller, offset, signal, lastTop, lastHeight) {
    if (signal.aborted) return;
    if (Math.abs(offset()) >= 1) {
      if (scroller.scrollTop !== lastTop && scroller.scrollHeight === lastHeight) return;
      scroller.scrollTop += offset();
    }
    const { scrollTop, scrollHeight } = scroller;
    requestAnimationFrame(() => steer(scroller, offset, signal, scrollTop, scrollHeight));
  }

  // Holds the first cell on screen still while the outputs above it come and go.
  function holdPlace({ outerNode: scroller, widgets: cells }, signal) {
    const top = () => scroller.getBoundingClientRect().top;
    const anchor = cells.find(({ node }) => node.getBoundingClientRect().bottom > top() + 1)?.node;
    const depth = () => anchor.getBoundingClientRect().top - top();
    const wanted = anchor && depth();
    steer(scroller, () => (anchor?.isConnected ? depth() - wanted : 0), signal);
  }

  // If it is too tall for the window, its controls come first.
  function showLab(notebook, cell) {
    const active = notebook.activeCell, scroller = notebook.outerNode;
    const offset = () => {
      const lab = cell.node.querySelector(".mlcourse")?.getBoundingClientRect();
      if (!lab?.height || notebook.activeCell !== active) return 0;
      const room = scroller.getBoundingClientRect();
      return Math.min(lab.top - room.top, Math.max(lab.bottom - room.bottom, 0));
    };
    steer(scroller, offset, AbortSignal.timeout(SETTLE_MS));
  }

  // The command scrolls once, to the active cell, which it has made the last one.
  function skipScroll(notebook, signal) {
    const restore = () => delete notebook.scrollToItem;
    notebook.scrollToItem = async () => void restore();
    signal.addEventListener("abort", restore);
  }

  const answerIn = ({ model }) => model.sharedModel.source.match(/^def +(my_\w+)/m)?.[1];
  const nameOf = (cell) => answerIn(cell) ?? `cell [${cell.model.executionCount}]`;
  const outputsOf = (cell) => cell?.model?.outputs?.toJSON() ?? [];
  const raised = ({ output_type, ename }) => output_type === "error" && ename !== "KeyboardInterrupt";

  function needsWork(cell) {
    const hasFailed = ({ metadata }) => answerIn(cell) && metadata?.mlcourse_verdict === "failed";
    return outputsOf(cell).some((output) => raised(output) || hasFailed(output));
  }

  function messageFor(cells) {
    const stop = cells.find((cell) => outputsOf(cell).some(raised) && !cell.model.metadata.tags?.includes("raises-exception"));
    const rest = stop ? `. Run All stops at ${nameOf(stop)}, so the cells below it have not run.` : "";
    return `Not working yet: ${cells.map(nameOf).join(", ")}${rest}`;
  }

  function activate({ commands, shell }) {
    const execute = commands.execute.bind(commands);
    let notice; // there is one at most

    function dismiss() {
      notice?.command.dispose();
      notice?.shown.then((id) => execute("apputils:dismiss-notification", { id }));
      notice = null;
    }

    // A notice goes when one of its buttons is pressed, so another then names the rest.
    function pointOut(notebook, among, holding) {
      dismiss();
      const cells = among.filter(needsWork), id = `mlcourse:go-to-${performance.now()}`;
      if (!cells.length) return;
      const command = commands.addCommand(id, {
        describedBy: { args: { type: "object", properties: { number: { type: "number" } } } },
        execute({ number }) {
          holding?.abort();
          shell.activateById(notebook.parent.id);
          notebook.activeCellIndex = notebook.widgets.indexOf(cells[number]);
          notebook.scrollToCell(cells[number], "center");
          pointOut(notebook, cells.toSpliced(number, 1));
        },
      });
      const actions = cells.slice(0, 2).map((cell, number) => (
        { label: `Go to ${nameOf(cell)}`, commandId: id, args: { number } }));
      const options = { autoClose: false, actions };
      const shown = execute("apputils:notify", { message: messageFor(cells), type: "warning", options });
      notice = { notebook, cells, command, shown };
      notebook.disposed.connect(() => notice?.notebook === notebook && dismiss());
    }

    async function runAll({ content: notebook, sessionContext }, run) {
      const active = notebook.activeCellIndex, done = new AbortController();
      dismiss();
      holdPlace(notebook, done.signal);
      skipScroll(notebook, done.signal);
      const running = run();
      notebook.activeCellIndex = active;
      try {
        const result = await running;
        // That ends at the first error, even one that stops nothing. This waits its turn.
        await sessionContext.session?.kernel?.requestExecute({ code: "", silent: true }).done.catch(() => {});
        if (!notebook.isDisposed) pointOut(notebook, notebook.widgets, done);
        return result;
      } finally {
        setTimeout(() => done.abort(), SETTLE_MS);
      }
    }

    async function runOne({ content: notebook }, run) {
      const cell = notebook.activeCell, result = await run();
      if (notice?.cells.includes(cell) && !needsWork(cell)) pointOut(notebook, notice.cells);
      if (outputsOf(cell).some(({ metadata }) => metadata?.mlcourse)) showLab(notebook, cell);
      return result;
    }

    commands.execute = (id, args) => {
      const wrapper = RUN_ALL.includes(id) ? runAll : RUN_ONE.includes(id) && runOne;
      const panel = wrapper && shell.currentWidget, run = () => execute(id, args);
      return panel?.content?.model?.metadata?.mlcourse_edition ? wrapper(panel, run) : run();
    };
  }

  // What JupyterLab's builder would wrap around it. It imports nothing, so it needs no build.
  const plugin = { id: "mlcourse:lessons", autoStart: true, activate };
  (window._JUPYTERLAB ??= {}).mlcourse = { init() {}, get: async () => () => plugin };
}
