import { get } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { clock, counted } from "../../lib/format.js";
import { videoChooser } from "../../lib/video-chooser.js";
import { stepRunner } from "./runner.js";
import { card, field } from "./views.js";

function fromLibrary(videos, runner) {
  if (videos.length === 0) {
    const where = h("a", { href: "#/" }, "Upload some");
    return h("p", { class: "note" }, "The library has no videos. ", where, ", or start the server on a folder.");
  }
  const chooser = videoChooser(videos);
  const category = h("input", { placeholder: "Each video's subfolder" });
  const input = () => ({ videos: chooser.chosen(), category: category.value });
  return h(
    "form",
    { class: "stack", onsubmit: runner.start(input) },
    chooser.element,
    field("Category", category),
    h("div", {}, h("button", { class: "primary" }, "Add to the project")),
  );
}

function fromWeb(hosts, runner) {
  if (hosts.length === 0) {
    const option = h("code", {}, "--download-from youtube.com");
    return h(
      "p",
      { class: "note" },
      "Downloads are off. To allow a site, install yt-dlp and start the server with ",
      option,
      ".",
    );
  }
  const lines = h("textarea", { rows: 4, required: true });
  const category = h("input", { placeholder: "The words of each search" });
  const results = h("input", { type: "number", min: 1, max: 5000, value: 20, required: true });
  const isUrl = (line) => /^https?:/i.test(line);
  function input() {
    const given = lines.value.split("\n").map((line) => line.trim());
    const searches = given.filter((line) => line && !isUrl(line));
    return { urls: given.filter(isUrl), searches, category: category.value, results: results.valueAsNumber };
  }
  return h(
    "form",
    { class: "stack", onsubmit: runner.start(input) },
    field(hosts.includes("youtube.com") ? "URLs or searches, one on each line" : "URLs, one on each line", lines),
    h("div", { class: "pair" }, field("Category of the downloads", category), field("Most from each list", results)),
    h(
      "div",
      { class: "row spread" },
      h("span", { class: "note" }, `From ${hosts.join(", ")}`),
      h("button", {}, "Download"),
    ),
  );
}

function byCategory(videos) {
  if (videos.length === 0)
    return h("p", { class: "note" }, "Nothing yet. The videos that you add stay where they are.");
  const number = (text, tag = "td") => h(tag, { class: "number" }, text);
  const row = ([name, some]) =>
    h(
      "tr",
      {},
      h("td", {}, name || h("span", { class: "muted" }, "No category")),
      number(String(some.length)),
      number(clock(some.reduce((sum, { duration }) => sum + duration, 0))),
    );
  const groups = [...Map.groupBy(videos, ({ category }) => category)].sort(([a], [b]) => a.localeCompare(b));
  return [
    h(
      "table",
      {},
      h("tr", {}, h("th", {}, "Category"), number("Videos", "th"), number("Length", "th")),
      groups.map(row),
    ),
    h(
      "div",
      { class: "row" },
      h("a", { class: "button", href: "#/curate/filter" }, `Filter ${counted(videos.length, "video")} →`),
    ),
  ];
}

export default async function collectPage({ project, refresh, signal }) {
  const collected = h("div", { class: "stack" });
  const draw = async () => fill(collected, byCategory((await get("api/project/videos", {}, signal)).videos));
  const [library] = await Promise.all([get("api/videos", {}, signal), draw()]);
  const onEnd = () => Promise.all([draw(), refresh()]);
  const runner = stepRunner({ name: "collect", verb: "Added", noun: "video", onEnd, signal });
  const usable = library.videos.filter((video) => video.has_picture || video.state === "unread");
  return h(
    "div",
    {},
    runner.element,
    h(
      "div",
      { class: "halves" },
      card("From the library", fromLibrary(usable, runner)),
      h(
        "div",
        { class: "stack" },
        card("In the project", collected),
        card("From the web", fromWeb(project.download_hosts, runner)),
      ),
    ),
  );
}
