import { createMixer } from 'twopop/audio';
import { describe, expect, test, vi } from 'vitest';
import { timelineOf } from '../../support/play.js';
import { mixerRig, settle, TestDevice } from '../../support/virtual-device.js';

/** Safari's rules: a type that cannot record refuses `getUserMedia`, and ends the microphone tracks that are open. */
function stubSafari({ type = 'auto' } = {}) {
  const tracks = [];
  const canRecord = () => ['auto', 'play-and-record'].includes(type);
  const page = {
    /** The player's answer to the prompt. */
    answer: () => Promise.resolve(),
    get type() {
      return type;
    },
    set type(next) {
      type = next;
      if (!canRecord()) for (const track of tracks) track.stop();
    },
  };
  class MediaDevices {
    async getUserMedia({ audio }) {
      if (audio && !canRecord()) throw new DOMException('The audio session cannot record.', 'InvalidStateError');
      await page.answer();
      const track = { readyState: canRecord() ? 'live' : 'ended', stop: () => (track.readyState = 'ended') };
      if (audio) tracks.push(track);
      return { getAudioTracks: () => (audio ? [track] : []) };
    }
  }
  const permissions = { query: async () => ({ state: tracks.length > 0 ? 'granted' : 'prompt' }) };
  vi.stubGlobal('navigator', { audioSession: page, mediaDevices: new MediaDevices(), permissions });
  return page;
}

const openMicrophone = async () => (await navigator.mediaDevices.getUserMedia({ audio: true })).getAudioTracks()[0];
const openScene = () => mixerRig({ duration: 1 });

describe('the audio session', () => {
  test('is for playback only from play to pause, and again from resume', async () => {
    const session = stubSafari();
    const play = openScene();
    const types = [];
    for (const act of [() => {}, play.begin, () => play.director.pause(), () => play.director.resume()]) {
      await act();
      await settle();
      types.push(session.type);
    }
    expect(types).toEqual(['auto', 'playback', 'auto', 'playback']);
  });

  test.each([
    ['the end', (play) => play.finish()],
    ['stop()', (play) => play.director.stop()],
    ['skip()', (play) => (play.director.skip(), play.step())],
    ["the director's dispose()", (play) => play.director.dispose()],
    ["the mixer's dispose()", (play) => play.mixer.dispose()],
  ])('is given back at %s', async (_, exit) => {
    const session = stubSafari();
    const play = await openScene().begin();
    expect(session.type).toBe('playback');
    exit(play);
    expect(session.type).toBe('auto');
  });

  test('is not taken for a play that is stopped at once', async () => {
    const session = stubSafari();
    openScene().start().director.stop();
    await settle();
    expect(session.type).toBe('auto');
  });

  test('is kept while the picture goes on without its sound, and through a revision of the timeline', async () => {
    const session = stubSafari();
    const play = await mixerRig({ duration: 9 }).begin();
    play.run(0.5);
    play.director
      .takeControl()
      .setTimeline(timelineOf({ duration: 8, tracks: [{ type: 'audio', clips: [{ src: 'clock', at: 0 }] }] }));
    await settle();
    expect([play.run(0.5).driver, session.type]).toEqual(['audio', 'playback']);
    play.device.frozen = true;
    expect([play.run(1).driver, session.type]).toEqual(['fallback', 'playback']);
  });

  test('is kept until the last of several mixers has stopped', async () => {
    const session = stubSafari();
    const plays = [await openScene().begin(), await openScene().begin()];
    expect(plays.map((play) => (play.director.stop(), session.type))).toEqual(['playback', 'auto']);
  });

  test.each(['ambient', 'play-and-record', 'playback'])('stays %s if the game chose that before', async (type) => {
    const session = stubSafari({ type });
    const play = await openScene().begin();
    expect([session.type, (play.mixer.dispose(), session.type)]).toEqual([type, type]);
  });

  test('stays as the game sets it during a play', async () => {
    const session = stubSafari();
    const play = await openScene().begin();
    session.type = 'play-and-record';
    play.director.pause();
    play.director.resume();
    await settle();
    expect([session.type, (play.mixer.dispose(), session.type)]).toEqual(['play-and-record', 'play-and-record']);
  });
});

describe('a microphone', () => {
  test('can be opened during a play, and the session is taken by the first play after it has closed', async () => {
    const session = stubSafari();
    const play = await openScene().begin();
    const track = await openMicrophone();
    play.finish();
    await play.begin();
    expect([track.readyState, session.type]).toEqual(['live', 'auto']);
    track.stop();
    play.finish();
    await play.begin();
    expect(session.type).toBe('playback');
  });

  test('that was opened before any mixer was made stays open through a play', async () => {
    stubSafari();
    const track = await openMicrophone();
    await openScene().begin();
    expect(track.readyState).toBe('live');
  });

  test('whose prompt is answered after a play has started stays open', async () => {
    const page = stubSafari();
    const play = openScene();
    let allow;
    page.answer = () => new Promise((resolve) => (allow = resolve));
    const opening = openMicrophone();
    await play.begin();
    allow();
    expect((await opening).readyState).toBe('live');
  });

  test('that the player refuses gives the game its error, and the play its session back', async () => {
    const page = stubSafari();
    await openScene().begin();
    const refusal = new DOMException('Refused.', 'NotAllowedError');
    page.answer = () => Promise.reject(refusal);
    await expect(openMicrophone()).rejects.toBe(refusal);
    expect(page.type).toBe('playback');
  });

  test('is not what a request for the camera asks for', async () => {
    const session = stubSafari();
    await openScene().begin();
    const request = navigator.mediaDevices.getUserMedia({ video: true });
    expect([session.type, (await request, session.type)]).toEqual(['playback', 'playback']);
  });

  test("is watched until the last mixer is disposed, which puts the browser's getUserMedia back", () => {
    stubSafari();
    const mixers = [0, 1].map(() => createMixer({ context: new TestDevice().context }));
    const isWrapped = () => Object.hasOwn(navigator.mediaDevices, 'getUserMedia');
    expect(mixers.map((mixer) => (mixer.dispose(), isWrapped()))).toEqual([true, false]);
  });
});
