import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadTimeline, renderAudio } from 'twopop/audio';
import { expect, test } from 'vitest';
import { differenceDb, tone } from '../../../support/render.js';
import { audioTrack, documentOf, sound, twopop, workIn } from '../folder.js';

const fixture = (name) => readFileSync(join(import.meta.dirname, '../../../support/audio-files', name));

test.each([undefined, false, true])(
  'twopop render gives the samples of renderAudio, from files on disk (limiter: %s)',
  async (limiter) => {
    const document = documentOf({
      duration: 3,
      dilation: [{ from: 0.5, to: 1, speed: 0.3, ramp: 0.1 }],
      tracks: [
        audioTrack([{ src: 'long.wav', at: 0, offset: 0.6, loop: { from: 0.1, to: 1.5 } }], {
          content: 'music',
          gainDb: 8,
        }),
        audioTrack(
          [
            { src: 'a.ogg', at: 0.7 },
            { src: 'a.flac', at: 0.2 },
          ],
          { mode: 'trigger' },
        ),
        audioTrack([{ src: 'a.flac', at: 0, loop: true }], { mode: 'varispeed' }),
        {
          type: 'dialogue',
          lines: [
            { at: 0.4, text: '', audio: [{ src: 'long.wav', offset: 1, duration: 0.5, pitchSemitones: 3 }, 'a.ogg'] },
          ],
        },
      ],
    });
    workIn({
      'a.json': document,
      'long.wav': tone(330, 2),
      'a.ogg': fixture('vorbis.ogg'),
      'a.flac': fixture('sound.flac'),
    });
    await twopop(
      `render a.json -o out.wav --depth float --sample-rate 44100 ${{ true: '--limiter', false: '--no-limiter' }[limiter] ?? ''}`,
    );
    const load = (src) => readFileSync(src);
    const expected = await renderAudio(await loadTimeline(document, { load }), { load, limiter, sampleRate: 44100 });
    const { channels } = await sound('out.wav');
    expect(channels.map(({ length }) => length)).toEqual(expected.channels.map(({ length }) => length));
    expect(channels.map((samples, side) => differenceDb(samples, expected.channels[side]))).toEqual([
      -Infinity,
      -Infinity,
    ]);
    expect(channels[0].some((sample) => sample > 1)).toBe(limiter === false);
  },
);
