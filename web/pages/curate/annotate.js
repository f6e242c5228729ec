import { get } from "../../lib/api.js";
import { fill, h, keyHints, onKeys } from "../../lib/dom.js";
import { counted, spanText } from "../../lib/format.js";
import { createPlayer } from "../../lib/player.js";
import { action, empty, failure } from "../../lib/states.js";
import { discardDraft, myDrafts } from "./drafts.js";
import { annotationEditor } from "./editor.js";
import { stepRunner } from "./runner.js";
import { filmStrip, itemBadges, videoBase } from "./views.js";

const hints = [
  ["Space", "play"],
  ["J", "back"],
  ["L", "on"],
  ["I", "span in"],
  ["O", "span out"],
  ["S", "play span"],
  ["Q", "question"],
  ["N", "next video"],
  ["Ctrl ↵", "save"],
  ["Alt", "with K J L I O S while typing"],
];

function videoPicker(videos, video, signal) {
  const go = (other) => other && location.assign(`#/curate/annotate/${other.id}`);
  const [before, after] = [-1, 1].map((step) => videos[videos.indexOf(video) + step]);
  onKeys({ p: () => go(before), n: () => go(after) }, signal);
  const label = ({ name, questions }) => `${name} (${questions})`;
  const options = videos.map((each) => h("option", { selected: each === video }, label(each)));
  const select = h("select", { "aria-label": "Video", onchange: () => go(videos[select.selectedIndex]) }, options);
  const arrow = (text, title, other) =>
    h("button", { "aria-label": title, disabled: !other, onclick: () => go(other) }, text);
  return {
    element: h(
      "div",
      { class: "row picker" },
      arrow("←", "Previous video", before),
      select,
      arrow("→", "Next video", after),
    ),
    count: (questions) => fill(select.selectedOptions[0], label({ ...video, questions })),
  };
}

// The film strip, with the playhead and the span that is being marked.
function timeline(video, player) {
  const [band, head] = [h("div", { class: "band", hidden: true }), h("div", { class: "needle" })];
  const percent = (time) => `${(100 * Math.min(Math.max(time, 0), video.duration)) / video.duration}%`;
  player.onTime((time) => head.style.setProperty("left", percent(time)));
  function showSpan(span) {
    band.hidden = !span;
    if (span) Object.assign(band.style, { left: percent(span.start), right: percent(video.duration - span.end) });
  }
  return { element: h("div", { class: "timeline" }, filmStrip(video, player), band, head), showSpan };
}

function itemRow(item, player, edit) {
  const { span } = item;
  return h(
    "li",
    { class: "row spread" },
    h(
      "div",
      {},
      h("b", {}, item.question.text),
      h(
        "div",
        { class: "row wrap" },
        h("span", { class: "good" }, item.answer.text),
        itemBadges(item),
        h("span", { class: "credit" }, item.question.by.name),
      ),
    ),
    h(
      "div",
      { class: "row" },
      span && h("button", { class: "small quiet", onclick: () => player.playSpan(span) }, `▶ ${spanText(span)}`),
      h("button", { class: "small", onclick: action(() => edit(item)) }, "Edit"),
    ),
  );
}

async function workbench(video, picker, refresh, signal) {
  const player = await createPlayer(videoBase(video), signal);
  const strip = timeline(video, player);
  const list = h("section", { class: "card stack written" });
  const side = h("div", { class: "stack side" });
  const unfinished = h("div", { class: "stack" });
  let items = [];
  let editing = new AbortController();

  async function drawItems() {
    ({ items } = await get("api/project/items", { video: video.id }, signal));
    picker.count(items.filter(({ state }) => state !== "rejected").length);
    const rows = items.toReversed().map((item) => itemRow(item, player, () => open({ item, focus: true })));
    const none = h("p", { class: "note" }, "Watch the video, then ask what only a close watcher could answer.");
    fill(list, h("h2", {}, counted(items.length, "question")), rows.length > 0 ? h("ul", {}, rows) : none);
  }
  function draftRow(draft) {
    const row = h(
      "div",
      { class: "notice" },
      h("span", {}, `Unfinished: ${draft.annotation.question || "no question yet"}`),
      h(
        "div",
        { class: "row" },
        h("button", { class: "small", onclick: action(() => open({ key: draft.key, focus: true })) }, "Resume"),
        h(
          "button",
          { class: "small quiet", onclick: action(() => discardDraft(draft.key).then(() => row.remove())) },
          "Discard",
        ),
      ),
    );
    return row;
  }
  // The form that was open is kept as a draft. Without a `key`, the latest draft of that item is resumed.
  async function open({ item, key, isFresh, focus }) {
    editing.abort();
    editing = new AbortController();
    const until = AbortSignal.any([signal, editing.signal]);
    const drafts = (await myDrafts()).filter((draft) => draft.video === video.id);
    const draft = !isFresh && drafts.find((each) => (key ? each.key === key : each.item === (item?.id ?? 0)));
    const edited = draft?.item ? await get(`api/project/items/${draft.item}`) : item;
    if (until.aborted) return;
    const onEnd = () => Promise.all([open({ isFresh: true, focus: true }), drawItems(), refresh()]);
    const editor = annotationEditor({
      video,
      item: edited,
      draft: draft || undefined,
      player,
      onSpan: strip.showSpan,
      onEnd,
      signal: until,
    });
    fill(
      side,
      editor.element,
      fill(unfinished, drafts.filter((each) => each !== draft).map(draftRow)),
      keyHints(...hints),
    );
    if (focus) editor.focus();
  }

  onKeys(player.keys, signal);
  await Promise.all([drawItems(), open({})]);
  return {
    element: h("div", { class: "workbench" }, h("div", { class: "stack" }, player.element, strip.element), side, list),
    drawItems,
  };
}

export default async function annotatePage({ parts, refresh, signal }) {
  const all = (await get("api/project/videos", {}, signal)).videos;
  const videos = all.filter(({ state }) => state === "kept" || state === "undecided");
  if (videos.length === 0) {
    const step = all.length > 0 ? "filter?show=filtered" : "collect";
    return empty(
      "No videos to annotate",
      h("a", { href: `#/curate/${step}` }, all.length > 0 ? "Keep some" : "Collect some"),
    );
  }
  const [latest] = await myDrafts();
  const wanted = Number(parts[0] ?? latest?.video);
  const video =
    videos.find(({ id }) => id === wanted) ??
    (parts[0] ? undefined : (videos.find(({ questions }) => questions === 0) ?? videos[0]));
  if (!video) return empty("That video is not in use", h("a", { href: "#/curate/annotate" }, "Annotate another"));
  signal.throwIfAborted();
  history.replaceState(null, "", `#/curate/annotate/${video.id}`);

  const picker = videoPicker(videos, video, signal);
  const bench = await workbench(video, picker, refresh, signal).catch((error) => ({ element: failure(error) }));
  const onEnd = () => Promise.all([bench.drawItems?.(), refresh()]);
  const runner = stepRunner({ name: "draft", verb: "Drafted", noun: "question", onEnd, signal });
  const warning = `Have a model draft questions for ${counted(videos.length, "video")}? They are marked as model-labelled, and each needs checking.`;
  const draftAll = h(
    "button",
    { onclick: (event) => confirm(warning) && runner.start()(event) },
    "Draft with a model…",
  );
  return h(
    "div",
    {},
    h("div", { class: "row spread toolbar" }, picker.element, draftAll),
    runner.element,
    bench.element,
  );
}
