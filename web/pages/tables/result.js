import { address } from "../../lib/api.js";
import { fillLazily, h } from "../../lib/dom.js";
import { clock } from "../../lib/format.js";

function answerCell(row, { name, type }) {
  const { state, value, time } = row.answers[name];
  if (state !== "answered") return h("td", { class: state === "failed" ? "bad" : "muted" }, state.replace("_", " "));
  const link = (at) => h("a", { href: address(`#/videos/${row.video}`, { t: at }) }, clock(at));
  return h("td", {}, type === "time" ? link(value) : [`${value} `, time !== null && link(time)]);
}

// Each time links to its moment.
export function resultTable({ questions, videos }) {
  const number = (text) => h("td", { class: "number" }, text);
  const line = (row) =>
    h(
      "tr",
      {},
      h(
        "td",
        {},
        h("a", { href: `#/videos/${row.video}` }, row.path),
        row.problem && h("p", { class: "note bad" }, row.problem),
      ),
      row.answers
        ? [
            number(clock(row.duration)),
            number(row.shots),
            number(row.complexity.toFixed(1)),
            questions.map((question) => answerCell(row, question)),
          ]
        : h("td", { colspan: 3 + questions.length }),
    );
  const heads = [
    h("th", {}, "Video"),
    ["Length", "Shots", "Complexity"].map((name) => h("th", { class: "number" }, name)),
    questions.map(({ name, question }) => h("th", { title: question }, name)),
  ];
  return h(
    "div",
    { class: "scroll" },
    h("table", { class: "results" }, h("thead", {}, h("tr", {}, heads)), fillLazily(h("tbody"), videos, line)),
  );
}
