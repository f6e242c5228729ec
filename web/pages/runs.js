import { address, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, dateText } from "../lib/format.js";
import { reportDownloads, reportFrame } from "../lib/report.js";
import { empty } from "../lib/states.js";

function scoreCell(scores) {
  const value = scores[scores.headline];
  if (value === null) return h("td", { class: "number muted" }, "not scored");
  const [low, high] = scores.headline === "accuracy" ? scores.interval : scores.mean_of_types_interval;
  const interval = h("span", { class: "muted" }, ` ${low.toFixed(0)}–${high.toFixed(0)}`);
  return h("td", { class: "number" }, h("b", {}, `${value.toFixed(1)}%`), interval);
}

function runRow(run) {
  if (run.problem)
    return h("tr", {}, h("td"), h("td", {}, run.name), h("td", { class: "bad", colspan: 6 }, run.problem));
  return h(
    "tr",
    {},
    h("td", {}, h("input", { type: "checkbox", name: "run", value: run.id, "aria-label": `Compare ${run.name}` })),
    h("td", {}, h("a", { href: address("#/runs/report", { run: run.id }) }, run.name)),
    [run.dataset.split("/").at(-1), run.model, run.strategy].map((text) => h("td", {}, text)),
    h("td", { class: "number" }, run.scores.count + run.scores.unlabelled),
    scoreCell(run.scores),
    h("td", { class: "muted" }, run.started && dateText(run.started)),
  );
}

async function listPage() {
  const { runs } = await get("api/runs");
  const title = h(
    "div",
    {},
    h("h1", {}, "Runs"),
    h("span", { class: "muted" }, "How models and people did on benchmarks."),
  );
  if (runs.length === 0) {
    const commands = "vidask eval questions.jsonl --out runs/first\nvidask serve --runs runs";
    return h(
      "div",
      {},
      h("div", { class: "page-head" }, title),
      empty("No runs yet", "Make one, and start the server on its folder:", h("pre", {}, commands)),
    );
  }
  const compare = h("button", { class: "primary", disabled: true }, "Compare");
  const chosen = () => new FormData(form).getAll("run");
  const onchange = () => compare.toggleAttribute("disabled", chosen().length === 0);
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = address("#/runs/report", { run: chosen() });
  };
  const heads = [
    ["", "Run", "Questions from", "Model", "Strategy"].map((name) => h("th", {}, name)),
    ["Questions", "Score, 95% interval"].map((name) => h("th", { class: "number" }, name)),
    h("th", {}, "Started"),
  ];
  const table = h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, runs.map(runRow)));
  const form = h(
    "form",
    { onchange, onsubmit },
    h("div", { class: "page-head" }, title, compare),
    h("div", { class: "scroll" }, table),
  );
  return form;
}

function reportPage(run, signal) {
  const at = (format) => address("api/report", { run, format });
  const title = h(
    "div",
    {},
    h("a", { href: "#/runs" }, "Runs"),
    h("h1", {}, `Report on ${counted(run.length, "run")}`),
  );
  return h("div", {}, h("div", { class: "page-head" }, title, reportDownloads(at, "report")), reportFrame(at, signal));
}

export default function runsPage({ parts: [part], query, signal }) {
  return part === "report" ? reportPage(query.getAll("run"), signal) : listPage();
}
