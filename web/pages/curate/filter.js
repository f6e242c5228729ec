import { get, put } from "../../lib/api.js";
import { fill, h, keyHints, onKeys } from "../../lib/dom.js";
import { clock } from "../../lib/format.js";
import { createPlayer, still } from "../../lib/player.js";
import { empty, toast } from "../../lib/states.js";
import { me } from "./person.js";
import { decisionQueue, queueHints, tabs } from "./queue.js";
import { stepRunner } from "./runner.js";
import { filmStrip, flagList, stateBadge, videoBase } from "./views.js";

const limits = [
  ["min_duration", "Shortest, in seconds", 86400],
  ["min_complexity", "Least complexity", 100],
  ["max_still", "Most that is still", 1],
  ["max_overlap", "Most in another video", 1],
];
const titles = { undecided: "To decide", kept: "Kept", filtered: "Filtered out", rejected: "Rejected" };

function limitsForm(runner, project) {
  const saved = `limits of ${project.name}`;
  const last = JSON.parse(localStorage.getItem(saved) ?? "{}");
  const inputs = limits.map(([name, , max]) =>
    h("input", {
      type: "number",
      name,
      min: 0,
      max,
      step: "any",
      value: last[name] ?? project.usual_limits[name],
      required: true,
    }),
  );
  function input() {
    const values = Object.fromEntries(inputs.map((each) => [each.name, each.valueAsNumber]));
    localStorage.setItem(saved, JSON.stringify(values));
    return values;
  }
  const fields = inputs.map((each, i) => h("label", { class: "field" }, limits[i][1], each));
  const panel = h("div", { class: "card stack limits" }, fields, h("p", { class: "note" }, "0 turns a check off."));
  const more = h("details", {}, h("summary", { class: "button" }, "Limits"), panel);
  const start = runner.start(input);
  const onsubmit = (event) => {
    more.open = false;
    return start(event);
  };
  const run = h("button", { class: project.unchecked_videos > 0 && "primary" }, "Run the filter");
  return h("form", { class: "row", onsubmit }, more, run);
}

function row(video) {
  const facts = video.flags.map(({ kind }) => kind.replace("_", " ")).join(", ") || video.category;
  return [
    still(videoBase(video), undefined, 160),
    h(
      "span",
      { class: "words" },
      h("b", {}, video.name),
      h("span", { class: "muted" }, [clock(video.duration), facts].filter(Boolean).join(" · ")),
    ),
    video.verdict.decision !== "none" && stateBadge(video),
  ];
}

async function detail(video, { signal, buttons, replace }) {
  const player = await createPlayer(videoBase(video), signal);
  onKeys(player.keys, signal);
  const recategorise = async (event) => {
    const body = { by: me(), revision: video.revision, category: event.target.value };
    const changed = await put(`${videoBase(video)}/category`, body).catch((error) => {
      toast(error);
      return error.details.current ?? video;
    });
    replace(changed);
  };
  const facts = [
    clock(video.duration),
    `${video.width}×${video.height}`,
    video.complexity !== null && `complexity ${video.complexity.toFixed(0)}`,
    !video.is_checked && "not checked by the filter yet",
  ];
  const category = h("input", {
    value: video.category,
    placeholder: "Category",
    "aria-label": "Category",
    onchange: recategorise,
  });
  return h(
    "div",
    { class: "stack" },
    player.element,
    filmStrip(video, player),
    h(
      "div",
      { class: "row spread wrap" },
      h(
        "div",
        {},
        h("h2", {}, video.name, " ", stateBadge(video)),
        h("p", { class: "note" }, facts.filter(Boolean).join(" · ")),
      ),
      h("div", {}, category),
    ),
    flagList(video),
    buttons,
  );
}

export default async function filterPage({ query, project, refresh, signal }) {
  if (Object.values(project.videos).every((count) => count === 0)) {
    return empty("No videos yet", h("a", { href: "#/curate/collect" }, "Collect some first"));
  }
  const shown = Object.hasOwn(titles, query.get("show")) ? query.get("show") : "undecided";
  const links = h("div", { class: "tabs" });
  const drawTabs = () =>
    fill(
      links,
      tabs(
        "filter",
        shown,
        Object.entries(titles).map(([state, title]) => [state, title, project.videos[state]]),
      ),
    );
  const onChange = () => refresh().then(drawTabs);
  const nothing = () =>
    shown === "undecided"
      ? empty("Every video is decided", h("a", { href: "#/curate/annotate" }, "Go on to annotate"))
      : empty("No videos here");
  const queue = decisionQueue({
    path: "api/project/videos",
    row,
    detail,
    nothing,
    words: ["Keep", "Reject"],
    onChange,
    signal,
  });
  async function load() {
    const { videos } = await get("api/project/videos", {}, signal);
    queue.show(videos.filter(({ state }) => state === shown));
  }
  const runner = stepRunner({
    name: "filter",
    verb: "Checked",
    noun: "video",
    onEnd: () => Promise.all([load(), onChange()]),
    signal,
  });
  drawTabs();
  await load();
  const bar = h("div", { class: "row spread toolbar" }, links, limitsForm(runner, project));
  return h("div", {}, bar, runner.element, queue.element, keyHints(...queueHints("keep")));
}
