import { h } from "../../lib/dom.js";
import { clock } from "../../lib/format.js";
import { followPlayback } from "./following.js";

const names = { captions: "Captions", speech: "Speech", screen_text: "Text on screen" };

function track(name, segments, player) {
  const line = ({ start, text }) =>
    h("button", { tabindex: -1, onclick: () => player.seek(start) }, h("time", {}, clock(start)), h("span", {}, text));
  const list = h("div", { class: "track" }, segments.map(line));
  followPlayback(list, segments, player);
  return h("section", { class: "card", "aria-label": name }, h("h2", {}, name), list);
}

// A list for each track that holds anything, in step with the player.
export function tracks(timeline, player) {
  return Object.entries(names).map(([key, name]) => timeline[key].length > 0 && track(name, timeline[key], player));
}
