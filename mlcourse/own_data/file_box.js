// A path that is sent at every Enter, and an upload that travels in pieces.

const PIECE = 4_000_000; // Jupyter's server drops the connection at a message of 10 MB

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function render({ model, el }) {
  el.classList.add("mlcourse-file-box");
  const label = add(el, "label", { textContent: "Path" });
  const path = add(label, "input", { placeholder: "data/my_table.csv, then Enter" });
  const upload = add(el, "button", { className: "jupyter-button", textContent: "Upload" });
  const chooser = add(el, "input", { type: "file", hidden: true });

  // Enter belongs to these controls: the notebook must not take it as a command.
  el.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey) return;
    event.stopPropagation();
    if (event.target === path) model.send({ path: path.value });
  });
  upload.onclick = () => chooser.click();

  let latest;
  chooser.onchange = async () => {
    const file = (latest = chooser.files[0]);
    const { name, size } = file;
    chooser.value = path.value = ""; // so that the same file can be chosen again
    const end = size > model.get("largest") ? 1 : size || 1; // one piece gets the refusal
    try {
      for (let start = 0; start < end; start += PIECE) {
        const piece = await file.slice(start, start + PIECE).arrayBuffer();
        if (file !== latest) return;
        model.send({ name, size, start }, undefined, [piece]);
      }
    } catch (error) {
      model.send({ name, error: error.message });
    }
  };
}

export default { render };
