import { Renderer } from '../../lib/audio/renderer/renderer.ts';
import { analyseFile } from '../../lib/audio/renderer/sources/analyse-file.ts';
import { Transport } from '../../lib/core/time/transport.ts';
import { timelineOf } from './play.js';

export function analyseAtOnce(file) {
  for (const work = analyseFile(file); ;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

/**
 * Steps the real renderer by hand, with `sounds` by their `src`, or one sound as `file`. `script` is a list of
 * [seconds, command], and `skipped` the first frames of blocks that the device never asks for.
 * Gives the left channel of each stem, and the second at which the story passes a time, going by the reported segments.
 */
export function perform(fields, sounds, seconds, script = [], skipped = []) {
  const sources = new Map(Object.entries('channels' in sounds ? { file: sounds } : sounds));
  const [{ sampleRate }] = sources.values();
  const { duration, map, audio, rtpcs } = timelineOf(fields);
  const renderer = new Renderer(
    { duration, segments: map.segments, stems: audio, rtpcs, params: [], sources },
    sampleRate,
  );
  for (const [src, file] of sources) renderer.setAnalysis(src, analyseAtOnce(file));

  const transport = new Transport();
  const due = [[0, { kind: 'play' }], ...script];
  const block = audio.map(() => [new Float32Array(128), new Float32Array(128)]);
  const stems = audio.map(() => new Float32Array(Math.ceil((seconds * sampleRate) / 128) * 128));
  const story = [];
  const delays = [];
  for (let frame = 0; frame < seconds * sampleRate; frame += 128) {
    while (due[0]?.[0] <= frame / sampleRate) {
      const [, command] = due.shift();
      const taken = renderer.apply(command, frame);
      transport.apply(command, taken);
      delays.push(taken - frame / sampleRate);
    }
    if (!skipped.includes(frame)) {
      renderer.render(frame, block);
      stems.forEach((samples, stem) => samples.set(block[stem][0], frame));
    }
    story.push(map.storyTime(transport.unwrappedTime(transport.segment, frame / sampleRate)));
  }
  const passes = (time) => {
    const index = story.findLastIndex((each) => each <= time);
    return ((index + (time - story[index]) / (story[index + 1] - story[index])) * 128) / sampleRate;
  };
  return { stems, passes, delays };
}

export const dilate = (dilation, rampSeconds = 0) => ({ kind: 'dilate', dilation, rampSeconds });
