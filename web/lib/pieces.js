import { request } from "./api.js";

const codecs = { picture: 'video/mp4; codecs="avc1.42E01F"', sound: 'audio/mp4; codecs="mp4a.40.2"' };

const Source = window.MediaSource ?? window.ManagedMediaSource;

export const canPlayPieces = () => Object.values(codecs).every((type) => Source?.isTypeSupported(type));

function next(target, names, signal) {
  const done = new AbortController();
  const options = { signal: AbortSignal.any([signal, done.signal]) };
  return new Promise((resolve) => {
    for (const name of names) target.addEventListener(name, resolve, options);
  }).finally(() => done.abort());
}

// Plays a file from the pieces that the server converts on demand, so any codec starts at once and seeks anywhere.
// `media` is the shape Media. `load(track, number)` gives a response, and `ahead` counts pieces. It runs until
// `signal` aborts, and throws if a piece cannot be had.
export async function playPieces(video, media, load, signal, ahead = 3) {
  const source = new Source();
  video.disableRemotePlayback = true;
  video.src = URL.createObjectURL(source);
  await next(source, ["sourceopen"], signal);
  URL.revokeObjectURL(video.src);
  source.duration = media.duration;
  const tracks = [media.width > 0 && "picture", media.has_sound && "sound"].filter(Boolean);
  const buffers = tracks.map((track) => source.addSourceBuffer(codecs[track]));
  const length = media.piece_seconds;
  const count = Math.ceil(media.duration / length);
  const added = new Set();

  async function add(track, buffer, number) {
    const response = await load(track, number);
    const bytes = await response.arrayBuffer();
    buffer.timestampOffset = Number(response.headers.get("Vidask-Offset"));
    if (track === "sound") {
      // It overlaps its neighbours. The window's start may never pass its end.
      buffer.appendWindowEnd = Number.POSITIVE_INFINITY;
      buffer.appendWindowStart = number * length;
      buffer.appendWindowEnd = Math.min((number + 1) * length, media.duration);
    }
    buffer.appendBuffer(bytes);
    await next(buffer, ["updateend"], signal);
  }

  // A browser that runs out of room would drop pieces without telling.
  async function dropFarFrom(here) {
    for (const number of [...added].filter((known) => Math.abs(known - here) > 4 * ahead)) {
      added.delete(number);
      for (const buffer of buffers) {
        buffer.remove(number * length, (number + 1) * length);
        await next(buffer, ["updateend"], signal);
      }
    }
  }

  while (!signal.aborted) {
    const here = Math.min(Math.floor(video.currentTime / length), count - 1);
    let wanted = here;
    while (added.has(wanted)) wanted += 1;
    if (wanted === count && source.readyState === "open") source.endOfStream();
    if (wanted === count || wanted > here + ahead) {
      await next(video, ["timeupdate", "seeking"], signal);
      continue;
    }
    await dropFarFrom(here);
    await Promise.all(tracks.map((track, i) => add(track, buffers[i], wanted)));
    added.add(wanted);
  }
}

// A `load` for playPieces(), from an address such as "api/videos/ID".
export const piecesAt = (base, signal) => (track, number) => request(`${base}/pieces/${track}/${number}`, { signal });
