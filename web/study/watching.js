import { fill, h } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { playPieces } from "../lib/pieces.js";
import { busy, progressBar } from "../lib/states.js";
import { fetchAsParticipant, isPassing, persist, send } from "./server.js";

// The server keeps pieces that are past to itself, but cannot keep a browser from seeking in the few that it holds.
function keepGoingForward(video, start) {
  let furthest = start;
  video.addEventListener("timeupdate", () => {
    if (!video.seeking) furthest = Math.max(furthest, video.currentTime);
  });
  video.addEventListener("seeking", () => {
    if (Math.abs(video.currentTime - furthest) > 0.1) video.currentTime = furthest;
  });
  video.addEventListener("ratechange", () => {
    if (video.playbackRate !== 1) video.playbackRate = 1;
  });
  video.addEventListener("contextmenu", (event) => event.preventDefault());
}

// Hides the picture whenever it stands still, so that a frame cannot be studied.
function coverFor(video, signal) {
  const cover = h("div", { class: "cover" }, busy("Loading the video"));
  const put = (...content) => {
    fill(cover, content).hidden = false;
    cover.querySelector("button")?.focus();
  };
  const play = () => video.play().catch((error) => error.name === "NotAllowedError" && offerToContinue());
  const offerToContinue = () => put(h("p", {}, "Paused"), h("button", { class: "primary", onclick: play }, "Continue"));
  video.addEventListener("playing", () => cover.toggleAttribute("hidden", true));
  video.addEventListener("waiting", () => put(busy("Waiting for the video. You will miss none of it.")));
  video.addEventListener("pause", offerToContinue, { signal });
  video.addEventListener("loadedmetadata", () => (document.hidden ? offerToContinue() : play()));
  document.addEventListener("visibilitychange", () => document.hidden && video.pause(), { signal });
  return { cover, put };
}

// Plays the shape Watch to its end, and then calls onEnd with the next turn.
export function screen(watch, { signal, onEnd, onFault }) {
  const base = `api/viewings/${watch.viewing}`;
  const video = h("video", { playsinline: true, disablepictureinpicture: true, "aria-label": "The video" });
  const ending = new AbortController();
  const playing = AbortSignal.any([signal, ending.signal]);
  const { cover, put } = coverFor(video, playing);
  const [bar, time] = [progressBar(0, "How much has played"), h("span", { class: "muted number" })];
  const fail = (error) => signal.aborted || onFault(error);
  const tell = (position, options) => send(`${base}/position`, { position }, options);

  // The whole body is read here, so that a piece which is cut short is asked for again.
  const load = (track, number) => {
    const once = async (limit) => {
      const response = await fetchAsParticipant(`${base}/pieces/${track}/${number}`, { signal: limit });
      return new Response(await response.arrayBuffer(), response);
    };
    return persist(once, playing, 90);
  };

  let told = watch.position;
  function report() {
    if (video.currentTime <= told) return;
    const note = (turn) => {
      told = turn.watch?.position ?? watch.end;
    };
    tell(video.currentTime, { keepalive: true }).then(
      note,
      (error) => isPassing(error) || playing.aborted || fail(error),
    );
  }

  // The server's clock may be a moment behind.
  async function finish() {
    ending.abort();
    video.pause();
    put(busy("The questions are coming"));
    const once = async (limit) => {
      const turn = await tell(watch.end, { signal: limit });
      if (turn.stage === "watch") throw { code: "too_early" };
      return turn;
    };
    await persist(once, signal).then(onEnd, fail);
  }

  function follow() {
    const [played, length] = [Math.max(video.currentTime - watch.start, 0), watch.end - watch.start];
    bar.value = played / length;
    time.textContent = `${clock(Math.min(played, length))} / ${clock(length)}`;
    if (video.ended || video.currentTime >= watch.end) finish();
  }

  keepGoingForward(video, watch.position);
  const media = { duration: watch.end, width: 1, has_sound: watch.has_sound, piece_seconds: watch.piece_seconds };
  playPieces(video, media, load, playing, watch.lead / watch.piece_seconds).catch(
    (error) => playing.aborted || fail(error),
  );
  video.currentTime = watch.position;
  follow();
  for (const name of ["timeupdate", "ended"]) video.addEventListener(name, follow, { signal: playing });
  video.addEventListener("error", () => fail(new Error("The browser could not play the video.")), { signal: playing });
  addEventListener("pagehide", report, { signal: playing });
  const reports = setInterval(report, 1000);
  playing.addEventListener("abort", () => clearInterval(reports));
  return h(
    "section",
    { class: "stack" },
    h("div", { class: "screen" }, video, cover),
    h("div", { class: "row" }, bar, time),
  );
}
