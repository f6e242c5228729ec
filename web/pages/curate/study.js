import { get, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { action, toast } from "../../lib/states.js";
import { studyView } from "./study-view.js";
import { card, field, nothingAccepted } from "./views.js";

const linkTo = (name) => `#/curate/study?${new URLSearchParams({ name })}`;

function newStudy(project, isFirst) {
  if (project.items.accepted === 0) return nothingAccepted("Studies");
  const name = h("input", { value: isFirst ? "baseline" : "", required: true, maxlength: 80, autofocus: true });
  const [limit, each] = [0, 1].map(() => h("input", { type: "number", min: 1, placeholder: "All" }));
  async function start() {
    const given = (input) => input.valueAsNumber || null;
    const study = await post("api/project/studies", {
      name: name.value.trim(),
      limit: given(limit),
      videos_each: given(each),
    });
    if (study.warnings.length > 0)
      toast(new Error(`${counted(study.warnings.length, "question")} left out: ${study.warnings[0]}`));
    location.hash = linkTo(study.name);
  }
  const form = h(
    "form",
    { class: "stack", onsubmit: action(start) },
    field("Name", name),
    h("div", { class: "halves" }, field("Questions, drawn at random", limit), field("Videos for each person", each)),
    h("div", {}, h("button", { class: "primary" }, "Start the study")),
  );
  const points = [
    "Each participant gets a link of their own, watches each video once, and then answers without going back.",
    `The study keeps its questions as they are now (${project.items.accepted.toLocaleString("en")} accepted). Later edits do not reach it.`,
    "People who each watch only some videos are given those that the fewest have seen.",
    "Their answers become a run, which a report shows beside the models' runs.",
  ];
  const list = points.map((point) => h("li", {}, point));
  return h(
    "div",
    { class: "halves" },
    card("Measure a human baseline", form),
    card("How it works", h("ul", { class: "points" }, list)),
  );
}

export default async function studyPage({ project, query, signal }) {
  const { studies } = await get("api/project/studies", {}, signal);
  if (studies.length === 0) return newStudy(project, true);
  const shown = query.has("new") ? null : (query.get("name") ?? studies[0]);
  const tab = (title, href, isShown) => h("a", { href, "aria-current": isShown && "page" }, title);
  const tabs = studies.map((name) => tab(name, linkTo(name), name === shown));
  return h(
    "div",
    {},
    h(
      "nav",
      { class: "tabs toolbar", "aria-label": "Studies" },
      tabs,
      tab("+ New study", "#/curate/study?new", shown === null),
    ),
    shown === null ? newStudy(project, false) : await studyView(shown, signal),
  );
}
