import { get, post } from "./api.js";
import { h } from "./dom.js";
import { action, progressBar } from "./states.js";

const watchers = new Set();
let latest = null;
let timer;

export const isUnfinished = (job) => job.state === "queued" || job.state === "running";

// Asks the server now. Call it after starting or stopping a job.
export async function refreshJobs() {
  const news = await get("api/jobs").catch((error) => ({ jobs: [], ...latest, error }));
  latest = news;
  for (const watcher of watchers) watcher(news);
  clearTimeout(timer);
  timer = setTimeout(refreshJobs, document.hidden ? 10_000 : news.jobs.some(isUnfinished) ? 700 : 2500);
}

// Calls back often with { jobs, library, error }, until `signal` aborts. `error` is set while the server is away.
export function watchJobs(callback, signal) {
  if (signal?.aborted) return;
  watchers.add(callback);
  signal?.addEventListener("abort", () => watchers.delete(callback));
  refreshJobs();
}

// From 0 to 1, or undefined.
export function shareOf(progress) {
  return progress?.total ? progress.done / progress.total : undefined;
}

// A job's progress and its button to cancel. update(job) changes it in place, so the button keeps the focus.
export function jobView(first) {
  const cancel = action(async () => {
    await post(`api/jobs/${first.id}/cancel`);
    await refreshJobs();
  });
  const button = h("button", { class: "small", onclick: cancel }, "Cancel");
  const bar = progressBar(undefined, first.title);
  const status = h("p", { class: "note" });
  const warnings = h("ul");
  const more = h("details", { class: "note" }, h("summary", {}, "Warnings"), warnings);
  const heading = h("div", { class: "row spread" }, h("b", {}, first.title), button);
  const element = h("div", { class: "job" }, heading, bar, status, more);

  function update(job) {
    const { step, progress } = job;
    const count = [step, progress?.unit === "items" && progress].find((counted) => counted?.total > 1);
    const place = count ? `${Math.min(Math.floor(count.done) + 1, count.total)} of ${count.total} · ` : "";
    const words = {
      queued: "Waiting",
      running: place + (progress?.task ?? "Working"),
      done: "Done",
      failed: job.error,
    };
    status.textContent = words[job.state] ?? "Cancelled. Finished work is kept.";
    status.classList.toggle("bad", job.state === "failed");
    button.hidden = !isUnfinished(job);
    bar.hidden = job.state !== "running";
    const share = step?.total > 1 ? step.done / step.total : shareOf(progress);
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
    more.hidden = job.warnings.length === 0;
    if (warnings.children.length !== job.warnings.length) {
      warnings.replaceChildren(...job.warnings.map((text) => h("li", {}, text)));
    }
  }
  update(first);
  return { element, update };
}

// Shows a job in `place` until it ends, and then gives it.
export function followJob(job, place, signal) {
  const view = jobView(job);
  place.replaceChildren(view.element);
  const ended = new AbortController();
  return new Promise((resolve) => {
    const take = ({ jobs }) => {
      const now = jobs.find(({ id }) => id === job.id);
      if (!now) return;
      view.update(now);
      if (isUnfinished(now)) return;
      ended.abort();
      resolve(now);
    };
    watchJobs(take, AbortSignal.any([signal, ended.signal]));
  });
}
