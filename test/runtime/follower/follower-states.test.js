import { expect, test } from 'vitest';
import { MissingSound } from '../../../lib/runtime/follower/missing-sound.ts';
import { PHASES, TRANSITIONS } from '../../../lib/runtime/follower/follower-states.ts';
import { Follower } from '../../../lib/runtime/follower/follower.ts';
import { timelineOf } from '../../support/play.js';
import { random } from '../../support/signals.js';

const STATES = Object.keys(PHASES);
const ROWS = STATES.flatMap((from) => Object.entries(TRANSITIONS[from]).map(([event, to]) => ({ from, event, to })));

function reachableFrom(state) {
  const found = new Set([state]);
  for (const from of found) for (const to of Object.values(TRANSITIONS[from])) found.add(to);
  return [...found].sort();
}

test('the table has a row for each state, and leads to no other', () => {
  expect(Object.keys(TRANSITIONS)).toEqual(STATES);
  expect(STATES).toEqual(expect.arrayContaining(ROWS.map(({ to }) => to)));
});

test('every state is reachable from the start, and none is a dead end', () => {
  expect(reachableFrom('starting')).toEqual(STATES.toSorted());
  for (const state of STATES)
    expect(reachableFrom(state), state).toEqual(expect.arrayContaining(['following', 'detached']));
});

test.each(STATES)('the state %s has a way on without sound, or a way back to it', (state) => {
  const [event, phase] = PHASES[state] === 'detached' ? ['ready', 'joining'] : ['missing', 'detached'];
  expect(PHASES[TRANSITIONS[state][event]]).toBe(phase);
});

/** Plays a follower against a source that changes its mind at random. */
function playAtRandom(seed) {
  const noise = random(seed);
  const pick = (...options) => options[Math.floor(((noise() + 1) / 2) * options.length)];
  const sound = { position: 0, speed: 1, isKnown: true };
  const picture = { runningTime: 0, rewound: 0, stop: Infinity };
  const playback = {
    status: 'open',
    rewound: 0,
    liveDilation: 1,
    poll: () => (sound.isKnown ? sound.position : undefined),
    explain: () => ({ code: 'audio-stalled', message: 'No sound.' }),
    seek: (runningTime) => (sound.position = runningTime),
    join(runningTime) {
      sound.position = Math.max(0, runningTime - pick(0, 1, 1));
      playback.status = 'open';
    },
    detach: () => undefined,
  };
  picture.map = timelineOf({ duration: 1000 }).map;
  const options = { audioTimeout: 0.1, waitForAudio: seed % 2 === 0, warn: () => undefined };
  const follower = new Follower({ picture, playback, missingSound: new MissingSound(), ...options });
  const tick = { atMs: 0, lead: 0, seconds: 0.05, bypass: false };
  for (let frame = 0; frame < 100; frame++) {
    pick(
      () => (playback.status = pick('open', 'open', 'pending', 'failed', 'lost', 'ready', 'ready')),
      () => Object.assign(sound, pick({ speed: 1, isKnown: true }, { speed: 0 }, { isKnown: false })),
      () => (tick.bypass = pick(false, false, true)),
      pick(
        () => follower.seek(),
        () => (picture.rewound += 0.01),
        () => undefined,
      ),
      () => undefined,
    )();
    sound.position += sound.speed * tick.seconds;
    follower.step(tick);
    picture.runningTime += follower.runningDelta;
  }
}

test('the follower runs on the table, and takes every transition in it', () => {
  const taken = new Set();
  const rows = { ...TRANSITIONS };
  for (const from of STATES) {
    const get = (row, event) => (row[event] && taken.add(`${from} ${event}`), row[event]);
    TRANSITIONS[from] = new Proxy(rows[from], { get });
  }
  try {
    for (let seed = 1; seed <= 500; seed++) playAtRandom(seed);
  } finally {
    Object.assign(TRANSITIONS, rows);
  }
  expect([...taken].sort()).toEqual(ROWS.map(({ from, event }) => `${from} ${event}`).sort());
});
