import { compileTimeline, DocumentError } from 'twopop';
import { describe, expect, test } from 'vitest';
import { cueTrack, ramp, timelineOf } from '../support/play.js';

const audio = (clip, track) => ({ type: 'audio', clips: [{ src: 'line.ogg', at: 1, ...clip }], ...track });
const animation = (clip) => ({ type: 'animation', target: 'Hero', clips: [{ clip: 'Run', at: 1, ...clip }] });
const lengths = { audioLengths: { 'line.ogg': 3 }, animations: [{ name: 'Run', duration: 2 }] };

describe('the duration', () => {
  test.each([
    ['a key', [ramp('x', 4)], 4],
    ['a cue', [cueTrack(1, 7)], 7],
    ['a measured clip', [audio()], 4],
    ['a trimmed clip', [audio({ offset: 1 })], 3],
    ["a clip's own duration", [audio({ duration: 1 })], 2],
    ['an animation at its speed', [animation({ speed: 0.5, offset: 0.5 })], 4],
    ['a blend', [{ type: 'camera', cuts: [{ at: 2, camera: null, blend: 1.5 }] }], 3.5],
    ['a line, going by its text', [{ type: 'dialogue', lines: [{ at: 1, text: 'x'.repeat(30) }] }], 3],
    ['whatever is not an endless loop', [audio({ loop: true }), animation({ loop: true }), cueTrack(2)], 2],
    ['nothing', [], 0],
  ])('is by default the end of %s', (_, tracks, duration) => {
    expect(timelineOf({ tracks }, lengths).duration).toBe(duration);
  });

  test('counts a triggered clip in real seconds', () => {
    expect(
      timelineOf({ dilation: [{ at: 0, dilation: 2 }], tracks: [audio({}, { mode: 'trigger' })] }, lengths).duration,
    ).toBe(2.5);
  });

  test('names the clip whose length it would need', () => {
    expect(() => timelineOf({ tracks: [audio()] })).toThrow(/tracks\[0\]\.clips\[0\]\.src is "line.ogg".*"duration"/);
    expect(() => timelineOf({ tracks: [animation()] })).toThrow(/tracks\[0\]\.clips\[0\]\.clip is "Run".*"animations"/);
    expect(timelineOf({ duration: 9, tracks: [audio(), animation()] }).duration).toBe(9);
  });

  test('leaves a warning for a cue that it cuts off', () => {
    const timeline = timelineOf({ duration: 2, tracks: [cueTrack(1, 3)] });
    expect(timeline.cues.map((cue) => cue.name)).toEqual(['a']);
    expect(timeline.warnings).toMatchObject([
      { severity: 'warning', code: 'unreachable-cue', message: expect.stringMatching(/"b" at 3 s/) },
    ]);
  });
});

test('compiling leaves the document as it was', () => {
  const document = {
    version: 1,
    duration: 9,
    dilation: [
      { at: 2, speed: 1 },
      { at: 1, speed: 2 },
    ],
    tracks: [cueTrack(3, 1), audio()],
  };
  const before = structuredClone(document);
  compileTimeline(document);
  expect(document).toEqual(before);
});

describe('a bad document is refused with the path, the value and the fix', () => {
  const keys = (...list) => ({ tracks: [{ type: 'property', target: 'Door.x', keys: list }] });
  test.each([
    [{ version: undefined }, 'version is missing. Write "version": 1.'],
    [{ version: '1' }, 'version is "1". Write "version": 1.'],
    [{ duration: -1 }, 'duration is -1. Write a time of 0 or more'],
    [{ duration: NaN }, 'duration is NaN. Write a time'],
    [{ duration: Infinity }, 'duration is Infinity. Write a time'],
    [{ duration: '90f' }, 'duration is "90f". Frames need a frame rate: add "fps"'],
    [{ duration: '1,5' }, 'duration is "1,5". Write a time as seconds'],
    [{ fps: '60' }, 'A number has no quotes.'],
    [{ remarks: 'ok' }, 'There is no such field. The fields here are $schema, version'],
    [{ fps: 0 }, 'fps is 0. Write a frame rate'],
    [{ track: [] }, 'track is []. There is no such field. Did you mean "tracks"?'],
    [{ tracks: {} }, 'tracks is {}. Write a list'],
    [{ tracks: [null] }, 'tracks[0] is null. A track is an object'],
    [{ tracks: [{ type: 'sound' }] }, 'tracks[0].type is "sound". A track is an object whose "type" is "audio"'],
    [{ tracks: [{ type: 'cue' }] }, 'tracks[0].cues is missing. Add "cues".'],
    [
      { tracks: [audio({ gain: -6 })] },
      'tracks[0].clips[0].gain is -6. There is no such field. Did you mean "gainDb"?',
    ],
    [{ tracks: [audio({ loop: { from: 2, to: 1 } })] }, 'tracks[0].clips[0].loop.to is 1. A loop must end after'],
    [
      { tracks: [animation({ speed: -1 })] },
      'speed is -1. Write a speed from 0.001 to 1000. Reverse play is not supported',
    ],
    [{ dilation: [{ at: 0, dilation: 20 }] }, 'dilation[0].dilation is 20. Write a length factor from 0.25 to 16.'],
    [
      { dilation: [{ at: 0, speed: -1 }] },
      'dilation[0].speed is -1. Write a speed from 0.0625 to 4. Reverse play is not supported',
    ],
    [{ dilation: [{ at: 0 }] }, 'dilation[0] is {"at":0}. Give either "speed" or "dilation"'],
    [{ dilation: [{ at: 0, speed: 1, dilation: 1 }] }, 'Give either "speed" or "dilation"'],
    [{ dilation: [{ from: 1, speed: 1 }] }, 'dilation[0].to is missing. Add "to".'],
    [{ dilation: [{ from: 2, to: 2, speed: 1 }] }, 'dilation[0].to is 2. A span must end after its start'],
    [
      { dilation: [{ from: 1, to: 2, speed: 1, ramp: 0.6 }] },
      'dilation[0].ramp is 0.6. Both ramps lie inside the span',
    ],
    [keys({ at: 0, value: 1, ease: 'easeInOut' }), 'Did you mean "ease-in-out"?'],
    [keys({ at: 0, value: 1, ease: [2, 0, 1, 1] }), 'keys[0].ease[0] is 2. The first and third numbers'],
    [keys({ at: 0, value: { x: 1 } }), 'keys[0].value is {"x":1}. Write a number, a list of numbers'],
    [keys({ at: 0, value: [1, 2] }, { at: 1, value: [1] }), 'keys[1].value is [1]. Going by its first key'],
    [
      keys({ at: 0, value: '#fff' }, { at: 1, value: 'red' }),
      'keys[1].value is "red". Going by its first key, each value of this track is a colour',
    ],
    [
      { tracks: [ramp('Door.__proto__.x', 1)] },
      'tracks[0].target is "Door.__proto__.x". Write an object and its own property',
    ],
  ])('%j', (fields, message) => {
    expect(() => timelineOf(fields)).toThrow(DocumentError);
    expect(() => timelineOf(fields)).toThrow(message);
  });

  test.each([null, 'intro.json', [], undefined])('%j is no document at all', (input) => {
    expect(() => compileTimeline(input)).toThrow(/The document is .* A document is an object/);
  });

  test('all its faults are listed at once', () => {
    let error;
    try {
      timelineOf({ fps: 'fast', tracks: [cueTrack(-1), audio({ src: 7 })] });
    } catch (thrown) {
      error = thrown;
    }
    expect(error.problems.map((problem) => problem.path)).toEqual([
      ['fps'],
      ['tracks', 0, 'cues', 0, 'at'],
      ['tracks', 1, 'clips', 0, 'src'],
    ]);
  });

  test('one from a newer version says so, and nothing about fields that it cannot know', () => {
    expect(() => compileTimeline({ version: 2, holograms: [] })).toThrow(
      /^[^\n]*\n {2}version is 2\. It was written for a newer version of twopop.*Update the package\.$/,
    );
  });
});
