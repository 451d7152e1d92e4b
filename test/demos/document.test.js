import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { compileTimeline, Director, followChoices } from 'twopop';
import { describe, expect, test } from 'vitest';
import { withDub } from '../../demos/dub.ts';
import { particleTrack } from '../../demos/particles/particle-track.ts';
import { placementEnd } from '../../lib/core/index.ts';

const PUBLIC = new URL('../../demos/public/', import.meta.url);
const read = (src) => parse(readFileSync(new URL(src, PUBLIC), 'utf8'));
const script = read('sync-test.jsonc');
const documents = Object.fromEntries(script.tracks[0].clips.map(({ src }) => [src, read(src)]));

/** The granule position of the last page counts samples, and the first Vorbis header has their rate. */
function oggSeconds(src) {
  const bytes = readFileSync(new URL(src, PUBLIC));
  const rate = bytes.readUInt32LE(bytes.indexOf('\x01vorbis') + 12);
  return Number(bytes.readBigUInt64LE(bytes.lastIndexOf('OggS') + 6)) / rate;
}

const audioLengths = Object.fromEntries(
  readdirSync(new URL('audio', PUBLIC), { recursive: true })
    .filter((name) => name.endsWith('.ogg'))
    .map((name) => `audio/${name.replaceAll('\\', '/')}`)
    .map((src) => [src, oggSeconds(src)]),
);

const compile = (options) =>
  compileTimeline(script, { audioLengths, documents, trackTypes: [particleTrack], ...options });

const MIMED = { en: '(mouthing) Where’s the ding?', de: '(lautlos) Müsste es jetzt nicht bimmeln?' };

/** Where each line should be, by adding up the files and the pauses of the script, with no help from the library. */
function reckon(language) {
  const file = (name) => audioLengths[`audio/${language}/${name}.ogg`];
  const lines = {};
  const say = (id, at, length = file(id)) => (lines[id] = { at, end: at + length, length }).end;
  let end = say('slate', 1, file('take') + 0.3 + 1.5 * file('nine') + 0.35 + file('order'));
  for (const [id, pause] of Object.entries({
    define: 0.4,
    imagine: 0.3,
    busy: 0.5,
    hate: 2.7,
    judge: 0.5,
    bigger: 0.5,
    tap: 2,
  }))
    end = say(id, end + pause);
  end = say('stop', end - 0.65);
  end = say('no', end + 0.25);
  end = say('ding', end + 3.25, MIMED[language].length / 15);
  end = say('only', end + 2.65);
  say('late', end + 0.9);
  return lines;
}

const near = (seconds) => expect.closeTo(seconds, 6);

/** A director on frame time, and the particles that it last showed. */
function watchSparks(timeline) {
  const Sparks = { shown: [], showParticles: (particles) => (Sparks.shown = particles) };
  const director = new Director(timeline, { bind: { Sparks } });
  const seekTo = (storyTime) => {
    director.seek(storyTime);
    director.update(0);
    return Sparks.shown;
  };
  return { director, Sparks, seekTo };
}

test.each(Object.keys(reckon('en')))('the line "%s" is at least 30 percent longer or shorter in German', (id) => {
  const [english, german] = ['en', 'de'].map((language) => reckon(language)[id].length);
  expect(Math.abs(german - english) / english).toBeGreaterThanOrEqual(0.3);
});

describe.each(['en', 'de'])('spoken in %s', (language) => {
  const timeline = compile({ language });
  const lines = reckon(language);
  const { slate, define, imagine, busy, hate, judge, bigger, tap, stop, no, ding, only, late } = lines;
  const impact = no.at + 0.08;

  test.each(['en', 'de', 'ar', 'ja'])(
    'subtitles in %s give no warning, and leave the timing alone',
    (subtitleLanguage) => {
      const subtitled = compile({ language, subtitleLanguage });
      expect(subtitled.warnings).toEqual([]);
      expect(new Set(subtitled.lines.map((line) => line.language))).toEqual(new Set([subtitleLanguage]));
      expect(subtitled.duration).toBe(timeline.duration);
    },
  );

  test('every line, and the end of the film, is where the lengths of the files put it', () => {
    expect(timeline.lines.map(({ id, at, end }) => [id, at, end])).toEqual(
      Object.entries(lines).map(([id, { at, end }]) => [id, near(at), near(end)]),
    );
    expect(timeline.duration).toEqual(near(late.end + 3.6));
  });

  test('Pip talks over the end of Otto’s line', () => {
    expect(stop.at).toBeGreaterThan(tap.at);
    expect(stop.end).toBeGreaterThan(tap.end);
  });

  test('every cut keeps its place against its line', () => {
    expect(timeline.cuts.map(({ camera, at }) => [camera ?? 'game', at])).toEqual([
      ['TwoShot', near(slate.at - 1)],
      ['OnOtto', near(define.at - 0.2)],
      ['TwoShot', near(define.at + 0.85 * define.length)],
      ['OnPip', near(imagine.at - 0.3)],
      ['OnOtto', near(busy.at - 0.3)],
      ['OnOtto', near(hate.at - 0.4)],
      ['OnPip', near(judge.at - 0.3)],
      ['OnOtto', near(bigger.at - 0.3)],
      ['LowAngle', near(tap.at - 1.4)],
      ['OnImpact', near(no.at - 0.12)],
      ['OnBell', near(no.end + 0.35)],
      ['Aftermath', near(ding.at - 0.5)],
      ['OnCrate', near(only.at - 0.4)],
      ['Aftermath', near(late.at - 0.3)],
      ['game', near(late.end + 1.4)],
    ]);
  });

  test('the slow motion is full at the impact, and ends with the scream', () => {
    const speedAt = (storyTime) => 1 / timeline.dilationAt(storyTime);
    expect([impact - 0.151, impact - 0.05, impact, no.end - 0.25, no.end + 0.001].map(speedAt)).toEqual(
      [1, 0.15, 0.15, 0.15, 1].map(near),
    );
    expect(Math.max(speedAt(impact - 0.14), speedAt(no.end - 0.01))).toBeLessThan(1);
  });

  test('the crack, the ring, the chord, the mallet and the cue all land on the impact', () => {
    const sounds = timeline.audio.flatMap((track) => track.clips);
    const startOf = (name) => sounds.find(({ src }) => src === `audio/${name}.ogg`).at;
    const swing = timeline.animations.flatMap((track) => track.placements).find(({ clip }) => clip === 'Swing');
    const landings = [
      startOf('crack'),
      startOf('ring'),
      startOf('swing') + 3.6,
      placementEnd(swing, 1.6),
      timeline.cues[0].at,
    ];
    expect(landings).toEqual(Array(5).fill(near(impact)));
  });

  test('the sparks are born at the impact', () => {
    const { seekTo } = watchSparks(timeline);
    expect(seekTo(impact - 0.001)).toEqual([]);
    expect(seekTo(impact + 0.001)).toHaveLength(420);
  });

  test.each([
    ['butterfly', ['imagine', 'busy', 'hate'], 1],
    ['judgement', ['judge', 'bigger'], 1.45],
  ])(
    'the choice "%s" plays its own lines, joins the other at the swing, and leaves its own mallet',
    (choice, own, size) => {
      const bind = { 'Otto/Mallet': { scale: [9, 9, 9] } };
      const director = new Director(timeline, { bind });
      void director.play();
      director.skip();
      expect([director.wait.name, director.storyTime]).toEqual(['tiny', near(define.end)]);
      director.choose(choice);
      director.skip();
      expect([director.state, bind['Otto/Mallet'].scale]).toEqual(['skipped', [size, size, size]]);
      const ids = followChoices(timeline, [choice]).lines.map(({ id }) => id);
      expect(ids).toEqual(['slate', 'define', ...own, 'tap', 'stop', 'no', 'ding', 'only', 'late']);
    },
  );

  test.each(['butterfly', 'judgement'])('the theme is one clip from the start into the branch "%s"', (choice) => {
    const { audio, lines: played } = followChoices(timeline, [choice]);
    const { clips } = audio.find(({ name }) => name === 'theme');
    expect(clips).toMatchObject([{ at: near(0.2), fadeOut: 0.8 }]);
    expect(clips[0].at + clips[0].duration).toBeGreaterThan(played[2].end);
  });

  test('the hold follows Otto’s announcement, and the wait for the ding follows the question', () => {
    expect(timeline.waits.slice(1)).toEqual([
      { name: 'imagining', at: near(busy.end + 0.2), end: near(busy.end + 2.2) },
      { name: 'silence', at: near(ding.end), end: near(ding.end) },
    ]);
  });
});

test.each([0.05, 600])('a dub of %s s moves the impact by as much as it changes the first line', (seconds) => {
  const dubbed = withDub(documents['shots/briefing.jsonc'], { name: 'mine.wav', src: 'mine.wav' });
  const timeline = compile({
    audioLengths: { ...audioLengths, 'mine.wav': seconds },
    documents: { ...documents, 'shots/briefing.jsonc': dubbed },
  });
  const { slate, no } = reckon('en');
  expect(timeline.warnings).toEqual([]);
  expect(timeline.cues[0].at).toEqual(near(no.at + 0.08 + seconds - slate.length));
});

describe('the particle track', () => {
  const timeline = compile();
  const impact = reckon('en').no.at + 0.08;

  test('it gives the same pose by seeking, in any order, as by playing at an uneven frame rate', () => {
    const { director, Sparks } = watchSparks(timeline);
    const played = [];
    director.seek(impact - 0.3);
    void director.play();
    for (let frame = 0, nowMs = 0; (played.at(-1)?.storyTime ?? 0) < impact + 2.2; frame++) {
      const { storyTime } = director.update((nowMs += [16, 140, 250][frame % 3]));
      played.push({ storyTime, particles: structuredClone(Sparks.shown) });
    }
    expect(played.filter(({ particles }) => particles.length > 0).length).toBeGreaterThan(20);
    expect(played.at(-1).particles).toEqual([]);

    const { seekTo } = watchSparks(compile());
    for (const { storyTime, particles } of played.reverse()) expect(seekTo(storyTime)).toEqual(particles);
  });

  test('sparks fly apart, fall, and bounce off the floor', () => {
    const { seekTo } = watchSparks(timeline);
    const spread = (age) => Math.max(...seekTo(impact + age).map(({ position }) => Math.abs(position[0] - 0.25)));
    expect(spread(0.001)).toBeLessThan(0.02);
    expect(spread(0.5)).toBeGreaterThan(2);
    const late = seekTo(impact + 1.2);
    expect(Math.min(...late.map(({ position }) => position[1]))).toBeGreaterThan(-0.02);
    expect(late.some(({ position, velocity }) => position[1] < 0.2 && velocity[1] > 0)).toBe(true);
  });

  test('a target that cannot show particles is a warning', () => {
    const director = new Director(timeline, { bind: { Sparks: {} } });
    const messages = [];
    director.warning$.subscribe(({ message }) => messages.push(message));
    director.seek(impact);
    void director.play();
    director.update(0);
    expect(messages).toContain('"Sparks" cannot show particles, so its track is left out.');
  });
});
