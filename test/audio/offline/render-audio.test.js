import { renderAudio } from 'twopop/audio';
import { describe, expect, test, vi } from 'vitest';
import { timelineOf } from '../../support/play.js';
import { tone } from '../../support/render.js';

const load = () => tone(220, 2, 48000, 0.7);

describe('an offline render that leaves clips out', () => {
  const crowd = (fields) =>
    timelineOf({
      duration: 0.1,
      tracks: [{ type: 'audio', name: 'crowd', clips: Array(34).fill({ src: 'low', at: 0 }), ...fields }],
    });

  test('says so on the console', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
    await renderAudio(crowd(), { load });
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/More than 32 clips.*"crowd".*1 more are left out/)]]);
  });

  test('tells onWarning instead, unless the track is muted', async () => {
    const onWarning = vi.fn();
    for (const mute of [false, true]) await renderAudio(crowd({ mute }), { load, onWarning });
    expect(onWarning.mock.calls).toMatchObject([[{ code: 'too-many-voices' }]]);
  });
});
