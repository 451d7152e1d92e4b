import { compileTimeline } from 'twopop';
import { describe, expect, test } from 'vitest';
import { importFile } from '../../lib/formats/import-file.ts';
import { adaptImport } from '../../lib/formats/merge/apply-import-options.ts';
import { Remarks } from '../../lib/formats/remarks.ts';
import { EPSILON } from '../../lib/core/time/epsilon.ts';
import { formatTimecode, frameRate } from '../../lib/core/time/timecode.ts';
import { documentOf, text, twopop, workIn } from '../tools/cli/folder.js';
import { chunk, cue, fmt, riff } from './audio/wav-parts.js';
import { keyframe, stateOf } from './theatre/states.js';

const FRAMES = Array.from({ length: 24 }, (_, index) => index + 1);
const read = async (content, options) =>
  (await importFile(typeof content === 'string' ? Buffer.from(content) : content, options)).document;

describe.each([23.976, 24, 25, 30, 60])('at %s fps', (fps) => {
  const rate = frameRate(fps);
  const secondsOf = (frame) => (frame * rate.seconds) / rate.frames;
  /** The first frame that reaches a time. */
  const frameOf = (seconds) => Math.ceil((seconds - EPSILON) / secondsOf(1));
  const markersIn = (document) => compileTimeline(document).markers;
  const labels = FRAMES.map((n) => `${secondsOf(n).toFixed(6)}\t${secondsOf(n + 1).toFixed(6)}\tm${n}\n`).join('');
  const cues = cue(...FRAMES.map((n) => [n, Math.round(secondsOf(n) * 44100)]));

  test.each([
    ['timecode', `#,Name,Start\n${FRAMES.map((n) => `M${n},m${n},${formatTimecode(secondsOf(n), rate)}\n`).join('')}`],
    ['microseconds', labels],
    ['samples', riff([fmt({ rate: 44100 }), chunk('data', [0, 0]), cues])],
  ])('markers in %s are reached on their frames, also when they are moved', async (_, content) => {
    const document = await read(content, { fps });
    expect(markersIn(document).map(({ at }) => frameOf(at))).toEqual(FRAMES);
    const moved = adaptImport(document, { at: secondsOf(7) }, new Remarks());
    expect(markersIn(moved).map(({ at }) => frameOf(at) - 7)).toEqual(FRAMES);
  });

  test('mouth shapes in frames show on their frames', async () => {
    const { tracks } = await read(`MohoSwitch1\n${FRAMES.map((n) => `${n + 1} ${'AB'[n % 2]}\n`).join('')}`, { fps });
    expect(tracks[0].keys.map(({ at }) => frameOf(at)).filter((n) => FRAMES.includes(n))).toEqual(FRAMES);
  });

  test('twopop import puts both ends of a label on the frames of the document that it goes into', async () => {
    workIn({ 'a.json': documentOf({ fps }), 'labels.txt': labels });
    await twopop('import labels.txt --into a.json');
    const markers = markersIn(JSON.parse(text('a.json')));
    expect(markers.map(({ at, end }) => [frameOf(at), frameOf(end)])).toEqual(FRAMES.map((n) => [n, n + 1]));
  });
});

test('a marker between two frames stays there', async () => {
  expect((await read('0.0334\t0.0334\tm\n', { fps: 30 })).tracks[0].markers).toEqual([{ name: 'm', at: 0.0334 }]);
});

test.each([24, 30, 60])('the steps and markers of Theatre.js at %s fps are reached on their frames', async (fps) => {
  const positionOf = (n) => Number((n / fps).toFixed(3));
  const isOpen = FRAMES.map((n) => keyframe(positionOf(n), n % 2 === 0));
  const byId = Object.fromEntries(FRAMES.map((n) => [n, { position: positionOf(n) }]));
  const innerState = {
    coreByProject: { Game: stateOf({ Door: { isOpen } }, {}, { subUnitsPerUnit: fps }) },
    projects: {
      stateByProjectId: { Game: { stateBySheetId: { Scene: { sequenceEditor: { markerSet: { byId } } } } } },
    },
  };
  const [{ keys }, { markers }] = (await read(JSON.stringify({ historic: { innerState } }))).tracks;
  const frameOf = ({ at }) => Math.ceil((at - EPSILON) * fps);
  expect(markers.map(frameOf)).toEqual(FRAMES);
  // The first value holds from the start, so the first key is no step.
  expect(keys.slice(1).map(frameOf)).toEqual(FRAMES.slice(1));
});
