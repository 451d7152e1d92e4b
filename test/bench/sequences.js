// Long sequences beside short ones: compiling, loading, adding late files, and answering a question.
import { createMixer, loadTimeline } from '../../dist/audio/index.js';
import { compileTimeline, Director } from '../../dist/index.js';
import { VirtualDevice } from '../../dist/qa/index.js';
import { RATE } from '../support/signals.js';
import { heading, median, row } from './table.js';
import { twopopPlayer } from './worklet-host.js';

const SHOT_SECONDS = 3;
const FIRST_FILE_MS = 50;
const LATER_FILE_MS = 1000;

const range = (count) => Array.from({ length: count }, (_, index) => index);
const keys = (...pairs) => pairs.map(([at, value]) => ({ at, value }));
const voice = { sampleRate: RATE, channels: [new Float32Array(RATE).map((_, i) => 0.3 * Math.sin(i / 20))] };
const bind = { Ada: { jaw: 0, x: 0 }, Bo: { jaw: 0, x: 0 } };

function millisecondsOf(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** A shot with its own lines and files, mouths, ducked music, an RTPC, keys and a cue. It may have a question. */
function shot(index, asks) {
  const speakers = Object.keys(bind);
  const choices = [
    { name: 'long', goTo: 2.5 },
    { name: 'short', goTo: 2.8 },
  ];
  const curve = [
    { x: 0, y: 0 },
    { x: 1, y: -6 - (index % 4) },
  ];
  const lineOf = (speaker, at) => ({ at, duration: 1, speaker, text: `Line ${index}.`, audio: `${speaker}${index}` });
  return {
    version: 1,
    duration: SHOT_SECONDS,
    rtpcs: [{ name: 'tension', controls: [{ target: 'music.gainDb', curve }] }],
    tracks: [
      { type: 'dialogue', name: 'voice', lines: speakers.map(lineOf) },
      ...speakers.map((speaker) => ({ type: 'mouth', speaker, target: `${speaker}.jaw` })),
      { type: 'audio', name: 'music', duck: true, clips: [{ src: 'music', at: 0, loop: true }] },
      { type: 'rtpc', rtpc: 'tension', keys: keys([0, 0], [2, (index % 10) / 10]) },
      { type: 'property', target: 'Ada.x', keys: keys([0, index], [2, index + 1]) },
      { type: 'cue', cues: [{ at: 1, name: `cue${index}` }] },
      ...(asks ? [{ type: 'wait', waits: [{ name: 'ask', at: 2.5, choices }] }] : []),
    ],
  };
}

/** The arguments for compiling `count` different shots, of which one in `questionEvery` has a question. */
function film(count, questionEvery = 10) {
  const clips = range(count).map((index) => ({ id: `s${index}`, src: `s${index}`, at: index && `s${index - 1}.end` }));
  const documents = Object.fromEntries(
    clips.map(({ src }, index) => [src, shot(index, (index + 1) % questionEvery === 0)]),
  );
  return [{ version: 1, tracks: [{ type: 'sequence', clips }] }, { documents }];
}

function compiling() {
  heading('Compiling different shots', 'shots', 'ms', 'ms a shot', 'a shot, against 50 shots');
  const msFor = (input) => median(range(5).map(() => millisecondsOf(() => compileTimeline(...input))));
  msFor(film(200));
  let least;
  for (const count of [50, 200, 800]) {
    const ms = msFor(film(count));
    row(count, ms, ms / count, ms / count / (least ??= ms / count));
  }
}

/** Loads and plays on a virtual device that keeps up with real time. The shots' documents are at hand. */
async function firstFrame(count) {
  const isFirst = (src) => /^(music|Ada0|Bo0)$/.test(src);
  const timers = [];
  const asked = [];
  const load = (src) => {
    asked.push(src);
    return new Promise((resolve) =>
      timers.push(setTimeout(resolve, isFirst(src) ? FIRST_FILE_MS : LATER_FILE_MS, voice)),
    );
  };
  const device = new VirtualDevice({ sampleRate: RATE });
  const mixer = createMixer({ context: device.context, load });
  const [document, options] = film(count);
  const start = performance.now();
  const timeline = await loadTimeline(document, { ...options, load });
  const loaded = performance.now();
  const director = new Director(timeline, { audio: mixer, bind });
  void director.play();
  for (let last = performance.now(); director.state === 'loading';) {
    await new Promise((resolve) => setTimeout(resolve, 1));
    device.advance(-last + (last = performance.now()));
    director.update(device.nowMs);
  }
  const result = [loaded - start, performance.now() - start, asked.length];
  director.dispose();
  mixer.dispose();
  timers.forEach(clearTimeout);
  return result;
}

async function loading() {
  heading(
    `Starting a sequence whose first files take ${FIRST_FILE_MS} ms, and whose later ones take ${LATER_FILE_MS} ms`,
    'shots',
    'loadTimeline, ms',
    'to the first frame, ms',
    'files asked for by then',
    'against one shot',
  );
  await firstFrame(1);
  let alone;
  for (const count of [1, 200]) {
    const runs = [];
    for (let run = 0; run < 5; run++) runs.push(await firstFrame(count));
    const [loadMs, frameMs, files] = range(3).map((column) => median(runs.map((run) => run[column])));
    row(count, loadMs, frameMs, files, frameMs / (alone ??= frameMs));
  }
}

function lateFiles() {
  heading(
    'Adding 200 files to a playing stem, one before each block of 2.67 ms',
    'mode',
    'median, ms',
    '99th percentile, ms',
    '99th percentile of blocks alone, ms',
  );
  for (const mode of ['stretch', 'trigger', 'realtime']) {
    const clips = range(201).map((index) => ({ src: `f${index}`, at: index * SHOT_SECONDS, loop: index === 0 }));
    const fields = { duration: 700, dilation: [{ at: 0, dilation: 2 }], tracks: [{ type: 'audio', mode, clips }] };
    const { send, next } = twopopPlayer(fields, new Map([['f0', voice]]), []);
    const percentile99 = (times) => times.toSorted((a, b) => a - b)[197];
    // The first blocks run while the engine is still compiling the renderer.
    range(2000).forEach(next);
    const alone = percentile99(range(200).map(() => millisecondsOf(next)));
    const times = clips
      .slice(1)
      .map(({ src }) => millisecondsOf(() => (send({ kind: 'source', src, source: voice }), next())));
    row(mode, median(times), percentile99(times), alone);
  }
}

async function choosing() {
  heading(
    'Answering in a conversation of 200 shots, each with a question',
    'answers so far',
    "choose() and the worklet's part of it, ms",
    'the next frame, ms',
  );
  const device = new VirtualDevice({ sampleRate: RATE });
  const short = { sampleRate: RATE, channels: [voice.channels[0].subarray(0, 4800)] };
  const mixer = createMixer({ context: device.context, load: () => short });
  const timeline = compileTimeline(...film(200, 1));
  await mixer.preload(timeline);
  const director = new Director(timeline, { audio: mixer, bind });
  const draw = (ms) => (device.advance(ms), director.update(device.nowMs));
  void director.play();
  draw(100);
  const times = range(199).map(() => {
    director.skip();
    draw(100);
    return [() => director.choose('short'), () => director.update(device.nowMs)].map(millisecondsOf);
  });
  for (const count of [10, 100, 190])
    row(count, ...range(2).map((column) => median(times.slice(count - 7, count + 8).map((each) => each[column]))));
  director.dispose();
  mixer.dispose();
}

export async function sequences() {
  compiling();
  await loading();
  lateFiles();
  await choosing();
}
