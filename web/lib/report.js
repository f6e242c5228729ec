import { request } from "./api.js";
import { fill, h } from "./dom.js";
import { busy, failure } from "./states.js";

const formats = { html: "HTML", md: "Markdown", csv: "CSV", tex: "LaTeX", json: "JSON" };

// In both, at(format) gives the address of a report in that format.
export function reportDownloads(at, fileName) {
  const download = ([format, name]) =>
    h("a", { class: "button small", href: at(format), download: `${fileName}.${format}` }, name);
  return h(
    "div",
    { class: "row wrap" },
    h("span", { class: "muted" }, "Download"),
    Object.entries(formats).map(download),
  );
}

export function reportFrame(at, signal) {
  const waiting = h("div", {}, busy("Making the report"));
  const body = h("div", {}, waiting);
  const frame = h("iframe", {
    class: "report",
    title: "Report",
    sandbox: "allow-scripts",
    src: at("html"),
    onload: () => waiting.remove(),
  });
  // A frame tells of no failure, so a quick form is asked for first.
  request(at("csv"), { signal }).then(
    () => body.append(frame),
    (error) => fill(body, failure(error)),
  );
  return body;
}
