/** Flattens slow motion and audio clips. Times are in ticks, and a clip may start or end between two. */
import { mono } from '../../support/render.js';
import { seconds, ticks, TICKS_PER_SECOND } from '../../support/shots/random.js';
import { SAMPLE_RATE, SOUNDS } from '../../support/shots/test-set.js';
import { curveOfKeys } from './flatten-values.js';

const NOISE = 1e-7;
export const lengthOf = (src) => Math.round((SOUNDS[src].channels[0].length / SAMPLE_RATE) * TICKS_PER_SECOND);

/** A pace gives, for a tick, the logarithm of the dilation at its start and at its end. It is linear between them. */
export function paceOfKeys(keys = []) {
  const logs = keys.map(({ at, dilation, ease }) => ({ at, value: Math.log(dilation), ease }));
  const curve = curveOfKeys([{ at: -1, value: 0, ease: 'step' }, ...logs]);
  return (tick) => [curve.at(tick), curve.before(tick + 1)];
}

/** Converts between story ticks and running ticks, under a pace. */
export function clockOf(pace) {
  const within = (tick, share) => {
    const [start, end] = pace(tick);
    const growth = end - start;
    return Math.exp(start) * (Math.abs(growth) < 1e-12 ? share : Math.expm1(growth * share) / growth);
  };
  const starts = [0];
  const startOf = (tick) => {
    while (starts.length <= tick) starts.push(starts.at(-1) + within(starts.length - 1, 1));
    return starts[tick];
  };
  const running = (time) => (time === Infinity ? time : startOf(Math.floor(time)) + within(Math.floor(time), time % 1));
  const story = (runningTime) => {
    let [low, high] = [0, 256];
    for (let step = 0; step < 50; step++) {
      const middle = (low + high) / 2;
      if (running(middle) <= runningTime) low = middle;
      else high = middle;
    }
    return low;
  };
  return { running, story };
}

const isReal = ({ mode }) => mode === 'trigger' || mode === 'realtime';
/** How much of its file a clip plays from its start to a story time. */
const playedBy = (clip, time, { running }) => (isReal(clip) ? running(time) - running(clip.start) : time - clip.start);

/** How long a clip would go on from its start if no shot ended it. */
function ownLength(clip, clock) {
  const rest = clip.loop ? Infinity : lengthOf(clip.src) - clip.offset - clip.head;
  return Math.min(
    rest,
    clip.to === undefined ? (clip.duration ?? Infinity) - clip.head : playedBy(clip, clip.to, clock),
  );
}

/** The part of a clip that one use of a shot lets be heard. `clock` is the shot's. */
export function trimClip(clip, { from, to, shift }, fade, clock) {
  const cutOff = clip.start < from - NOISE ? playedBy(clip, from, clock) : 0;
  if (clip.start >= to - NOISE || clip.cutAt <= from || ownLength(clip, clock) <= cutOff + NOISE) return undefined;
  return {
    ...clip,
    start: Math.max(clip.start, from) + shift,
    to: clip.to === undefined ? undefined : clip.to + shift,
    head: clip.head + cutOff,
    cutIn: cutOff > 0 ? fade : clip.cutIn,
    cutAt: Math.min(clip.cutAt, to) + shift,
    cutOut: clip.cutAt < to ? clip.cutOut : clip.cutAt > to ? fade : Math.max(fade, clip.cutOut),
  };
}

/**
 * Writes a clip as the flat document has it. A document cannot start a clip in the middle of a fade, so a clip with fades
 * gets a file of its own in `files`, in which the fades are already made.
 */
export function writeClip(clip, clock, end, files) {
  const own = ownLength(clip, clock);
  const heard = playedBy(clip, clip.cutAt, clock);
  const length = Math.min(own, heard);
  const written = {
    src: clip.src,
    at: seconds(clip.mode === 'realtime' ? clock.running(clip.start) : clip.start),
    offset: seconds(clip.offset + clip.head),
    duration: length < Infinity ? seconds(length) : undefined,
    fadeIn: clip.cutIn,
    fadeOut: isCut(clip, clock) ? clip.cutOut : 0,
    loop: clip.loop,
  };
  if (!clip.fadeIn && !clip.fadeOut) return written;

  const frames = (time) => Math.round(seconds(time) * SAMPLE_RATE);
  const [source] = SOUNDS[clip.src].channels;
  const ownEnd = frames(clip.head + own);
  // The file may stop after the timeline's end, but so late that the fade at its own end is not heard.
  const needed = playedBy(clip, Math.max(clip.start, end) + 1, clock) + ticks(clip.cutOut);
  const count = frames(clip.head + Math.min(length, needed)) + 2;
  const rise = (distance, fade) => (fade ? Math.max(0, distance) / (fade * SAMPLE_RATE) : 1);
  const samples = Array.from({ length: count }, (_, frame) => {
    const gain = Math.min(1, rise(frame, clip.fadeIn), rise(ownEnd - frame, clip.fadeOut));
    return source[(frames(clip.offset) + frame) % source.length] * gain;
  });
  const src = `faded${Object.keys(files).length}.wav`;
  files[src] = mono(samples, SAMPLE_RATE);
  return { ...written, src, offset: seconds(clip.head), loop: false };
}

/** Whether the end of a shot cuts a clip short. */
export const isCut = (clip, clock) => playedBy(clip, clip.cutAt, clock) < ownLength(clip, clock) - NOISE;
