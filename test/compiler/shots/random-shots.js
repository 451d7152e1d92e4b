/** Makes random nested documents. */
import { randomOf, ticks } from '../../support/shots/random.js';
import { ACTORS, CAMERAS, SOUNDS } from '../../support/shots/test-set.js';
import { contentsOf } from './flatten.js';

const DEEPEST = 4;
/** A longer shot is always trimmed, which keeps the renders short. In ticks. */
const LONGEST_WHOLE_SHOT = 16;
const STEM_MODES = { bed: 'stretch', tape: 'varispeed', hit: 'trigger', clock: 'realtime' };

/** Returns the documents by their `src`. The main one is `main.json`, and each level of shots has its own folder. */
export function randomShots(seed) {
  const random = randomOf(seed);
  const hasSlowMotion = random.chance(0.5);
  const documents = {};
  let deeper = [];
  for (let level = random.whole(1, DEEPEST); level >= 0; level--) {
    const srcs = level === 0 ? ['main.json'] : random.list(1, 2, (index) => `level${level}/${index}.json`);
    const shots = deeper.map((src) => ({ src, ...contentsOf(src, documents) }));
    for (const src of srcs) documents[src] = randomDocument(random, { src, shots, hasSlowMotion });
    deeper = srcs;
  }
  return documents;
}

function randomDocument(random, { src, shots, hasSlowMotion }) {
  const { chance, list, pick, time, times, whole } = random;
  const isMain = src === 'main.json';
  const root = isMain ? '' : '../';
  const span = isMain ? 24 : 10;
  const duration = chance(0.5) ? time(span / 2, span + 4) : undefined;
  const maybe = (share, make) => (chance(share) ? make() : undefined);
  const soundFile = () => root + pick(...Object.keys(SOUNDS));
  const keys = (scale) =>
    times(4, 0, span).map((at) => ({
      at,
      value: whole(1, 4) * scale,
      ease: pick('linear', 'step', 'quad-in', 'cubic-out'),
    }));

  /** The names so far. A time refers only to earlier names, so there is no circle. */
  const names = [];
  const when = () => (names.length > 0 && chance(0.4) ? pick(...names) + pick('', '.end', '.end+0.1') : time(0, span));

  const dialogue = list(0, 2, (track) => {
    const speaker = ACTORS[track];
    const lines = list(1, 2, (row) => {
      const id = `line${track}${row}`;
      const line = {
        id,
        at: when(),
        text: `${src} ${id}`,
        ...(chance(0.8) ? { audio: soundFile() } : { duration: 0.5 }),
      };
      names.push(id);
      return line;
    });
    return [
      { type: 'dialogue', speaker, lines },
      { type: 'mouth', speaker, target: `${speaker}.position.z` },
    ];
  });

  const sequences = list(Number(shots.length > 0), Math.min(2, 2 * shots.length), (track) => {
    const clips = list(1, 2, (row) => {
      const shot = pick(...shots);
      const id = `shot${track}${row}`;
      const offset = maybe(0.5, () => time(1, shot.duration - 1));
      const isLong = shot.duration - ticks(offset ?? 0) > LONGEST_WHOLE_SHOT;
      const clip = {
        id,
        src: root + shot.src,
        at: row > 0 && chance(0.6) ? `shot${track}0.end` : chance(0.3) ? 0 : when(),
        offset,
        duration: maybe(isLong ? 1 : 0.3, () => time(1, 12)),
        cast: maybe(0.4, () => ({ Ada: 'Bo', Bo: 'Ada', Wide: 'Close', Close: 'Wide' })),
        soundLead: maybe(0.25, () => time(1, 3)),
        soundTail: maybe(0.25, () => time(1, 3)),
        soundFade: maybe(0.25, () => 0.1),
      };
      // A name may lie before the trim, but its end must not lie before the start of this document.
      const inside = [...shot.names].filter(([, { end }]) => end >= ticks(offset ?? 0) && end < 2 * span);
      names.push(id, ...(inside.length > 0 ? [`${id}/${pick(...inside)[0]}`] : []));
      return clip;
    });
    return { type: 'sequence', clips };
  });

  const audio = Object.entries(STEM_MODES).flatMap(([name, mode]) => {
    // Under slow motion such a clip ends between two ticks, so it must not decide the document's length.
    const isLeftOut = chance(0.5) || (duration === undefined && ['trigger', 'realtime'].includes(mode));
    const clips = list(Number(!isLeftOut), isLeftOut ? 0 : 2, () => {
      // The flat document has a new file for a trimmed fade, and the stretcher would analyse that file differently.
      const fade = () => maybe(hasSlowMotion && mode === 'stretch' ? 0 : 0.4, () => time(1, 4));
      const at = whole(0, span - 1);
      const extent = pick({}, { duration: time(2, 9) }, mode === 'realtime' ? {} : { to: time(at + 1, at + 9) });
      const clip = { src: soundFile(), at: time(at, at), offset: maybe(0.3, () => time(1, 2)), ...extent };
      return { ...clip, loop: chance(0.4), fadeIn: fade(), fadeOut: fade() };
    });
    // The main document's RTPC needs a stem to control.
    if (clips.length === 0 && !(isMain && name === 'bed')) return [];
    return { type: 'audio', name, mode, content: name === 'bed' ? 'music' : 'effects', clips };
  });

  const animation = () => {
    let end = 0;
    const clips = list(1, 2, () => {
      const [at, length, loop] = [end + whole(0, 4), whole(1, 5), chance(0.4)];
      end = at + length;
      const clip = loop ? 'Step' : 'Walk';
      return { clip, loop, at: time(at, at), duration: time(length, length), offset: time(0, loop ? 3 : 50) };
    });
    return { type: 'animation', target: pick(...ACTORS), clips };
  };
  const rise = () => ({ base: whole(1, 9), at: time(0, 5), duration: time(1, 5) });
  const cut = (at) => ({ at, camera: pick(...CAMERAS), blend: maybe(0.3, () => time(1, 3)) });
  const others = [
    ...list(0, 2, () => ({ type: 'property', target: `${pick(...ACTORS)}.position.x`, keys: keys(1) })),
    ...list(0, 1, () => ({ type: 'rise', target: `${pick(...ACTORS)}.position.y`, ...rise() })),
    ...list(0, 1, animation),
    ...list(0, 1, () => ({ type: 'rtpc', rtpc: 'fear', keys: keys(0.25) })),
    ...list(0, 1, () => ({ type: 'camera', cuts: times(2, 0, span).map(cut) })),
    ...list(0, 1, () => ({ type: 'wait', waits: [{ name: `${src} wait`, at: when() }] })),
    ...list(0, 1, () => ({ type: 'note', instrument: src, notes: [{ at: when(), duration: time(1, 4), note: 'C4' }] })),
    { type: 'cue', cues: [time(3, span), ...list(0, 2, when)].map((at, row) => ({ at, name: `${src} cue ${row}` })) },
  ];

  const curve = [
    { x: 0, y: 0 },
    { x: 1, y: -12 },
  ];
  const pace = (at) => ({ at, dilation: pick(0.5, 1, 1, 2), ease: pick('step', 'linear') });
  return {
    version: 1,
    duration,
    dilation: maybe(hasSlowMotion ? 0.5 : 0, () => times(3, 0, span).map(pace)),
    rtpcs: [{ name: 'fear', controls: isMain ? [{ target: 'bed.gainDb', curve }] : undefined }],
    tracks: random.shuffled([...dialogue.flat(), ...sequences, ...audio, ...others]),
  };
}
