import { get } from "../../lib/api.js";
import { fill, h, keyHints, onKeys } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { createPlayer } from "../../lib/player.js";
import { empty } from "../../lib/states.js";
import { myDrafts } from "./drafts.js";
import { annotationEditor } from "./editor.js";
import { decisionQueue, queueHints, tabs } from "./queue.js";
import { stepRunner } from "./runner.js";
import { flagList, historyView, itemView, letters, stateBadge, types, videoBase } from "./views.js";

const lists = {
  needs_review: ["To review", { state: "needs_review" }],
  flagged: ["Flagged", { state: "needs_review", flagged: true }],
  needs_options: ["Need options", { state: "needs_options" }],
  accepted: ["Accepted", { state: "accepted" }],
  rejected: ["Rejected", { state: "rejected" }],
};

function balance(project) {
  const waiting = (counts) => counts.needs_options + counts.needs_review;
  const most = Math.max(1, ...Object.values(project.types).map((counts) => counts.accepted + waiting(counts)));
  const part = (kind, count) => h("span", { class: kind, style: { width: `${(100 * count) / most}%` } });
  const meter = ([type, title]) => {
    const counts = project.types[type];
    return h(
      "div",
      {},
      h(
        "div",
        { class: "row spread" },
        h("b", {}, title),
        h("span", { class: "muted" }, `${counts.accepted} accepted · ${waiting(counts)} open`),
      ),
      h("div", { class: "meter" }, part("done", counts.accepted), part("open", waiting(counts))),
    );
  };
  const places = project.right_options.map((count, i) => `${letters[i]} ${count}`).join(" · ");
  return [
    Object.entries(types).map(meter),
    h("div", {}, h("b", {}, "Right option"), h("div", { class: "muted" }, places)),
  ];
}

function row(item) {
  const flags =
    item.is_checked && item.flags.length > 0 && h("span", { class: "badge warn" }, counted(item.flags.length, "flag"));
  return [
    h(
      "span",
      { class: "words" },
      h("span", { class: "quote" }, item.question.text),
      h("span", { class: "muted" }, `#${item.id} · ${types[item.type]}`),
    ),
    item.verdict.decision === "none" ? flags : stateBadge(item),
  ];
}

async function detail(item, { signal, buttons, replace }) {
  const video = { id: item.video };
  const [player, drafts] = await Promise.all([createPlayer(videoBase(video), signal), myDrafts()]);
  const draft = drafts.find((each) => each.item === item.id);
  const side = h("div");
  function edit() {
    if (side.querySelector(".editor")) return;
    const editor = annotationEditor({ video, item, draft, withOptions: true, player, onEnd: replace, signal });
    fill(side, editor.element);
    editor.focus();
  }
  const playSpan = () => item.span && player.playSpan(item.span);
  if (item.span) player.seek(item.span.start);
  onKeys({ ...player.keys, e: edit, s: () => side.querySelector(".editor") || playSpan() }, signal);
  const tools = h(
    "div",
    { class: "row" },
    h("button", { class: "small", onclick: edit }, draft ? "Resume your edit" : "Edit"),
    item.span && h("button", { class: "small", onclick: playSpan }, "▶ Play the span"),
  );
  fill(side, h("div", { class: "card stack" }, itemView(item), flagList(item), tools, buttons, historyView(item)));
  return h("div", { class: "halves reviewing" }, side, player.element);
}

export default async function reviewPage({ query, project, refresh, signal }) {
  if (Object.values(project.items).every((count) => count === 0)) {
    return empty("No questions yet", h("a", { href: "#/curate/annotate" }, "Write some first"));
  }
  const shown = Object.hasOwn(lists, query.get("show")) ? query.get("show") : "needs_review";
  const links = h("div", { class: "tabs" });
  const meters = h("div", { class: "card balance", role: "group", "aria-label": "Balance" });
  const runner = stepRunner({
    name: "review",
    verb: "Checked",
    noun: "question",
    onEnd: () => Promise.all([load(), onChange()]),
    signal,
  });
  const title = "Flags guessable questions, duplicates, second right options and length cues";
  const check = h("button", { title, onclick: runner.start() }, "Run the checks");

  function drawCounts() {
    const count = (name) => project.items[name] ?? project.flagged_items;
    fill(
      links,
      tabs(
        "review",
        shown,
        Object.entries(lists).map(([name, [label]]) => [name, label, count(name)]),
      ),
    );
    fill(meters, balance(project));
    check.classList.toggle("primary", project.unchecked_items > 0);
  }
  const onChange = () => refresh().then(drawCounts);
  const nothing = () =>
    empty(
      "No questions here",
      project.items.needs_options > 0 && h("a", { href: "#/curate/options" }, "Some still need options"),
    );
  const queue = decisionQueue({
    path: "api/project/items",
    row,
    detail,
    nothing,
    words: ["Accept", "Reject"],
    onChange,
    signal,
  });
  async function load() {
    const items = [];
    for (let page; !page || page.length > 0; items.push(...page)) {
      page = (await get("api/project/items", { ...lists[shown][1], after: items.at(-1)?.id }, signal)).items;
    }
    queue.show(items);
  }
  drawCounts();
  await load();
  const hints = keyHints(...queueHints("accept"), ["S", "play span"], ["E", "edit"]);
  return h(
    "div",
    {},
    meters,
    h("div", { class: "row spread toolbar" }, links, check),
    runner.element,
    queue.element,
    hints,
  );
}
