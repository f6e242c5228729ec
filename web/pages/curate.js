import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { empty } from "../lib/states.js";
import { me, nameButton, nameForm } from "./curate/person.js";
import { steps } from "./curate/steps.js";

function noProject() {
  return empty(
    "No project is open",
    h("p", {}, "A project is a folder that holds a benchmark while you build it. Start the server with one:"),
    h("pre", {}, "vidask serve videos/ --project my-benchmark"),
  );
}

function stepLink(step, place, current, project) {
  const waiting = step.waiting?.(project);
  return h(
    "a",
    { href: `#/curate/${step.name}`, "aria-current": step === current && "step" },
    h("span", { class: "place" }, String(place + 1)),
    step.title,
    waiting > 0 && h("span", { class: "badge accent", title: `${waiting} waiting` }, waiting.toLocaleString("en")),
  );
}

// A step's module is given what any page is, with `project` (its counts), and `refresh()` to fetch those again.
export default async function curatePage(page) {
  const { parts, query, signal } = page;
  const project = await get("api/project", {}, signal).catch((error) => {
    if (error.status !== 404) throw error;
  });
  if (!project) return noProject();
  const step = parts[0] ? steps.find(({ name }) => name === parts[0]) : steps[0];
  if (!step) return empty("There is no such step", h("a", { href: "#/curate" }, "Go to the first"));
  if (step.needsName && !me()) return nameForm();

  const links = h("nav", { class: "steps", "aria-label": "Steps" });
  const drawLinks = () =>
    fill(
      links,
      steps.map((each, place) => stepLink(each, place, step, project)),
    );
  async function refresh() {
    Object.assign(project, await get("api/project", {}, signal).catch(() => ({})));
    drawLinks();
  }
  drawLinks();
  const module = await import(`./curate/${step.name}.js`);
  const content = await module.default({ parts: parts.slice(1), query, signal, project, refresh });
  requestAnimationFrame(() =>
    links.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "center" }),
  );
  const head = h("div", { class: "page-head project-head" }, h("h1", {}, project.name), links, me() && nameButton());
  return h("div", { class: "curate" }, head, content);
}
