import { Group, PerspectiveCamera, Scene } from 'three';
import { expect, test, vi } from 'vitest';
import { CONVERSATION, SHOT } from '../conversation.js';
import { openSession } from '../open-session.js';

/** Opens a document whose shots are on a mock server. */
async function openWith(files, document = CONVERSATION) {
  vi.stubGlobal('fetch', async (address) => {
    const file = files[address];
    if (file === undefined) return new Response('', { status: 404 });
    return new Response(typeof file === 'string' ? file : JSON.stringify(file, undefined, 2));
  });
  const box = Object.assign(new Group(), { name: 'Box' });
  const set = { scene: new Scene().add(box), animations: [], camera: new PerspectiveCamera() };
  const { session } = await openSession(document, set);
  const { player } = session;
  let nowMs = 0;
  const step = (seconds) => {
    for (let frame = 0; frame < seconds * 50; frame++) player.director.update((nowMs += 20));
  };
  return { session, player, box, step };
}

test('shots are loaded at every depth, each from the folder of the one that uses it, with their audio', async () => {
  const outer = { version: 1, tracks: [{ type: 'sequence', clips: [{ src: 'more/inner.json', at: 1 }] }] };
  const inner = { version: 1, tracks: [{ type: 'audio', clips: [{ src: 'take-0.5.wav', at: 0 }] }] };
  const tracks = [{ type: 'sequence', clips: [{ src: 'shots/outer.json', at: 0 }] }];
  const { session } = await openWith({ 'shots/outer.json': outer, 'shots/more/inner.json': inner }, { tracks });
  expect([session.problems.value, session.editor.state.value.lanes[1].items[0].end]).toEqual([[], 1.5]);
});

test.each([
  ['is missing', undefined, /"shots\/talk\.json"\. The shot is missing/, 1],
  ['does not parse', '{\n  "version": 1,\n  "tracks": nope\n}', /^shots\/talk\.json:3:13: /, 1],
  ['has a wrong field', { ...SHOT, fps: 0 }, /^shots\/talk\.json:\d+:10: fps is 0/, 2],
])('a shot that %s is one error at its clip, and the rest plays', async (_, shot, message, seconds) => {
  const { session, player, box, step } = await openWith({ 'shots/talk.json': shot });
  const errors = session.problems.value.filter(({ severity }) => severity === 'error');
  expect(errors).toMatchObject([{ path: ['tracks', 0, 'clips', 0, 'src'], message: expect.stringMatching(message) }]);
  player.seek(2 * seconds + 0.5);
  step(0.02);
  expect(box.position.y).toBe(3);
});

test('scrubbing shows each branch, and nothing of the other', async () => {
  const { player, box, step } = await openWith({ 'shots/talk.json': SHOT });
  const poses = [4.5, 3, 1, 4.5].map((time) => {
    player.seek(time);
    step(0.02);
    return [box.position.x, box.position.y];
  });
  expect(poses).toEqual(
    [
      [2, 3],
      [1, 0],
      [1, 0],
      [2, 3],
    ].map((pose) => pose.map((part) => expect.closeTo(part, 6))),
  );
});

test('a play stops at a question, and goes on to the end with its default or with an answer', async () => {
  const { player, step } = await openWith({ 'shots/talk.json': SHOT });
  for (const [answer, branch] of [
    [() => player.release(), 4],
    [() => player.director.choose('yes'), 2],
  ]) {
    player.play();
    await vi.waitFor(() => expect(player.director.state).toBe('playing'));
    step(3);
    expect([player.wait.value.name, player.time.value]).toEqual(['answer', 2]);
    answer();
    step(0.2);
    expect(player.time.value).toBeCloseTo(branch + 0.2, 1);
    step(4);
    expect([player.isStopped, player.time.value]).toEqual([true, 5.5]);
  }
});
