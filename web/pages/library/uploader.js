import { address, upload } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { refreshJobs } from "../../lib/jobs.js";
import { progressBar, toast } from "../../lib/states.js";

// These outlast the page, so that uploads go on while the user looks at something else.
const list = h("div", { class: "stack uploads" });
let queue = Promise.resolve();
addEventListener("beforeunload", (event) => list.children.length > 0 && event.preventDefault());

function enqueue(file, maxBytes) {
  if (file.size > maxBytes) return toast(new Error(`${file.name} is larger than the limit of ${maxBytes / 1e6} MB.`));
  const bar = progressBar(0, `Uploading ${file.name}`);
  const row = list.appendChild(h("div", { class: "card" }, `Uploading ${file.name}`, bar));
  queue = queue
    .then(() => upload(address("api/videos", { name: file.name }), file, (share) => bar.setAttribute("value", share)))
    .then(refreshJobs, toast)
    .finally(() => row.remove());
}

// A button that takes files, as does a drop anywhere on the page, and the list of those being sent.
export function uploader(maxBytes, signal) {
  const take = (files) => {
    for (const file of [...files]) enqueue(file, maxBytes);
    picker.value = "";
  };
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => take(picker.files) });
  const onDrag = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer.files);
  };
  for (const name of ["dragover", "dragleave", "drop"]) document.addEventListener(name, onDrag, { signal });
  return { button: h("span", {}, h("button", { onclick: () => picker.click() }, "Upload videos"), picker), list };
}
