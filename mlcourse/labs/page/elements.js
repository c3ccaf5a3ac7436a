// Small helpers for the page. All text is set as plain text.

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Changing a text node is cheaper than replacing it, which restyles much of the notebook.
function write(element, text) {
  if (!element.firstChild || !text) element.textContent = text;
  else if (element.firstChild.data !== text) element.firstChild.data = text;
}

function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "image/png" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

// Only a custom element is told at once when it joins the page.
if (!customElements.get("mlcourse-arrival")) {
  customElements.define("mlcourse-arrival", class extends HTMLElement {
    connectedCallback() {
      this.onarrival?.();
    }
  });
}

function whenOnPage(element, action) {
  const probe = document.createElement("mlcourse-arrival");
  probe.onarrival = () => {
    probe.onarrival = null; // a notebook takes cells off the page, and puts them back
    action();
  };
  element.append(probe);
}

