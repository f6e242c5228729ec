import { get, post, remove } from "../lib/api.js";
import { fill, h, keyHints, onKeys } from "../lib/dom.js";
import { clock, counted } from "../lib/format.js";
import { followJob, refreshJobs, watchJobs } from "../lib/jobs.js";
import { createPlayer } from "../lib/player.js";
import { action, failure } from "../lib/states.js";
import { conversation } from "./video/conversation.js";
import { shotStrip } from "./video/strip.js";
import { tracks } from "./video/tracks.js";

function factsOf(media, timeline) {
  return [
    clock(media.duration),
    media.width > 0 && `${media.width}×${media.height}`,
    timeline?.shots.length > 0 && counted(timeline.shots.length, "shot"),
    typeof timeline?.complexity === "number" && `complexity ${timeline.complexity.toFixed(1)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function deleteButton(video) {
  const deleteIt = async () => {
    if (!confirm(`Delete the upload ${video.name}?`)) return;
    await remove(`api/videos/${video.id}`);
    sessionStorage.removeItem(video.id);
    location.hash = "#/";
  };
  return video.is_upload && h("button", { class: "quiet bad", onclick: action(deleteIt) }, "Delete");
}

// Shows the video's index job, or offers one.
function indexing(video, timeline, signal) {
  const place = h("div", { class: "card" });
  if (video.job) {
    get(`api/jobs/${video.job}`).then(
      (job) => followJob(job, place, signal),
      (error) => fill(place, failure(error)),
    );
    return place;
  }
  if (timeline && (timeline.complexity !== null || !video.has_picture)) return null;
  const start = action(async () => {
    await post("api/index", { videos: [video.id] });
    await refreshJobs();
  });
  const offer = timeline ? "Its complexity has not been measured." : "Index it to see its shots, captions and speech.";
  const button = h("button", { class: "primary", onclick: start }, timeline ? "Measure" : "Index");
  return fill(place, h("div", { class: "row spread" }, offer, button));
}

export default async function videoPage({ parts: [id], query, signal }) {
  const base = `api/videos/${id}`;
  const video = await get(base);
  document.title = `${video.name} · vidask`;
  const facts = h("span", { class: "muted" });
  const head = h("div", { class: "page-head" }, h("div", {}, h("h1", {}, video.name), facts), deleteButton(video));
  const player = await createPlayer(base, signal).catch((error) => ({ error }));
  if (player.error) return h("div", {}, head, failure(player.error));
  if (query.has("t")) player.seek(Number(query.get("t")) || 0);

  const [overview, lines] = [h("div", { class: "stack overview" }), h("div", { class: "lines" })];
  let strip = null;
  let shown;
  let drawing = new AbortController();
  async function update() {
    const now = await get(base, {}, signal);
    const state = JSON.stringify(now);
    if (state === shown) return;
    shown = state;
    const timeline = ["indexed", "partial"].includes(now.state) ? await get(`${base}/timeline`, {}, signal) : null;
    if (state !== shown) return;
    drawing.abort();
    drawing = new AbortController();
    facts.textContent = factsOf(player.media, timeline);
    strip = timeline?.shots.length ? shotStrip(base, timeline, player) : null;
    const problem = now.problem && failure({ message: now.problem });
    fill(overview, problem, strip?.element, indexing(now, timeline, AbortSignal.any([signal, drawing.signal])));
    fill(lines, timeline && tracks(timeline, player));
  }
  await update();
  // The header tells of a lost connection.
  watchJobs(() => update().catch(() => {}), signal);

  const talk = conversation(video, player, (evidence) => strip?.mark(evidence), signal);
  onKeys({ ...player.keys, "[": () => strip?.step(-1), "]": () => strip?.step(1), "/": talk.focus }, signal);
  const hints = keyHints(
    ["/", "ask"],
    ["K", "play or pause"],
    ["J L", "5 s back or on"],
    ["[ ]", "previous or next shot"],
  );
  return h("div", {}, head, h("div", { class: "video-page" }, player.element, overview, talk.element, lines), hints);
}
