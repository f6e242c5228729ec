import { address, get } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { counted, sourceNames, spanText } from "../../lib/format.js";
import { still } from "../../lib/player.js";
import { busy, empty, failure } from "../../lib/states.js";

function result(moment, video) {
  const middle = (moment.start + moment.end) / 2;
  return h(
    "a",
    { class: "video-card", href: address(`#/videos/${moment.video}`, { t: moment.start }) },
    h(
      "div",
      { class: "poster" },
      video?.has_picture === false ? "♪" : still(`api/videos/${moment.video}`, middle, 480),
      h("span", { class: "length" }, spanText(moment)),
    ),
    h("div", { class: "quote" }, h("span", { class: "badge" }, sourceNames[moment.source]), ` ${moment.text}`),
    h("div", { class: "facts" }, video?.name),
  );
}

export function searchResults(words, videos, signal) {
  const element = h("section", { "aria-label": "Results" });
  const byId = new Map(videos.map((video) => [video.id, video]));

  function show(found) {
    const leftOut =
      found.not_indexed > 0 ? ` Not indexed, so not searched: ${counted(found.not_indexed, "video")}.` : "";
    const summary = `${counted(found.results.length, "moment")} from a search of ${counted(found.videos, "video")}.${leftOut}`;
    const cards = found.results.map((moment) => result(moment, byId.get(moment.video)));
    fill(
      element,
      h(
        "p",
        { class: "row spread toolbar" },
        h("span", { class: "muted" }, summary),
        h("a", { href: "#/" }, "All videos"),
      ),
      cards.length ? h("div", { class: "video-grid" }, cards) : empty("Nothing was found", "Try other words."),
    );
  }
  function search() {
    fill(element, busy("Searching"));
    get("api/search", { q: words, limit: 24 }, signal).then(show, (error) => fill(element, failure(error, search)));
  }
  search();
  return element;
}
