import { fillLazily, h } from "./dom.js";
import { clock, counted } from "./format.js";

// A list of the library's videos to tick. chosen() gives their ids.
export function videoChooser(videos) {
  const chosen = new Set();
  const list = h("div", { class: "choices", role: "group", "aria-label": "Videos" });
  const count = h("span", { class: "note", role: "status" });
  const filter = h("input", {
    type: "search",
    placeholder: "Filter by name",
    "aria-label": "Filter by name",
    oninput: draw,
  });
  const all = h("input", { type: "checkbox", onchange: tickAll });
  const matching = () => videos.filter(({ name }) => name.toLowerCase().includes(filter.value.toLowerCase()));

  function tick(id, isChosen) {
    if (isChosen) chosen.add(id);
    else chosen.delete(id);
  }
  function tickAll() {
    for (const { id } of matching()) tick(id, all.checked);
    draw();
  }
  function tell() {
    count.textContent = `${chosen.size} of ${counted(videos.length, "video")}`;
    all.checked = matching().length > 0 && matching().every(({ id }) => chosen.has(id));
  }
  function row({ id, name, duration, state }) {
    const onchange = (event) => {
      tick(id, event.target.checked);
      tell();
    };
    const box = h("input", { type: "checkbox", checked: chosen.has(id), onchange });
    const note = state === "failed" ? "cannot be read" : duration > 0 && clock(duration);
    return h("label", {}, box, h("span", {}, name), note && h("span", { class: "note" }, note));
  }
  function draw() {
    fillLazily(list, matching(), row);
    tell();
  }

  draw();
  const heading = h("div", { class: "row spread" }, h("label", { class: "row" }, all, "All"), count);
  return {
    element: h("div", { class: "stack" }, filter, heading, list),
    chosen: () => videos.map(({ id }) => id).filter((id) => chosen.has(id)),
  };
}
