import { address, get } from "./api.js";
import { h } from "./dom.js";
import { piecesAt, playPieces } from "./pieces.js";
import { failure } from "./states.js";

// A frame of the video at an address such as "api/videos/ID". With no time, one that stands for it.
export function still(base, at, size) {
  const hide = (event) => event.target.classList.add("absent");
  return h("img", {
    class: "still",
    loading: "lazy",
    alt: "",
    src: address(`${base}/still`, { at, size }),
    onerror: hide,
  });
}

// A player for the video at such an address, whatever its codecs. `keys` is for onKeys().
export async function createPlayer(base, signal) {
  const media = await get(`${base}/media`, {}, signal);
  const poster = media.width > 0 && `${base}/still`;
  const video = h("video", { controls: true, playsinline: true, preload: "metadata", poster });
  const problem = h("div");
  const shape = media.width > 0 ? `${media.width} / ${media.height}` : "6 / 1";
  const element = h("div", { class: "player", style: { "--shape": shape } }, video, problem);

  function usePieces() {
    const time = video.currentTime;
    problem.replaceChildren();
    playPieces(video, media, piecesAt(base, signal), signal).catch((error) => {
      if (!signal.aborted) problem.replaceChildren(failure(error, usePieces));
    });
    if (time > 0) video.currentTime = time;
  }
  if (media.type && video.canPlayType(media.type)) {
    video.addEventListener("error", usePieces, { once: true, signal });
    video.src = `${base}/file`;
  } else {
    usePieces();
  }
  signal.addEventListener("abort", () => {
    video.removeAttribute("src");
    video.load();
  });

  // A browser may refuse to play before the user has touched the page, and its own button still works then.
  const play = () => video.play().catch(() => {});
  // A little past the time, so that rounding does not show the frame before a cut.
  const seek = (time) => {
    video.currentTime = Math.max(0, Math.min(time + 0.005, media.duration));
  };
  let spanEnd = null;
  function stopAtSpanEnd() {
    if (spanEnd === null) return;
    if (video.currentTime < spanEnd) return requestAnimationFrame(stopAtSpanEnd);
    // Well past it, the user has gone elsewhere.
    if (video.currentTime < spanEnd + 0.5) video.pause();
    spanEnd = null;
  }
  function playSpan({ start, end }) {
    seek(start);
    spanEnd = Math.max(start + 0.02, end - 0.08);
    play();
    requestAnimationFrame(stopAtSpanEnd);
    element.scrollIntoView({ block: "nearest" });
  }

  const toggle = () => (video.paused ? play() : video.pause());
  const keys = {
    " ": toggle,
    k: toggle,
    j: () => seek(video.currentTime - 5),
    l: () => seek(video.currentTime + 5),
  };
  // Calls back with the time whenever it changes.
  const onTime = (callback) => {
    for (const name of ["timeupdate", "seeking"]) video.addEventListener(name, () => callback(video.currentTime));
  };
  return { element, video, media, seek, playSpan, onTime, keys };
}
