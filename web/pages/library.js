import { get, post } from "../lib/api.js";
import { fill, fillLazily, h, onKeys } from "../lib/dom.js";
import { clock, counted } from "../lib/format.js";
import { refreshJobs, shareOf, watchJobs } from "../lib/jobs.js";
import { still } from "../lib/player.js";
import { action, empty, progressBar } from "../lib/states.js";
import { searchResults } from "./library/search.js";
import { uploader } from "./library/uploader.js";

const orders = {
  Name: () => 0,
  "Most complex": (a, b) => (b.complexity ?? -1) - (a.complexity ?? -1),
  "Fastest cuts": (a, b) => (a.mean_shot_length ?? 1e9) - (b.mean_shot_length ?? 1e9),
  Longest: (a, b) => (b.duration ?? 0) - (a.duration ?? 0),
};

function needsIndexing(video) {
  if (video.job || video.state === "failed") return false;
  return video.state === "not_indexed" || (video.has_picture && video.complexity === undefined);
}

function measures(video) {
  const measure = (value, name, title) => h("span", { title }, h("b", {}, value), ` ${name}`);
  return [
    video.shots > 0 && measure(`${video.mean_shot_length.toFixed(1)} s`, "a shot", counted(video.shots, "shot")),
    video.complexity >= 0 && measure(video.complexity.toFixed(0), "complexity", "How much changes each second (V_cpx)"),
  ];
}

function status(video) {
  const badge = (text, kind = "") => h("span", { class: `badge ${kind}`, title: video.problem }, text);
  if (video.job) return badge("Waiting", "accent");
  if (video.state === "failed") return h("span", { class: "bad" }, video.problem);
  if (video.state === "unread") return badge("Reading");
  if (video.state === "not_indexed") return badge("Not indexed");
  return [measures(video), !video.has_picture && "Sound only", video.state === "partial" && badge("In part", "bad")];
}

// Lets a long file name break after its separators.
const breakable = (name) => name.split(/(?<=_)|(?=\.)/).map((part) => [part, h("wbr")]);

function card(video) {
  const cut = video.name.lastIndexOf("/") + 1;
  return h(
    "a",
    { class: "video-card", href: `#/videos/${video.id}`, "data-id": video.id },
    h(
      "div",
      { class: "poster" },
      video.has_picture ? still(`api/videos/${video.id}`) : video.state === "failed" ? "⚠" : "♪",
      video.duration > 0 && h("span", { class: "length" }, clock(video.duration)),
    ),
    h(
      "div",
      { class: "name" },
      h("span", { class: "muted" }, video.name.slice(0, cut)),
      breakable(video.name.slice(cut)),
    ),
    h("div", { class: "facts" }, status(video)),
  );
}

// Keeps the cards that are there where it can, so that the focus and the scrolling stay.
function videoGrid() {
  const element = h("div", { class: "video-grid" });
  const cardOf = (id) => element.querySelector(`[data-id="${id}"]`);
  let shown = [];
  function update(videos) {
    const isSameList = videos.length === shown.length && videos.every(({ id }, i) => id === shown[i].id);
    if (!isSameList) {
      shown = videos;
      fillLazily(element, shown, card);
      return;
    }
    videos.forEach((video, i) => {
      if (JSON.stringify(video) !== JSON.stringify(shown[i]))
        cardOf(video.id)?.replaceChildren(...card(video).children);
      shown[i] = video;
    });
  }
  function showProgress({ step, progress }) {
    const facts = cardOf(step.subject)?.querySelector(".facts");
    if (facts) fill(facts, progressBar(shareOf(progress), "Indexing"));
  }
  return { element, update, showProgress };
}

function welcome(about) {
  const where = about.folders.length ? `No videos were found in ${about.folders.join(", ")}. ` : "";
  const advice = [
    where,
    "Drop files on this page, or start the server on a folder: ",
    h("code", {}, "vidask serve FOLDER"),
  ];
  return empty("No videos yet", h("p", {}, advice));
}

export default async function libraryPage({ query, signal }) {
  let [about, { videos }] = await Promise.all([get("api/about"), get("api/videos")]);
  const words = h("input", {
    type: "search",
    value: query.get("q"),
    placeholder: "Search what is seen, said or written",
    "aria-label": "Search all videos",
    oninput: () => words.value || location.assign("#/"),
  });
  const search = (event) => {
    event.preventDefault();
    location.hash = words.value.trim() ? `#/?${new URLSearchParams({ q: words.value })}` : "#/";
  };
  onKeys({ "/": () => words.select() }, signal);

  const uploads = uploader(about.max_upload_bytes, signal);
  const searchForm = h(
    "form",
    { class: "row search", role: "search", onsubmit: search },
    words,
    h("button", {}, "Search"),
  );
  const top = [h("div", { class: "page-head" }, h("h1", {}, "Library"), searchForm, uploads.button), uploads.list];
  if (query.get("q")) return h("div", {}, top, searchResults(query.get("q"), videos, signal));

  const grid = videoGrid();
  const summary = h("span", { class: "muted" });
  const order = h(
    "select",
    { onchange: draw },
    Object.keys(orders).map((name) => h("option", {}, name)),
  );
  const indexAll = async () => {
    await post("api/index", { videos: videos.filter(needsIndexing).map(({ id }) => id) });
    await refreshJobs();
  };
  const indexButton = h("button", { class: "primary", onclick: action(indexAll) });
  const sorter = h("label", { class: "row muted" }, "Order", order);
  const bar = h("div", { class: "row spread toolbar" }, summary, h("div", { class: "row" }, indexButton, sorter));
  const nothing = welcome(about);

  function draw() {
    const lacking = videos.filter(needsIndexing).length;
    const seconds = videos.reduce((sum, { duration }) => sum + (duration ?? 0), 0);
    summary.textContent = `${counted(videos.length, "video")} · ${clock(seconds)} in all`;
    indexButton.textContent = `Index ${counted(lacking, "video")}`;
    indexButton.hidden = lacking === 0;
    bar.hidden = videos.length === 0;
    nothing.hidden = videos.length > 0;
    grid.update(videos.toSorted(orders[order.value]));
  }

  let version;
  watchJobs(async ({ jobs, library, error }) => {
    if (error) return;
    if (version !== library) {
      version = library;
      ({ videos } = await get("api/videos").catch(() => ({ videos })));
      draw();
    }
    for (const job of jobs) if (job.kind === "index" && job.state === "running" && job.step) grid.showProgress(job);
  }, signal);
  draw();
  return h("div", {}, top, bar, nothing, grid.element);
}
