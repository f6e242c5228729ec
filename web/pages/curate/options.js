import { get } from "../../lib/api.js";
import { fill, fillLazily, h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { empty } from "../../lib/states.js";
import { stepRunner } from "./runner.js";
import { itemView } from "./views.js";

function section(title, items, link) {
  const card = (item) => h("article", { class: "card stack" }, itemView(item));
  const heading = h("div", { class: "row spread toolbar section-head" }, h("h2", {}, title), link);
  return items.length > 0 && [heading, fillLazily(h("div", { class: "item-grid" }), items, card, 30)];
}

export default async function optionsPage({ project, refresh, signal }) {
  if (Object.values(project.items).every((count) => count === 0)) {
    return empty("No questions yet", h("a", { href: "#/curate/annotate" }, "Write some first"));
  }
  const { captioner, llm } = await get("api/about", {}, signal);
  const lists = h("div");
  const runner = stepRunner({
    name: "options",
    verb: "Wrote options for",
    noun: "question",
    onEnd: () => refresh().then(draw),
    signal,
  });
  const start = h("button", { class: "primary", onclick: runner.start() });
  const warning = "Replace the model's options in every question that awaits review?";
  const anew = () => ({ again: true, seed: Math.floor(Math.random() * 1e6) });
  const again = h(
    "button",
    { onclick: (event) => confirm(warning) && runner.start(anew)(event) },
    "Try other options…",
  );

  async function draw() {
    const inState = async (state) => (await get("api/project/items", { state, limit: 300 }, signal)).items;
    const [waiting, written] = await Promise.all([inState("needs_options"), inState("needs_review")]);
    start.textContent = `Write options for ${counted(project.items.needs_options, "question")}`;
    start.hidden = waiting.length === 0;
    again.hidden = waiting.length + written.length === 0;
    fill(
      lists,
      section("Waiting", waiting, h("a", { href: "#/curate/review?show=needs_options" }, "Write options yourself")),
      section("Written", written, h("a", { href: "#/curate/review" }, "Go on to review →")),
      again.hidden && empty("Every question has its options and is decided"),
    );
  }
  await draw();
  const who =
    captioner === llm
      ? `${llm} looks at the video and proposes wrong answers, and the best become`
      : `${captioner} looks at the video and proposes wrong answers, and ${llm} makes them`;
  const note = h("p", { class: "note" }, `${who} four options with yours. The right one's place is balanced.`);
  return h(
    "div",
    {},
    h("div", { class: "row spread toolbar" }, note, h("div", { class: "row wrap" }, again, start)),
    runner.element,
    lists,
  );
}
