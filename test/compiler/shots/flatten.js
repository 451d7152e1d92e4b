/**
 * Turns the nested documents of `random-shots.js` into one document with no shots, by the rules in the manual. It uses
 * nothing from lib, and counts in whole ticks, so it has no rounding errors of the kind that the compiler has.
 */
import { posix } from 'node:path';
import { seconds, ticks } from '../../support/shots/random.js';
import { SOUNDS } from '../../support/shots/test-set.js';
import { clockOf, isCut, lengthOf, paceOfKeys, trimClip, writeClip } from './flatten-sound.js';
import {
  constant,
  curveOfClips,
  curveOfKeys,
  keysOf,
  keysOfLayers,
  overlay,
  trimLayers,
  trimRtpcLayers,
} from './flatten-values.js';

const ALWAYS = { from: -Infinity, to: Infinity };
/** A cut at the very end of a shot comes this many ticks before the next shot's first cut. */
const CLOSING = 1e-7;
const byKey = (items, key) =>
  [...new Set(items.map((item) => item[key]))].map((name) => [name, items.filter((item) => item[key] === name)]);
const known = new WeakMap();

/** What a document holds, with its shots filled in. */
export function contentsOf(src, documents) {
  if (!known.has(documents[src])) known.set(documents[src], readDocument(src, documents));
  return known.get(documents[src]);
}

function readDocument(src, documents) {
  const { tracks, dilation = [], duration: written } = documents[src];
  const pathOf = (relative) => posix.join(posix.dirname(src), relative);
  const itemsOf = (type, list) => tracks.flatMap((track) => (track.type === type ? track[list] : []));

  const definitions = new Map();
  const rangeOf = (name) => definitions.get(name)();
  const timeOf = (time) => {
    if (typeof time === 'number') return ticks(time);
    const [, name, end, plus = 0] = /^([^.]+)(\.end)?(?:\+(.*))?$/.exec(time);
    return Math.max(0, rangeOf(name)[end ? 'end' : 'at']) + ticks(plus);
  };
  const define = (name, at, delay, length) =>
    definitions.set(name, () => ({
      at: Math.max(0, timeOf(at) + delay),
      end: Math.max(0, timeOf(at) + delay + length),
    }));
  for (const { id, at, audio, duration } of itemsOf('dialogue', 'lines'))
    define(id, at, 0, audio ? lengthOf(pathOf(audio)) : ticks(duration));
  const uses = new Map();
  for (const clip of itemsOf('sequence', 'clips')) {
    const shot = contentsOf(pathOf(clip.src), documents);
    const from = ticks(clip.offset ?? 0);
    define(clip.id, clip.at, 0, clip.duration === undefined ? shot.duration - from : ticks(clip.duration));
    for (const [name, { at, end }] of shot.names) define(`${clip.id}/${name}`, clip.at, at - from, end - at);
    uses.set(clip, { shot, from });
  }
  for (const [{ id }, use] of uses) {
    const { at, end } = rangeOf(id);
    use.to = Math.min(use.from + end - at, use.shot.hasDuration ? use.shot.duration : Infinity);
    Object.assign(use, { shift: at - use.from, showsEnd: use.to >= use.shot.duration });
  }

  const ownPace = paceOfKeys(dilation);
  const paces = [];
  const pace = (tick) =>
    (paces[tick] ??= [...uses.values()]
      .filter(({ from, to, shift }) => from <= tick - shift && tick - shift < to)
      .map(({ shot, shift }) => shot.pace(tick - shift))
      .reduce(([a, b], [c, d]) => [a + c, b + d], ownPace(tick)));
  const clock = clockOf(pace);

  const all = { layers: [], rtpcLayers: [], events: [], cuts: [], notes: [], lines: [], clips: [], stems: [] };
  let end = Math.max(0, ...dilation.map(({ at }) => ticks(at)));
  const reach = (tick) => ((end = Math.max(end, tick)), tick);
  const newClip = (fields) => ({ offset: 0, head: 0, cutAt: Infinity, cutIn: 0, cutOut: 0, isOwn: true, ...fields });
  const readers = {
    property({ target, keys }) {
      all.layers.push({ target, ...curveOfKeys(keys), ...ALWAYS });
      reach(ticks(keys.at(-1).at));
    },
    rise({ target, base, at, duration }) {
      const keys = [0, duration].map((time) => ({ at: at + time, value: base + time }));
      all.layers.push({ target, ...curveOfKeys(keys), ...ALWAYS, isOwn: true });
      reach(ticks(at + duration));
    },
    animation({ target, clips }) {
      all.layers.push({ target: `${target}/Arm.position.x`, ...curveOfClips(clips), ...ALWAYS, startsPaused: true });
      reach(ticks(clips.at(-1).at + clips.at(-1).duration));
    },
    rtpc({ keys }) {
      all.rtpcLayers.unshift({ ...curveOfKeys(keys), ...ALWAYS });
      reach(ticks(keys.at(-1).at));
    },
    camera({ cuts }) {
      for (const cut of cuts)
        all.cuts.push({ ...cut, at: reach(ticks(cut.at + (cut.blend ?? 0))) - ticks(cut.blend ?? 0) });
    },
    cue: ({ cues }) =>
      all.events.push(...cues.map(({ name, at }) => ({ list: 'cues', name, at: reach(timeOf(at)), edge: 0 }))),
    wait: ({ waits: [{ name, at }] }) => all.events.push({ list: 'waits', name, at: reach(timeOf(at)), edge: 0 }),
    note: ({ instrument, notes: [{ at, duration }] }) =>
      all.notes.push({ instrument, at: timeOf(at), end: reach(timeOf(at) + ticks(duration)) }),
    mouth() {},
    dialogue({ speaker, lines }) {
      if (lines.some(({ audio }) => audio)) all.stems.push({ name: speaker, isOwn: true });
      for (const { id, text, audio } of lines) {
        const range = rangeOf(id);
        all.lines.push({ speaker, text, ...range, clip: audio && newClip({ src: pathOf(audio), start: range.at }) });
        reach(range.end);
      }
    },
    audio({ name, mode, clips }) {
      all.stems.push({ name, isOwn: true });
      for (const { src, at, offset = 0, duration, to, ...rest } of clips) {
        const start = mode === 'realtime' ? clock.story(ticks(at)) : ticks(at);
        const times = { start, offset: ticks(offset), duration: duration && ticks(duration), to: to && ticks(to) };
        const clip = newClip({ ...rest, name, mode, src: pathOf(src), ...times });
        all.clips.push(clip);
        reach(clip.to ?? start + (clip.duration ?? (clip.loop ? 0 : lengthOf(clip.src) - clip.offset)));
      }
    },
    sequence({ clips }) {
      for (const clip of clips) {
        for (const [list, items] of Object.entries(placeShot(clip, uses.get(clip)))) all[list].push(...items);
        reach(rangeOf(clip.id).end + ticks(clip.soundTail ?? 0));
      }
    },
  };
  for (const track of tracks) readers[track.type](track);

  const names = new Map([...definitions.keys()].map((name) => [name, rangeOf(name)]));
  const hasDuration = written !== undefined;
  const isPastLimit = [...uses.values()].some(
    ({ shot, from, to, shift }) =>
      shot.isPastLimit ||
      Array.from({ length: to - from }, (_, tick) => pace(from + tick + shift))
        .flat()
        .some((log) => Math.exp(log) < 0.999 / 16 || Math.exp(log) > 256 * 1.001),
  );
  return { ...all, names, pace, clock, isPastLimit, hasDuration, duration: hasDuration ? ticks(written) : end };
}

/** A clip with a fade-out and no end of its own fades out where its document ends. A loop may be shown past that end. */
function withOwnEnd(clip, { hasDuration, duration }, heardUntil) {
  const isOpen = clip.isOwn && clip.fadeOut && (clip.duration ?? clip.to) === undefined;
  const to = hasDuration ? duration : clip.loop ? Math.max(duration, heardUntil) : undefined;
  return { ...clip, isOwn: false, to: isOpen ? to : clip.to };
}

function placeShot({ cast = {}, soundLead = 0, soundTail = 0, soundFade = 0 }, use) {
  const { shot, from, to, shift, showsEnd } = use;
  const heard = { from: from - Math.min(ticks(soundLead), from, from + shift), to: to + ticks(soundTail), shift };
  heard.showsEnd = heard.to >= shot.duration;
  const recast = (name) => name.replace(/^\w+/, (role) => cast[role] ?? role);
  const isShown = (at) => (from <= at && at < to) || (showsEnd && at === to);
  const placeClip = (clip) => trimClip(withOwnEnd(clip, shot, heard.to), heard, soundFade, shot.clock);
  const cuts = [...shot.cuts].sort((a, b) => a.at - b.at);
  const opening = cuts.filter(({ at }) => at < from).slice(-1);
  return {
    layers: byKey(shot.layers, 'target').flatMap(([target, layers]) =>
      trimLayers(layers, use).map((layer) => ({ ...layer, target: recast(target) })),
    ),
    rtpcLayers: trimRtpcLayers(shot.rtpcLayers, heard),
    // `edge` is negative at the end of a shot and positive at its start. What ends an inner shot stays with that shot.
    events: shot.events
      .filter(({ at, edge }) => (edge < 0 ? (from < at || from === 0) && at <= to : isShown(at)))
      .map(({ at, edge, ...event }) => ({ ...event, at: at + shift, edge: edge + (at === from) - (at === to) })),
    cuts: [...opening.map((cut) => ({ ...cut, at: from, blend: 0 })), ...cuts.filter(({ at }) => isShown(at))].map(
      (cut) => ({ ...cut, camera: recast(cut.camera), at: Math.min(cut.at, to - CLOSING) + shift }),
    ),
    notes: shot.notes
      .filter(({ at }) => from <= at && at < to)
      .map((note) => ({ ...note, at: note.at + shift, end: Math.min(note.end, to) + shift })),
    lines: shot.lines
      .filter(({ at, end }) => at < heard.to && end > heard.from)
      .map(({ speaker, text, at, end, clip }) => ({
        speaker: recast(speaker),
        text,
        at: Math.max(at, heard.from) + shift,
        end: Math.min(end, heard.to) + shift,
        clip: clip && placeClip(clip),
      })),
    stems: shot.stems.map(({ name }) => ({ name: recast(name), isOwn: false })),
    clips: shot.clips.flatMap((clip) => placeClip(clip) ?? []),
  };
}

/**
 * Returns the flat document and its audio files. Undefined if its slow motion is past what one document can have, or if
 * the product in any shot is past the manual's limit, even in a part that is trimmed off.
 */
export function flatten(documents) {
  const main = contentsOf('main.json', documents);
  const { duration, clock, pace, isPastLimit } = main;
  if (isPastLimit) return undefined;
  // The stretcher reads ahead, so the slow motion after the end counts too.
  const dilation = Array.from({ length: duration + 10 }, (_, tick) =>
    pace(tick).map((log, side) => ({
      at: seconds(tick + side),
      dilation: 2 ** Number(Math.log2(Math.exp(log)).toFixed(13)),
      ease: 'linear',
    })),
  ).flat();
  if (dilation.some((key) => key.dilation < 0.25 || key.dilation > 16)) return undefined;

  const files = { ...SOUNDS };
  // The end of the whole timeline also ends the fade-out of a shot's clip that nothing else has ended.
  const withEnd = (clip) => withOwnEnd({ ...clip, isOwn: !isCut(clip, clock) }, { hasDuration: true, duration });
  const write = (clip) => writeClip(withEnd(clip), clock, duration, files);
  const writeLine = ({ text, at, end, clip }) => {
    const { src, offset, duration, fadeIn, fadeOut } = clip ? write(clip) : {};
    return {
      text,
      at: seconds(at),
      duration: seconds(end - at),
      audio: clip && { src, offset, duration, fadeIn, fadeOut },
    };
  };
  const isHeard = (clip) => clip.start < (withEnd(clip).to ?? Infinity);
  const stems = byKey([{ name: 'bed', mode: 'stretch' }, ...main.clips.filter(isHeard)], 'name');
  const events = byKey(
    [...main.events].sort((a, b) => a.at - b.at || a.edge - b.edge),
    'list',
  );
  const [own] = main.rtpcLayers.filter(({ from }) => from < 0);
  const rtpc = overlay(
    own ?? constant(0),
    main.rtpcLayers.filter((layer) => layer !== own),
  );
  const tracks = [
    ...byKey(main.layers, 'target').map(([target, layers]) => ({
      type: 'property',
      target,
      keys: keysOfLayers(layers, duration),
    })),
    { type: 'rtpc', rtpc: 'fear', keys: keysOf(() => rtpc, duration + 10) },
    { type: 'camera', cuts: main.cuts.map((cut) => ({ ...cut, at: seconds(cut.at) })) },
    ...events.map(([list, items]) => ({
      type: list.slice(0, -1),
      [list]: items.map(({ name, at }) => ({ name, at: seconds(at) })),
    })),
    ...main.notes.map(({ instrument, at, end }) => ({
      type: 'note',
      instrument,
      notes: [{ at: seconds(at), to: seconds(end), note: 'C4' }],
    })),
    ...byKey(main.lines, 'speaker').flatMap(([speaker, lines]) => [
      { type: 'dialogue', speaker, lines: lines.map(writeLine) },
      { type: 'mouth', speaker, target: `${speaker}.position.z` },
    ]),
    ...stems.map(([name, clips]) => ({
      type: 'audio',
      name,
      mode: clips[0].mode,
      content: name === 'bed' ? 'music' : 'effects',
      clips: clips.filter(({ src }) => src).map(write),
    })),
  ];
  // Stems with sound in common are stretched together, and their order decides how. The main document's come first.
  const stemNames = [...main.stems].sort((a, b) => b.isOwn - a.isOwn).map(({ name }) => name);
  const rank = ({ name, speaker }) => stemNames.indexOf(name ?? speaker);
  tracks.sort((a, b) => rank(a) - rank(b));
  const { rtpcs } = documents['main.json'];
  return { files, document: { version: 1, duration: seconds(duration), dilation, rtpcs, tracks } };
}
