import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PAGE_FRAMES } from '../../../../lib/audio/renderer/sources/paged-source.ts';
import { Renderer } from '../../../../lib/audio/renderer/renderer.ts';
import { timelineOf } from '../../../support/play.js';
import { RATE } from '../../../support/signals.js';

/** No sample is 0 and none repeats soon, so a page that is missing or out of place shows. */
const noise = (frames, first = 0) =>
  Float32Array.from({ length: frames }, (_, i) => 1.1 + Math.sin((first + i) ** 2 % 9973));

/**
 * Renders a script of [block, command]. With `pageOf` the file is a stream, whose requests are filled at once or, if it
 * `isLazy`, only when play has stopped for them. Gives the last stem's left channel, and how the pages were used.
 */
function render(fields, source, { blocks, script = [], pageOf, isLazy = false, sampleRate = RATE }) {
  const { duration, map, audio } = timelineOf(fields);
  const sources = new Map([['file', source]]);
  const soundtrack = { duration, segments: map.segments, stems: audio, rtpcs: [], params: [], sources };
  const renderer = new Renderer(soundtrack, sampleRate);
  const paged = renderer.files.get('file');
  const { requests } = paged;
  let wanted = [];
  let mostPages = 0;
  let misses = 0;
  if (requests) requests.onRequest = ({ pages }) => (wanted = [...pages]);
  const fill = () => {
    for (const index of wanted.splice(0)) if (!paged.pages[index]) requests.receive({ index, page: pageOf(index) });
    mostPages = Math.max(mostPages, paged.pages.filter(Boolean).length);
    renderer.pageLoader.refresh();
  };
  const read = paged.read.bind(paged);
  paged.read = (start, count, ...rest) => {
    const ends = [start, start + count - 1].filter((frame) => frame >= 0 && frame < paged.length);
    misses += ends.filter((frame) => !paged.pages[Math.floor(frame / PAGE_FRAMES)]).length;
    read(start, count, ...rest);
  };

  const out = audio.map(() => [new Float32Array(128), new Float32Array(128)]);
  const samples = new Float32Array(blocks * 128);
  const due = [[0, { kind: 'play' }], ...script];
  for (let block = 0; block < blocks; block++) {
    while (due[0]?.[0] <= block) renderer.apply(due.shift()[1], block * 128);
    while (renderer.pageLoader.update(block * 128)) fill();
    if (!isLazy && wanted.length > 0) fill();
    renderer.render(block * 128, out);
    samples.set(out.at(-1)[0], block * 128);
  }
  return { samples, mostPages, misses };
}

test('a stream plays just what the whole file does, and never reads a page that is missing, under any speed, loop and seek', () => {
  const file = { sampleRate: 44100, channels: [noise(40 * 44100)] };
  const shape = { sampleRate: 44100, channelCount: 1, length: 40 * 44100 };
  const pageOf = (index) => [file.channels[0].subarray(index * PAGE_FRAMES, (index + 1) * PAGE_FRAMES)];
  const seconds = (most) => fc.integer({ min: 0, max: most * 100 }).map((n) => n / 100);
  const range = fc.tuple(seconds(20), seconds(3)).map(([from, length]) => ({ from, to: from + length + 0.01 }));
  const speed = fc.constantFrom(0.25, 0.5, 1, 8);
  const command = fc.oneof(
    seconds(25).map((runningTime) => ({ kind: 'seek', runningTime })),
    speed.map((dilation) => ({ kind: 'dilate', dilation, rampSeconds: 0 })),
    range.map((loop) => ({ kind: 'loop', loop })),
  );
  const clip = fc.record({ at: seconds(5), offset: seconds(10), loop: range }, { requiredKeys: ['at', 'offset'] });
  const mode = fc.constantFrom('stretch', 'varispeed', 'realtime');
  fc.assert(
    fc.property(
      mode,
      speed,
      fc.array(clip, { minLength: 1, maxLength: 2 }),
      fc.array(command, { maxLength: 4 }),
      (mode, dilation, clips, commands) => {
        const tracks = [
          { type: 'audio', mode, clips: clips.map((each) => ({ src: 'file', attacks: [3, 11.1, 11.2], ...each })) },
        ];
        const fields = { duration: 60, dilation: [{ at: 1, dilation }], tracks };
        const options = {
          blocks: 1200,
          script: commands.map((each, index) => [10 + index * 200, each]),
          sampleRate: 16000,
        };
        const streamed = render(fields, shape, { ...options, pageOf }).samples;
        const whole = render(fields, file, options).samples;
        expect(streamed.findIndex((sample, i) => sample !== whole[i])).toBe(-1);
        expect(render(fields, shape, { ...options, pageOf, isLazy: true }).misses).toBe(0);
      },
    ),
    { seed: 4, numRuns: 60 },
  );
});

test.each([0.25, 1.5, 8])(
  'at a dilation of %s, two tracks of one stream play what the whole file does, and read no page that is missing',
  (dilation) => {
    const file = { sampleRate: 44100, channels: [noise(20 * 44100)] };
    const shape = { sampleRate: 44100, channelCount: 1, length: 20 * 44100 };
    const pageOf = (index) => [file.channels[0].subarray(index * PAGE_FRAMES, (index + 1) * PAGE_FRAMES)];
    const tracks = [0, 0.4].map((at) => ({ type: 'audio', clips: [{ src: 'file', at, offset: at }] }));
    const fields = { duration: 20, dilation: [{ at: 0, dilation }], tracks };
    const script = [
      [300, { kind: 'dilate', dilation: 0.5, rampSeconds: 0 }],
      [500, { kind: 'seek', runningTime: 3 * dilation }],
    ];
    const options = { blocks: 700, script, sampleRate: 44100 };
    const whole = render(fields, file, options).samples;
    expect(render(fields, shape, { ...options, pageOf }).samples.findIndex((x, i) => x !== whole[i])).toBe(-1);
    expect(render(fields, shape, { ...options, pageOf, isLazy: true }).misses).toBe(0);
  },
);

test.each([
  [1, 12],
  [0.25, 20],
])(
  'at a dilation of %s, an hour-long stream holds no more pages than a short one, and at most %i',
  (dilation, most) => {
    const page = [noise(PAGE_FRAMES)];
    const [short, long] = [360, 3600].map((duration) => {
      const fields = {
        duration,
        dilation: [{ at: 0, dilation }],
        tracks: [{ type: 'audio', mode: 'varispeed', clips: [{ src: 'file', at: 0 }] }],
      };
      const script = [[3000, { kind: 'seek', runningTime: 300 * dilation }]];
      const shape = { sampleRate: RATE, channelCount: 1, length: duration * RATE };
      return render(fields, shape, { blocks: 8000, script, pageOf: () => page }).mostPages;
    });
    expect(long).toBe(short);
    expect(long).toBeLessThanOrEqual(most);
  },
);
