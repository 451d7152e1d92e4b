/** The dialogue, spoken by flite in English and by espeak-ng in German, and turned into two robots. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromDb, RATE, signal, TAU } from './synth.js';

/** `stretch` is a length factor, and `pitchRange` a standard deviation in hertz. */
function flite({ voice, text, stretch, pitchRange }, file) {
  const settings = ['--setf', `duration_stretch=${stretch}`, '--setf', `int_f0_target_stddev=${pitchRange}`];
  execFileSync('flite', ['-voice', voice, ...settings, '-t', text, '-o', file]);
}

/** `pitch` runs from 0 to 99. */
function espeak({ voice, text, wordsPerMinute, pitch }, file) {
  execFileSync('espeak-ng', ['-v', voice, '-s', wordsPerMinute, '-p', pitch, '-a', 70, '-w', file, text].map(String));
}

/** `cents` moves pitch and formants together, which changes the speaker's size. `buzz` is a ring modulator's share. */
const PIP = { cents: 330, buzzHertz: 90, buzz: 0.12 };
const OTTO = { cents: -230, buzzHertz: 38, buzz: 0.28 };
const PIP_EN = { ...PIP, engine: flite, voice: 'slt', stretch: 1.2, pitchRange: 34 };
const OTTO_EN = { ...OTTO, engine: flite, voice: 'rms', stretch: 0.95, pitchRange: 12 };
const PIP_DE = { ...PIP, engine: espeak, voice: 'de+f3', wordsPerMinute: 122, pitch: 50 };
const OTTO_DE = { ...OTTO, engine: espeak, voice: 'de+m3', wordsPerMinute: 160, pitch: 30 };

/** By the name of the file. The document's first line is a sentence of the first three. */
export const RECORDINGS = {
  'en/take': { ...PIP_EN, text: 'Sink test, take' },
  'en/nine': { ...PIP_EN, text: 'Nine.' },
  'en/order': { ...PIP_EN, text: 'One tiny tap on the bell, Otto.' },
  'en/define': { ...OTTO_EN, text: 'Define, tiny.' },
  'en/imagine': { ...PIP_EN, text: 'Imagine a butterfly.' },
  'en/busy': { ...OTTO_EN, text: 'Imagining. Please hold.' },
  'en/hate': { ...OTTO_EN, text: 'I hate butterflies.', stretch: 1.05 },
  'en/judge': { ...PIP_EN, text: 'Use your best judgement.' },
  'en/bigger': { ...OTTO_EN, text: 'Judgement not found. Using a bigger hammer.' },
  'en/tap': { ...OTTO_EN, text: 'One tiny tap.', stretch: 1.05 },
  'en/stop': { ...PIP_EN, text: 'Otto? Otto, wait!' },
  'en/no': { ...PIP_EN, text: 'No!', stretch: 3, cents: 520 },
  'en/only': { ...PIP_EN, text: 'That was our only bell.', stretch: 1.3 },
  'en/late': { ...OTTO_EN, text: 'And the sound, was late.' },

  'de/take': { ...PIP_DE, text: 'Synchronprobe, Klappe, die' },
  'de/nine': { ...PIP_DE, text: 'Neunte.', wordsPerMinute: 100 },
  'de/order': { ...PIP_DE, text: 'Nur einen ganz winzigen Schlag auf die Glocke, Otto.' },
  'de/define': { ...OTTO_DE, text: 'Bitte definiere, winzig.' },
  'de/imagine': { ...PIP_DE, text: 'Stell dir einfach einen Schmetterling vor.' },
  'de/busy': { ...OTTO_DE, text: 'Vorstellung läuft. Bitte bleiben Sie in der Leitung.' },
  'de/hate': { ...OTTO_DE, text: 'Ich hasse Schmetterlinge. Ausnahmslos.' },
  'de/judge': { ...PIP_DE, text: 'Verlass dich einfach auf dein Fingerspitzengefühl.' },
  'de/bigger': { ...OTTO_DE, text: 'Fingerspitzen nicht gefunden. Ich verwende stattdessen einen größeren Hammer.' },
  'de/tap': { ...OTTO_DE, text: 'Ein winzig kleiner Schlag.' },
  'de/stop': { ...PIP_DE, text: 'Otto, halt!' },
  'de/no': { ...PIP_DE, text: 'Nein!', wordsPerMinute: 80, cents: 520, tempo: 0.62 },
  'de/only': { ...PIP_DE, text: 'Das war unsere allerletzte Glocke.', wordsPerMinute: 105 },
  'de/late': { ...OTTO_DE, text: 'Und der Ton, hatte auch noch Verspätung.' },
};

/** The RMS level of every recording, so that one gain in the document suits both languages. */
const LEVEL_DB = -19;
/** Peaks are rounded off below this, which leaves room for the overshoot of the codec. */
const CEILING = fromDb(-3);

function level(samples) {
  const gain = fromDb(LEVEL_DB) / Math.sqrt(samples.reduce((sum, x) => sum + x * x, 0) / samples.length);
  return samples.map((x) => CEILING * Math.tanh((gain * x) / CEILING));
}

/** One mono recording, with no silence at either end. A `tempo` draws it out further than its engine can. */
export function speak({ engine, cents, tempo, buzzHertz, buzz, ...speech }) {
  const folder = mkdtempSync(join(tmpdir(), 'twopop-voice-'));
  try {
    const file = join(folder, 'line.wav');
    engine(speech, file);
    const trim = 'silence 1 0.005 0.3% reverse';
    const pace = tempo ? `tempo -s ${tempo} ` : '';
    const tone = 'highpass 70 equalizer 2800 1q 5 compand 0.003,0.08 6:-70,-70,-35,-27,0,-14';
    const effects = `gain -8 speed ${cents}c rate ${RATE} ${pace}${trim} ${trim} ${tone} fade 0.005`.split(' ');
    const bytes = execFileSync('sox', ['-R', file, '-t', 'f32', '-', ...effects], { maxBuffer: 2 ** 26 });
    const dry = new Float32Array(Uint8Array.from(bytes).buffer);
    const carrier = (time) => 1 - buzz + buzz * Math.sin(TAU * buzzHertz * time);
    return [level(signal(dry.length / RATE, (time) => dry[Math.round(time * RATE)] * carrier(time)))];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
