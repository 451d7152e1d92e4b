/** The score: three pieces around D. */
import { held, hertz, noise, place, reverb, silence, struck } from './synth.js';

const HALL = { seconds: 1.6, wetDb: -5 };

const marimba = (note) =>
  struck(1.2, hertz(note), [
    [1, 1, 0.22],
    [4, 0.25, 0.05],
    [9.8, 0.06, 0.015],
  ]);
const pluck = (note) =>
  struck(
    1.2,
    hertz(note),
    [1, 2, 3, 4, 5, 6].map((n) => [n, 1 / n, 0.3 / n ** 0.7]),
  );
const timpani = (note) =>
  struck(2, hertz(note), [
    [1, 1, 0.45],
    [1.5, 0.6, 0.3],
    [1.98, 0.4, 0.2],
    [2.44, 0.25, 0.1],
  ]);
const brush = (seed) => noise(0.15, { seed, centre: () => 7000, level: (time) => Math.exp(-time / 0.025) });

function chord(mix, notes, { at, seconds, db, ...tone }) {
  notes.forEach((note, i) => place(mix, held(seconds, hertz(note), tone), { at, db, pan: i % 2 ? 0.45 : -0.45 }));
}

/** Four bars on tiptoe at 120 beats a minute. They end on the dominant, as a question. */
export function tiptoe() {
  const mix = silence(9);
  const bars = [
    { bass: [38, 45], harmony: [62, 66], tune: [74, 0, 78, 81, 0, 83, 81, 0] },
    { bass: [35, 42], harmony: [62, 66], tune: [78, 0, 0, 74, 0, 0, 71, 0] },
    { bass: [43, 38], harmony: [59, 67], tune: [0, 0, 79, 0, 0, 83, 0, 0] },
    { bass: [45, 40], harmony: [61, 67], tune: [81, 0, 0, 85, 0, 88, 91, 0] },
  ];
  bars.forEach(({ bass, harmony, tune }, bar) => {
    tune.forEach((note, eighth) => {
      const at = bar * 2 + eighth * 0.25 + (eighth % 2) * 0.06;
      if (note) place(mix, marimba(note), { at, db: -7, pan: 0.35 });
      if (eighth % 4 === 0) place(mix, pluck(bass[eighth / 4]), { at, db: -2 });
      if (eighth % 4 === 2) for (const tone of harmony) place(mix, pluck(tone), { at, db: -14, pan: -0.4 });
      place(mix, brush(bar * 8 + eighth), { at, db: eighth % 2 ? -24 : -19, pan: 0.2 });
    });
  });
  return reverb(mix, HALL);
}

/** A growl and a drum roll that break, 3.6 s in, into the wide major chord that the slow motion stretches. */
export function swing() {
  const mix = silence(7);
  const hit = 3.6;
  chord(mix, [26, 38, 45, 53], {
    at: 0,
    seconds: hit - 0.1,
    db: -9,
    level: (time) => Math.min(1, time / 0.05) * (0.3 + 0.5 * Math.exp(-time * 4) + 0.7 * (time / hit) ** 4),
    brightness: (time) => 0.5 + 0.3 * (time / hit) ** 2,
  });
  place(mix, timpani(38), { db: -6 });
  for (let at = 1.9; at < hit - 0.25; at += 0.085) place(mix, timpani(45), { at, db: -30 + (at - 1.9) * 12 });
  chord(mix, [34, 46, 53, 62, 65, 72, 77], {
    at: hit - 0.1,
    seconds: 2.9,
    db: -8,
    level: (time) => Math.min(1, time / 0.1) * Math.min(1, (2.9 - time) / 2.1) ** 2,
    brightness: (time) => 0.74 - 0.12 * time,
  });
  return reverb(mix, HALL);
}

/** The answer to the punchline. */
export function curtain() {
  const mix = silence(3);
  [81, 83, 81, 78, 76].forEach((note, i) => place(mix, marimba(note), { at: i * 0.16, db: -4, pan: 0.3 }));
  place(mix, pluck(45), { db: -3 });
  place(mix, pluck(33), { at: 0.48, db: -3 });
  place(mix, pluck(38), { at: 0.96 });
  [62, 66, 69, 74, 86].forEach((note, i) =>
    place(mix, marimba(note), { at: 0.96 + i * 0.02, db: -9, pan: i / 4 - 0.5 }),
  );
  chord(mix, [50, 57, 66, 71], {
    at: 0.96,
    seconds: 1.8,
    db: -15,
    level: (time) => Math.min(1, time / 0.05) * (1 - time / 1.8),
    brightness: () => 0.45,
  });
  return reverb(mix, HALL);
}
