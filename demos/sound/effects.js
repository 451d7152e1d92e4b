/** The effects and the ambience. */
import { hertz, noise, place, RATE, reverb, seeded, signal, silence, struck, TAU } from './synth.js';

/** The partials of a church bell: hum, prime, tierce, quint, nominal and those above. */
const BELL = [
  [0.5, 0.5, 1.2],
  [1, 0.8, 0.9],
  [1.19, 0.5, 0.7],
  [1.5, 0.3, 0.6],
  [2, 0.9, 0.6],
  [2.51, 0.35, 0.4],
  [3.01, 0.4, 0.3],
  [4.17, 0.25, 0.2],
  [5.43, 0.15, 0.12],
];

/** Wind and crickets. It loops: the wind's last second is folded over its first. */
export function dusk() {
  const seconds = 8;
  const mix = silence(seconds);
  for (const pan of [-1, 1]) {
    const gust = (time) => Math.sin((TAU * time) / seconds + pan);
    const wind = noise(seconds + 1, {
      seed: 5 + pan,
      q: 1.4,
      centre: (time) => 330 + 120 * gust(time),
      level: (time) => (0.7 + 0.3 * gust(time)) * Math.sqrt(Math.min(1, time, seconds + 1 - time)),
    });
    place(mix, wind, { pan });
    place(mix, wind.subarray(seconds * RATE), { pan });

    const pulse = (time) => Math.max(0, Math.sin(TAU * 28 * time)) ** 2;
    const chirp = signal(0.14, (time) => pulse(time) * Math.sin(TAU * (4400 + pan * 250) * time));
    const random = seeded(20 + pan);
    for (let at = 0.4 + pan * 0.2; at < seconds - 0.2; at += 0.55 + random() * 0.3) {
      place(mix, chirp, { at, db: -19 - random() * 6, pan: pan * 0.7 });
    }
  }
  return mix;
}

/** A ratchet and a rising motor, then the rush of the swing. */
export function windUp() {
  const mix = silence(1.7);
  const motor = (time) => Math.sin(TAU * (110 * time + 130 * time * time) + 2 * Math.sin(TAU * 55 * time));
  place(
    mix,
    signal(1.2, (time) => motor(time) * Math.sin((Math.PI * time) / 1.2)),
    { db: -17, pan: 0.3 },
  );
  for (let tooth = 0; tooth < 12; tooth++) {
    const centre = () => 1800 + tooth * 120;
    const click = noise(0.05, { seed: tooth, q: 6, centre, level: (time) => Math.exp(-time / 0.006) });
    place(mix, click, { at: 1.1 * (tooth / 12) ** 1.3, db: -3, pan: 0.3 });
  }
  const rush = { seed: 3, q: 2, centre: (time) => 250 + 3000 * time, level: (time) => (time / 0.4) ** 2 };
  place(mix, noise(0.4, rush), { at: 1.2, db: 2 });
  return mix;
}

/** The first instant of the impact: a boom, a clang and a burst of noise. */
export function crack() {
  const mix = silence(2.5);
  const boom = (time) => Math.sin(TAU * (42 * time + 5 * (1 - Math.exp(-time * 22)))) * Math.exp(-time / 0.4);
  place(mix, signal(2.2, boom), { db: -3 });
  place(
    mix,
    struck(
      0.5,
      1130,
      BELL.map(([ratio, level, decay]) => [ratio, level, decay / 14]),
    ),
    { db: -12 },
  );
  for (const pan of [-0.6, 0.6]) {
    const centre = (time) => 400 + 4500 * Math.exp(-time * 14);
    place(mix, noise(1, { seed: 9 + pan * 5, q: 0.6, centre, level: (time) => Math.exp(-time / 0.09) }), {
      db: 4,
      pan,
    });
  }
  return reverb(mix, { seconds: 2, wetDb: -6 });
}

/** The bell's ring, the sparks, and the whistle of its flight. */
export function ring() {
  const mix = silence(3.4);
  place(mix, struck(3.4, hertz(65), BELL), { db: -6 });
  const random = seeded(11);
  for (let spark = 0; spark < 60; spark++) {
    const tinkle = struck(0.2, 3000 + random() * 5000, [[1, 1, 0.02]]);
    place(mix, tinkle, { at: 1.4 * random() ** 2, db: -16 - random() * 12, pan: random() * 2 - 1 });
  }
  const whistle = (time) => Math.sin(TAU * (1900 * time - 230 * time * time)) * Math.sin((Math.PI * time) / 2) ** 2;
  place(mix, signal(2, whistle), { at: 0.7, db: -22, pan: -0.3 });
  return reverb(mix, { seconds: 1.5, wetDb: -8 });
}

/** The same bell from very far away. The page adds its echoes. */
export function ding() {
  const mix = silence(2.6);
  const strike = struck(
    2,
    hertz(86),
    BELL.slice(1, 6).map(([ratio, level, decay]) => [ratio, level / ratio, decay / 3]),
  );
  place(mix, strike);
  return reverb(mix, { seconds: 2, wetDb: -3 });
}
