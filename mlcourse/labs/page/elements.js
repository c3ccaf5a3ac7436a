// Small helpers for the page. All text is set as plain text.

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Changing a text node is cheaper than replacing it, which restyles much of the notebook.
function write(element, text) {
  if (!element.firstChild || !text) element.textContent = text;
  else if (element.firstChild.data !== text) element.firstChild.data = text;
}

// By hand, because toBase64 is missing on phones that are only a few years old.
function addressOf({ buffer, byteOffset, byteLength }) {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  let text = "";
  for (let i = 0; i < byteLength; i += 8192) text += String.fromCharCode.apply(null, bytes.subarray(i, i + 8192));
  return `data:image/jpeg;base64,${btoa(text)}`;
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

