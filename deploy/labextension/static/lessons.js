// An extension of JupyterLab and Notebook 7. It acts on the course's lessons only: Run All
// leaves the reader where they were, and then points to any cell that needs them.
{
  const RUN_ALL = ["notebook:run-all-cells", "notebook:restart-run-all"];
  const SETTLE_MS = 1500; // labs take their full height a little after their cell has run

  // Holds the first cell on screen still while the outputs above it come and go.
  function holdPlace({ outerNode: scroller, widgets: cells }, signal) {
    const top = () => scroller.getBoundingClientRect().top;
    const anchor = cells.find(({ node }) => node.getBoundingClientRect().bottom > top() + 1)?.node;
    const depth = () => anchor.getBoundingClientRect().top - top();
    const wanted = anchor && depth();
    (function hold(lastTop, lastHeight) {
      if (signal.aborted || !anchor?.isConnected) return;
      if (Math.abs(depth() - wanted) >= 1) {
        if (scroller.scrollTop !== lastTop && scroller.scrollHeight === lastHeight) return; // they moved on
        scroller.scrollTop += depth() - wanted;
      }
      const { scrollTop, scrollHeight } = scroller;
      requestAnimationFrame(() => hold(scrollTop, scrollHeight));
    })();
  }

  // The command scrolls once, to the active cell, which it has made the last one.
  function skipScroll(notebook, signal) {
    const restore = () => delete notebook.scrollToItem;
    notebook.scrollToItem = async () => void restore();
    signal.addEventListener("abort", restore);
  }

  const answerIn = ({ model }) => model.sharedModel.source.match(/^def +(my_\w+)/m)?.[1];
  const nameOf = (cell) => answerIn(cell) ?? `cell [${cell.model.executionCount}]`;

  function needsWork(cell) {
    const hasFailed = ({ metadata }) => answerIn(cell) && metadata?.mlcourse_verdict === "failed";
    return cell.model.outputs?.toJSON().some((output) => output.output_type === "error" || hasFailed(output));
  }

  function activate({ commands, shell }) {
    const execute = commands.execute.bind(commands), notices = new WeakMap();

    async function pointOut(notebook) {
      const cells = notebook.widgets.filter(needsWork);
      const actions = cells.slice(0, 3).map((cell) => ({
        label: `Go to ${nameOf(cell)}`,
        callback(event) {
          if (cells.length > 1) event.preventDefault(); // the notice stays, for the others
          notebook.activeCellIndex = notebook.widgets.indexOf(cell);
          notebook.scrollToCell(cell, "center");
        },
      }));
      const message = `Not working yet: ${cells.map(nameOf).join(", ")}`;
      const options = { autoClose: false, actions };
      if (cells.length) notices.set(notebook, await execute("apputils:notify", { message, type: "warning", options }));
    }

    commands.execute = (id, args) => {
      const notebook = shell.currentWidget?.content;
      if (!RUN_ALL.includes(id) || !notebook?.model?.metadata?.mlcourse_edition) return execute(id, args);
      const active = notebook.activeCellIndex, done = new AbortController();
      if (notices.has(notebook)) execute("apputils:dismiss-notification", { id: notices.get(notebook) });
      holdPlace(notebook, done.signal);
      skipScroll(notebook, done.signal);
      const running = execute(id, args);
      notebook.activeCellIndex = active;
      return running.finally(() => {
        setTimeout(() => done.abort(), SETTLE_MS);
        if (!notebook.isDisposed) pointOut(notebook);
      });
    };
  }

  // What JupyterLab's builder would wrap around it. It imports nothing, so it needs no build.
  const plugin = { id: "mlcourse:lessons", autoStart: true, activate };
  (window._JUPYTERLAB ??= {}).mlcourse = { init() {}, get: async () => () => plugin };
}
