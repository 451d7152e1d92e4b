import { Director } from 'twopop';
import { describe, expect, test, vi } from 'vitest';
import { cueTrack, rig, timelineOf } from '../../support/play.js';
import { dialogue, waitTrack } from '../../support/scripts.js';

test('state$ gives the state on subscription, then each change as soon as it happens', () => {
  const play = rig({ duration: 2, tracks: [waitTrack({ name: 'door', at: 1 })] });
  const { director } = play;
  const states = [];
  director.state$.subscribe({ next: (state) => states.push(state), complete: () => states.push('complete') });
  play.start();
  director.pause();
  expect(states).toEqual(['idle', 'playing', 'paused']);
  director.resume();
  play.run(1.5);
  director.release();
  play.finish();
  director.dispose();
  expect(states.slice(3)).toEqual(['playing', 'waiting', 'playing', 'finished', 'complete']);
});

test('the story time, the live dilation, the wait and the subtitles can be read', () => {
  const tracks = [waitTrack({ name: 'door', at: 2 }), dialogue([{ at: 1, duration: 0.5, text: 'Run!' }])];
  const play = rig({ duration: 4, tracks });
  const { director } = play;
  director.seek(1);
  director.setDilation(2);
  expect([director.storyTime, director.dilation, director.wait]).toEqual([1, 2, undefined]);
  const { storyTime } = play.start().run(0.5);
  expect([director.storyTime, director.dilation, director.subtitles[0].text]).toEqual([storyTime, 2, 'Run!']);
  play.run(2);
  expect(director.wait.name).toBe('door');
  director.stop();
  expect([director.dilation, director.wait, director.subtitles]).toEqual([1, undefined, []]);
});

describe('an observer', () => {
  test('is told of each valid command once, of plays and of frames, until it is removed', () => {
    const play = rig({ duration: 4, tracks: [cueTrack(0)] });
    const { director } = play;
    const events = [];
    director.cue$.subscribe(() => director.seek(1));
    const remove = director.observe({
      onCommand: ({ name }) => events.push([name, director.status.cue?.name].join(' ').trim()),
      onPlay: () => events.push('started'),
      onFrame: () => events.push('frame'),
    });
    void director.play();
    expect(() => director.seek(NaN)).toThrow('finite');
    play.step();
    director.restore(director.save());
    void director.play();
    remove();
    director.stop();
    expect(events).toEqual(['play', 'started', 'seek a', 'frame', 'restore', 'play']);
  });

  test('does not keep warnings from the console, and its own exception is a warning', () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
    const director = new Director(timelineOf({ duration: 1 }));
    const codes = [];
    director.observe({ onWarning: ({ code }) => codes.push(code), onCommand: () => JSON.parse('{') });
    director.setDilation(0);
    expect([codes, warn.mock.calls.length]).toEqual([['handler-failed', 'bad-dilation'], 2]);
  });
});

describe('a control', () => {
  test('overrules earlier controls, and they can be released in any order', () => {
    const { director } = rig({ duration: 1 });
    const { options } = director;
    const editor = director.takeControl({ options: { revert: true, displayLead: 0.1 } });
    const job = director.takeControl({ options: { displayLead: 0.2 } });
    expect(director.options).toMatchObject({ revert: true, displayLead: 0.2 });
    editor.release();
    expect([director.options.revert, director.options.displayLead]).toEqual([undefined, 0.2]);
    job.release();
    expect(director.options).toBe(options);
  });

  test('can pause a play at its end, and hold back updates', () => {
    const play = rig({ duration: 1 });
    let isAllowed = false;
    play.director.takeControl({ pausesAtEnd: true, allowsUpdate: () => isAllowed });
    expect(play.start().run(0.5)).toMatchObject({ storyTime: 0, delta: 0 });
    isAllowed = true;
    expect(play.run(1.5)).toMatchObject({ storyTime: 1, state: 'paused' });
  });
});

describe('an observer', () => {
  test('that throws at every warning is reported once, and does not hang the game', () => {
    const director = new Director(timelineOf({ duration: 1 }));
    const codes = [];
    director.warning$.subscribe(({ code }) => codes.push(code));
    const onWarning = ({ message }) => {
      if (codes.length < 100) throw new Error(message);
    };
    director.observe({ onWarning });
    director.setDilation(99);
    expect(codes).toEqual(['bad-dilation', 'handler-failed']);
  });

  test('gets the frame in which a handler disposes of the director, and nothing after that', () => {
    const director = new Director(timelineOf({ duration: 1, tracks: [cueTrack(0)] }));
    const calls = [];
    director.observe({ onFrame: ({ state }) => calls.push(state), onDispose: () => calls.push('disposed') });
    director.cue$.subscribe(() => director.dispose());
    void director.play();
    for (const nowMs of [0, 16, 32]) director.update(nowMs);
    director.dispose();
    expect(calls).toEqual(['stopped', 'disposed']);
  });

  test('that is a function is refused', () => {
    expect(() => new Director(timelineOf({ duration: 1 })).observe(() => {})).toThrow(/object of callbacks/);
  });
});
