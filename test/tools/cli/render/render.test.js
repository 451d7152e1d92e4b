import { chmodSync, linkSync, lstatSync, mkdirSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { differenceDb, frequency, tone } from '../../../support/render.js';
import { tonal } from '../../../support/stretch-measures.js';
import { audioTrack, documentOf, json, listing, sound, text, twopop, workIn } from '../folder.js';

const simple = { 'a.json': documentOf({ tracks: [audioTrack([{ src: 'a.wav', at: 0 }])] }), 'a.wav': tone(440, 0.2) };

test('slow motion is applied at unchanged pitch, for as long as the running time', async () => {
  const tracks = [audioTrack([{ src: 'a.wav', at: 0 }])];
  workIn({
    'a.json': documentOf({ dilation: [{ from: 0.5, to: 1, speed: 0.25 }], tracks }),
    'a.wav': tone(440, 1.5, 44100),
  });
  const { status, out } = await twopop('render a.json -o out.wav');
  expect([status, out]).toEqual([0, expect.stringContaining('Wrote out.wav: 3 s, stereo, 48000 Hz, 24-bit')]);
  const { sampleRate, channels } = await sound('out.wav');
  expect([sampleRate, channels.length, channels[0].length]).toEqual([48000, 2, 144000]);
  expect(frequency(channels[1], 48000, 1, 2)).toBeCloseTo(440, 0);
});

test.each([-9, 3])(
  'stems at %d dB add up to the mix, under names that stay in their folder and apart',
  async (gainDb) => {
    const names = ['Voice', 'voice', '../up', 'NUL', 'muted'];
    const tracks = names.map((name, at) =>
      audioTrack([{ src: 'a.wav', at: at / 10 }], { name, mute: name === 'muted', gainDb }),
    );
    workIn({ ...simple, 'a.json': documentOf({ tracks }) });
    mkdirSync('stems');
    await twopop('render a.json -o mix.wav --depth float');
    const { files, leftOut } = await json('render a.json -o stems --stems --depth float');
    expect(files.map(({ file }) => file)).toEqual(
      ['Voice', 'voice-2', 'up', 'NUL_'].map((name) => join('stems', `${name}.wav`)),
    );
    expect(leftOut).toContain('"muted", which a mute or a solo silences');
    const stems = await Promise.all(files.map(({ file }) => sound(file)));
    const [mix] = (await sound('mix.wav')).channels;
    const sum = mix.map((_, i) => stems.reduce((total, { channels }) => total + channels[0][i], 0));
    expect(differenceDb(sum, mix)).toBeLessThan(-130);
    expect((await json('render a.json -o take.wav --stems')).files[0].file).toBe('take-Voice.wav');
  },
);

test('it says what it leaves out, and that it clips', async () => {
  const tracks = [
    audioTrack([{ src: 'a.wav', at: 0 }], { name: 'engine', gainDb: 12, space: { source: 'Car' } }),
    { type: 'note', instrument: 'piano', notes: [{ at: 0, note: 'C4' }] },
    { type: 'wait', waits: [{ name: 'answer', at: 0.1 }] },
  ];
  workIn({ ...simple, 'a.json': documentOf({ tracks }) });
  const { out, err, status } = await twopop('render a.json -o out.wav --depth 16 --no-limiter');
  expect(out).toMatch(/leaves out:\n.*panning.*"engine"\n.*notes for "piano"\n.*waiting at "answer"\n.*effects/);
  expect([status, err]).toEqual([
    0,
    expect.stringContaining('out.wav is clipped at full scale. Render it with --depth float, or without --no-limiter'),
  ]);
});

test.each([
  ['the mix', '-o out.wav', 'out.wav'],
  ['a stem', '-o out.wav --stems', 'out-engine.wav'],
])('%s that is too hot is turned down and not clipped, with a warning', async (_, flags, file) => {
  const tracks = [audioTrack([{ src: 'a.wav', at: 0 }], { name: 'engine', gainDb: 12 })];
  workIn({ 'a.json': documentOf({ tracks }), 'a.wav': tone(440, 2) });
  const { err } = await twopop(`render a.json ${flags}`);
  expect(err).toMatch(/peaks 6.0 dB over full scale/);
  expect(err).not.toContain('is clipped');
  expect(tonal((await sound(file)).channels[0], 48000, [440]).impurityDb).toBeLessThan(-70);
});

describe('the output', () => {
  test.each(['a.wav', 'a.json', './sub/../a.wav', 'soft.wav', 'hard.wav', 'de.wav', 'fr.wav'])(
    'is never written over an input, as %s',
    async (output) => {
      const audio = { en: 'a.wav', de: 'de.wav', fr: 'fr.wav' };
      const document = documentOf({
        language: 'en',
        tracks: [{ type: 'dialogue', lines: [{ at: 0, text: '', audio }] }],
      });
      workIn({ ...simple, 'a.json': document, 'de.wav': 'a German take', 'sub/x': '' });
      symlinkSync('a.wav', 'soft.wav');
      linkSync('a.wav', 'hard.wav');
      const state = () => listing().map((name) => (name === 'sub' ? name : text(name)));
      const before = state();
      const { status, err } = await twopop(`render a.json -o ${output}`);
      expect([status, err]).toEqual([1, expect.stringContaining('is never written over')]);
      expect(state()).toEqual(before);
    },
  );

  test('of a stem is no input either, and then no stem is written', async () => {
    const tracks = ['first', 'a'].map((name) => audioTrack([{ src: 'a.wav', at: 0 }], { name }));
    workIn({ ...simple, 'a.json': documentOf({ tracks }) });
    expect((await twopop('render a.json -o . --stems')).err).toContain('a.wav is an input');
    expect(listing()).toEqual(['a.json', 'a.wav']);
  });

  test('stays as it was when a file is missing', async () => {
    workIn({ 'a.json': simple['a.json'], 'out.wav': 'yesterday' });
    const { status, err } = await twopop('render a.json -o out.wav');
    expect([status, err]).toEqual([1, expect.stringMatching(/^a\.json:\d+:\d+: error: .*missing[^]*was not rendered/)]);
    expect([text('out.wav'), listing()]).toEqual(['yesterday', ['a.json', 'out.wav']]);
  });

  test('stays as it was when an input is cut short in the middle of the work', async () => {
    workIn({ ...simple, 'a.wav': tone(440, 3), 'out.wav': 'yesterday' });
    let nowMs = 0;
    const err = (message) => message.includes('Rendering') && truncateSync('a.wav', 1000);
    expect(await twopop('render a.json -o out.wav', { now: () => (nowMs += 9000), err })).toMatchObject({ status: 1 });
    expect([text('out.wav'), listing()]).toEqual(['yesterday', ['a.json', 'a.wav', 'out.wav']]);
  });

  test('keeps the link and the permissions of what it replaces', async () => {
    workIn({ ...simple, 'real.wav': '' });
    chmodSync('real.wav', 0o660);
    symlinkSync('real.wav', 'out.wav');
    await twopop('render a.json -o out.wav');
    expect([lstatSync('out.wav').isSymbolicLink(), statSync('real.wav').mode & 0o777]).toEqual([true, 0o660]);
    expect((await sound('real.wav')).channels[0]).toHaveLength(9600);
  });

  test.each([
    ['nowhere/out.wav', 'there is no folder nowhere', 1],
    ['sub', 'it is a folder', 1],
    ['out.mp3', 'End its name in .wav', 2],
  ])('cannot be %s', async (output, reason, status) => {
    workIn({ ...simple, 'sub/x': '' });
    expect(await twopop(`render a.json -o ${output}`)).toMatchObject({ status, err: expect.stringContaining(reason) });
    expect(listing()).toEqual(['a.json', 'a.wav', 'sub', join('sub', 'x')]);
  });
});

test('long work shows its progress, in place on a screen and by lines in a log', async () => {
  workIn({ ...simple, 'a.wav': tone(440, 2) });
  const slowly = (line, columns) => {
    let nowMs = 0;
    return twopop(line, { columns, now: () => (nowMs += 1500) });
  };
  expect((await slowly('render a.json -o out.wav')).err).toMatch(/^( +\d+ % Rendering out\.wav\n){2,}$/);
  const { err } = await slowly('render a.json -o out.wav', 16);
  expect(err.split('\r\x1b[K').slice(-2)).toEqual([expect.stringMatching(/^ +\d\d % Rendering$/), '']);
  expect((await slowly('render a.json -o out.wav --quiet')).err).toBe('');
  expect((await twopop('render a.json -o out.wav')).err).toBe('');
});
