/** Makes random stories with branches. A story is a row of parts, and what each part holds has a seed of its own. */
import { randomOf, seconds } from '../../support/shots/random.js';
import { ACTORS, CAMERAS, SOUNDS } from '../../support/shots/test-set.js';

/** The length of each part, in ticks. */
const PART = 5;
const MODES = ['stretch', 'varispeed', 'trigger', 'realtime'];
const KEYED = [
  ...ACTORS.map((actor) => ({ type: 'property', target: `${actor}.position.x` })),
  { type: 'rtpc', rtpc: 'fear' },
];

/** Lays out the questions and the jumps, and picks one way through them. `played` holds the parts on that way. */
export function randomPlan(seed) {
  const random = randomOf(seed);
  const plan = { seed, count: 1, waits: [], jumps: [], choices: [], played: new Set([0]), hasReturn: false };
  for (const kind of random.list(1, 3, () => random.pick('question', 'question', 'return', 'jump'))) {
    const first = plan.count;
    const branches = random.list(2, kind === 'jump' ? 2 : 3, (index) => first + index);
    const [last, name] = [branches.at(-1), `ask${first}`];
    plan.count = last + 1;
    if (kind === 'jump') plan.jumps.push({ at: `part${first}`, goTo: `part${last}` });
    else {
      plan.waits.push({
        name,
        at: `part${first}`,
        choices: branches.map((part) => ({ name: `${part}`, goTo: `part${part}` })),
      });
      const goTo = kind === 'return' ? name : `part${last + 1}`;
      for (const part of branches.slice(1)) plan.jumps.push({ at: `part${part}`, goTo });
    }
    const returns = kind === 'return' ? random.list(0, 2, () => random.pick(...branches.slice(0, -1))) : [];
    const way = [...returns, kind === 'question' ? random.pick(...branches) : last];
    plan.hasReturn ||= returns.length > 0;
    for (const part of way) plan.played.add(part);
    if (kind !== 'jump') plan.choices.push(...way.map(String));
    plan.played.add(plan.count++);
  }
  // A value moves from one key to the next, so removing the keys between two played ones would change the movement.
  // Either no movement leaves its part, or each part keeps a key in each track in which it has one.
  return { ...plan, keepsKeys: random.chance(0.5), hasSlowMotion: random.chance(0.4), isInShot: random.chance(0.3) };
}

/** The items of one part, which starts at the tick `start`. Lines and clips may go on past its end. */
function randomPart(random, plan, start, hasKeys) {
  const { chance, list, pick, time, times, whole } = random;
  const end = start + PART;
  const when = () => time(start, end - 1);
  const src = () => pick(...Object.keys(SOUNDS));
  const keys = () => {
    const keyTimes = times(3, start + Number(plan.keepsKeys), end - 1);
    const easeOf = (index) =>
      !plan.keepsKeys && index === keyTimes.length - 1 ? 'step' : pick('linear', 'step', 'quad-in');
    return keyTimes.map((at, index) => ({ at, value: whole(1, 8) / 8, ease: easeOf(index) }));
  };
  // A number would be a running time on a real-time track, and slow motion before it would move the clip in the story.
  const marker = `part${start / PART}`;
  const clip = (mode) => {
    const extent =
      mode === 'realtime'
        ? pick({ loop: true }, { loop: true, to: `${marker}+${seconds(PART)}` })
        : { loop: chance(0.2) };
    return { src: src(), at: `${marker}+${time(0, PART - 1)}`, ...extent };
  };
  const pace = () => ({ dilation: pick(0.5, 2), ...pick({ at: when() }, { from: when(), to: seconds(end) }) });
  return {
    keys: KEYED.map((_, track) => (hasKeys(track) ? keys() : [])),
    audio: MODES.map((mode) => list(0, Number(chance(0.6)), () => clip(mode))),
    lines: list(0, 1, () => ({ at: when(), text: `line ${whole(0, 99)}`, audio: src() })),
    cues: list(0, 2, () => ({ at: when(), name: `cue ${whole(0, 99)}` })),
    cuts: list(0, 1, () => ({ at: when(), camera: pick(...CAMERAS), blend: time(0, 2) })),
    clips: list(0, 1, () => ({
      clip: 'Walk',
      at: when(),
      duration: time(1, 8),
      offset: time(0, 50),
      fadeIn: time(0, 2),
    })),
    dilation: list(0, Number(plan.hasSlowMotion && chance(0.5)), pace),
  };
}

function documentOf(parts, control) {
  const all = (name, index) => parts.flatMap((part) => (index === undefined ? part[name] : part[name][index]));
  const markers = parts.map((_, index) => ({ name: `part${index}`, at: seconds(index * PART) }));
  const curve = [0, 1].map((x) => ({ x, y: x * control }));
  return {
    version: 1,
    duration: seconds(parts.length * PART),
    dilation: all('dilation'),
    rtpcs: [{ name: 'fear', controls: [{ target: 'varispeed.gainDb', curve }] }],
    tracks: [
      { type: 'marker', markers },
      ...KEYED.map((track, index) => ({ ...track, keys: all('keys', index) })),
      ...MODES.map((mode, index) => ({ type: 'audio', name: mode, mode, duck: true, clips: all('audio', index) })),
      { type: 'dialogue', speaker: 'Ada', lines: [...all('lines'), { at: 99, text: 'Unheard', audio: '3.wav' }] },
      { type: 'mouth', speaker: 'Ada', target: 'Ada.position.z' },
      { type: 'cue', cues: all('cues') },
      { type: 'camera', cuts: all('cuts') },
      { type: 'animation', target: 'Bo', clips: all('clips') },
    ],
  };
}

/** The documents of a plan, by `src`. Each `version` has other things in the parts that are jumped over, and 0 has none. */
export function storyOf(plan, version) {
  const documents = {};
  const shots = [];
  const parts = Array.from({ length: plan.count }, (_, index) => {
    const isPlayed = plan.played.has(index);
    const [fixed, random] = [0, isPlayed ? 1 : 2 + version].map((kind) =>
      randomOf(plan.seed * 1000 + index * 10 + kind),
    );
    // The first part has keys in each track, so that the later parts always find a value.
    const hasKeys = () => index === 0 || (plan.keepsKeys ? fixed : random).chance(0.6);
    const part = randomPart(random, plan, index * PART, hasKeys);
    if (!isPlayed && version === 0) {
      const keys = part.keys.map((list) => (plan.keepsKeys ? list : []));
      return { keys, audio: MODES.map(() => []), lines: [], cues: [], cuts: [], clips: [], dilation: [] };
    }
    if (random.chance(0.5)) {
      const src = `shot${index}.json`;
      const inner = randomPart(random, plan, 0, () => random.chance(0.5));
      inner.cues.push({ at: seconds(PART), name: `the end of ${src}` });
      inner.cuts.push(...random.list(0, 1, () => ({ at: seconds(PART), camera: 'Crane' })));
      documents[src] = documentOf([inner], -random.whole(1, 3));
      const [offset, delay, soundLead, soundTail] = random.list(4, 4, () => random.pick(0, random.whole(1, 2)));
      const times = {
        at: index * PART + delay,
        duration: PART - Math.max(offset, delay),
        offset,
        soundLead,
        soundTail,
      };
      shots.push({ src, ...Object.fromEntries(Object.entries(times).map(([name, value]) => [name, seconds(value)])) });
    }
    return part;
  });
  const story = documentOf(parts, -6);
  story.tracks.push(
    { type: 'wait', waits: plan.waits },
    { type: 'jump', jumps: plan.jumps },
    { type: 'sequence', clips: shots },
  );
  const around = { version: 1, tracks: [{ type: 'sequence', clips: [{ src: 'story.json', at: 0.3 }] }] };
  return { ...documents, 'story.json': story, 'main.json': plan.isInShot ? around : story };
}
