import { get, post, remove } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { dateText } from "../lib/format.js";
import { followJob, isUnfinished } from "../lib/jobs.js";
import { action, empty, failure } from "../lib/states.js";
import { videoChooser } from "../lib/video-chooser.js";
import { questionEditor } from "./tables/questions.js";
import { resultTable } from "./tables/result.js";

function earlierTables(jobs) {
  const row = (job) =>
    h(
      "tr",
      {},
      h("td", {}, h("a", { href: `#/tables/${job.id}` }, job.title)),
      h("td", { class: "muted" }, dateText(job.created * 1000)),
      h("td", {}, h("span", { class: `badge ${{ done: "good", failed: "bad" }[job.state] ?? ""}` }, job.state)),
    );
  return (
    jobs.length > 0 && [
      h("h2", {}, "Earlier tables"),
      h("div", { class: "scroll" }, h("table", { class: "plain" }, jobs.map(row))),
    ]
  );
}

async function newTablePage() {
  const [{ videos }, { jobs }] = await Promise.all([get("api/videos"), get("api/jobs")]);
  // Broken files too, so that a table of "all" accounts for each.
  const chooser = videoChooser(videos);
  const editor = questionEditor();
  const start = async () => {
    const job = await post("api/tables", { videos: chooser.chosen(), questions: editor.questions() });
    location.hash = `#/tables/${job.id}`;
  };
  const form = h(
    "form",
    { class: "table-form", onsubmit: action(start) },
    h("section", { class: "card stack" }, h("h2", {}, "Videos"), chooser.element),
    h(
      "section",
      { class: "card stack" },
      h("h2", {}, "Questions"),
      editor.element,
      h("div", {}, h("button", { class: "primary" }, "Make the table")),
    ),
  );
  return h(
    "div",
    {},
    h(
      "div",
      { class: "page-head" },
      h(
        "div",
        {},
        h("h1", {}, "Tables"),
        h("span", { class: "muted" }, "Ask many videos the same questions, and get a row for each."),
      ),
    ),
    videos.length ? form : empty("No videos yet", h("a", { href: "#/" }, "Add some to the library")),
    earlierTables(jobs.filter(({ kind }) => kind === "table")),
  );
}

async function tablePage(id, signal) {
  const first = await get(`api/jobs/${id}`);
  const [buttons, body] = [h("div", { class: "row" }), h("div")];
  const forget = async () => {
    if (!confirm("Delete this table?")) return;
    await remove(`api/jobs/${id}`);
    location.hash = "#/tables";
  };
  const download = (format) =>
    h(
      "a",
      {
        class: `button ${format === "csv" ? "primary" : ""}`,
        href: `api/tables/${id}?format=${format}`,
        download: true,
      },
      `Download ${format.toUpperCase()}`,
    );

  async function showEnd(job) {
    const isDone = job.state === "done";
    fill(
      buttons,
      isDone && ["csv", "json", "html"].map(download),
      h("button", { class: "quiet bad", onclick: action(forget) }, "Delete"),
    );
    fill(
      body,
      isDone ? resultTable(await get(`api/tables/${id}`)) : failure({ message: job.error ?? "It was cancelled." }),
    );
  }
  if (isUnfinished(first)) {
    const place = body.appendChild(h("div", { class: "card" }));
    followJob(first, place, signal)
      .then(showEnd)
      .catch((error) => fill(body, failure(error)));
  } else {
    await showEnd(first);
  }
  const title = h("div", {}, h("a", { href: "#/tables" }, "Tables"), h("h1", {}, first.title));
  return h("div", {}, h("div", { class: "page-head" }, title, buttons), body);
}

export default function tablesPage({ parts: [id], signal }) {
  return id ? tablePage(id, signal) : newTablePage();
}
