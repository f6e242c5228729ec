import { fill, h } from "./dom.js";
import { counted } from "./format.js";
import { isUnfinished, jobView, watchJobs } from "./jobs.js";

const mostShown = 30;

// The header's button, which tells whether anything runs and opens the list of jobs.
export function jobsMenu() {
  const list = h("div", { id: "jobs", class: "card jobs", popover: true });
  const button = h("button", { class: "quiet", popovertarget: "jobs" }, "Jobs");
  let views = new Map();
  let order = null;

  watchJobs(({ jobs, error }) => {
    const unfinished = jobs.filter(isUnfinished).reverse();
    const hasFailed = unfinished.length === 0 && jobs[0]?.state === "failed";
    const idle = hasFailed ? "A job failed" : "Jobs";
    button.textContent = error ? "No connection" : unfinished.length ? counted(unfinished.length, "job") : idle;
    button.classList.toggle("bad", Boolean(error) || hasFailed);
    button.classList.toggle("busy", !error && unfinished.length > 0);

    const shown = [...unfinished, ...jobs.filter((job) => !isUnfinished(job))].slice(0, mostShown);
    views = new Map(shown.map((job) => [job.id, views.get(job.id) ?? jobView(job)]));
    for (const job of shown) views.get(job.id).update(job);
    if (order === [...views.keys()].join()) return;
    order = [...views.keys()].join();
    const elements = [...views.values()].map((view) => view.element);
    fill(list, elements.length ? elements : h("p", { class: "note" }, "Indexing and other long work shows here."));
  });
  return h("span", {}, button, list);
}
