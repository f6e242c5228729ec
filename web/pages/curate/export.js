import { address, get } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { counted, dateText } from "../../lib/format.js";
import { reportDownloads, reportFrame } from "../../lib/report.js";
import { stepRunner } from "./runner.js";
import { card, nothingAccepted } from "./views.js";

const layouts = [
  ["questions", "Question file", "For vidask eval"],
  ["videoads", "VideoAds", "The paper's layout, with transcripts, which take a while to make"],
  ["lmms-eval", "lmms-eval task", "The question file, with a task that lmms-eval finds by --include_path"],
];

const quoted = (path) => (/^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`);

function exportForm(runner) {
  const choice = ([value, title, use], place) =>
    h(
      "label",
      { class: "layout" },
      h("input", { type: "radio", name: "as", value, checked: place === 0 }),
      h("span", {}, title, h("span", { class: "note" }, use)),
    );
  const link = h("input", { type: "checkbox" });
  const input = () => ({ as: new FormData(form).get("as"), link: link.checked });
  const form = h(
    "form",
    { class: "stack", onsubmit: runner.start(input) },
    h("fieldset", { class: "stack", "aria-label": "Layout" }, layouts.map(choice)),
    h(
      "div",
      { class: "row spread wrap" },
      h("label", { class: "row" }, link, "Link to the videos in place of copying them"),
      h("button", { class: "primary" }, "Export"),
    ),
  );
  return form;
}

function earlier(exports) {
  if (exports.length === 0) {
    return h(
      "p",
      { class: "note" },
      "None yet. Each is a new folder with the videos, the questions and a dataset card.",
    );
  }
  const row = ({ name, created }) =>
    h("tr", {}, h("td", {}, name), h("td", { class: "number muted" }, dateText(created * 1000)));
  const [{ folder, name }] = exports;
  const run = folder.replace(/exports\/[^/]+$/, () => `runs/${name}`);
  return [
    h("div", { class: "exports" }, h("table", { class: "plain" }, exports.map(row))),
    h("p", { class: "note" }, "This runs a model on the latest, for the Runs page to show:"),
    h("pre", { class: "command" }, `vidask eval ${quoted(folder)} --out ${quoted(run)}`),
  ];
}

function outcome({ questions, videos, problems }) {
  const list = problems.map((problem) => h("li", {}, problem));
  return h(
    "div",
    { class: `notice ${list.length > 0 ? "bad" : "good"}`, role: "status" },
    h(
      "div",
      {},
      `Exported ${counted(questions, "question")} on ${counted(videos, "video")}.`,
      list.length > 0 && h("ul", {}, list),
    ),
  );
}

export default async function exportPage({ project, signal }) {
  if (project.items.accepted === 0) return nothingAccepted("Statistics and exports");
  const list = h("div", { class: "stack" });
  const draw = async () => fill(list, earlier((await get("api/project/exports", {}, signal)).exports));
  await draw();
  const runner = stepRunner({ name: "exports", tell: outcome, onEnd: draw, signal });
  const at = (format) => address("api/project/statistics", { format });
  return h(
    "div",
    {},
    runner.element,
    h(
      "div",
      { class: "halves" },
      card(`Export ${counted(project.items.accepted, "accepted question")}`, exportForm(runner)),
      card("Exports in the project's folder", list),
    ),
    h(
      "div",
      { class: "page-head subhead" },
      h("span", { class: "note" }, "Video complexity is known for the videos that the filter has measured."),
      reportDownloads(at, "statistics"),
    ),
    reportFrame(at, signal),
  );
}
