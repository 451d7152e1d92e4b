import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { text, workIn } from '../cli/folder.js';
import { CONVERSATION, SHOT } from './conversation.js';
import { eventually, serve, useChromium } from './page-setup.js';

const { visit } = useChromium();

test('a designer answers a question, edits a shot and saves, and the studio follows the shot on disk', async () => {
  workIn({ 'a.json': CONVERSATION, 'shots/talk.json': SHOT });
  const before = text('a.json');
  const designer = await visit((await serve()).url);
  await designer.untilLength(5.5);

  await designer.goTo('1.9 s');
  await designer.keys('Space');
  await designer.press('Never. (E)');
  await eventually(designer.time).toBe('330f');

  await designer.click(designer.at(3, 'sequence'));
  await designer.fill('id', 'reply');
  await designer.fill('soundTail', '0.5 s');
  await designer.keys('Control+s');
  const expected = JSON.parse(before.replaceAll('"s2', '"reply'));
  expected.tracks[0].clips[1].soundTail = 0.5;
  await eventually(() => JSON.parse(text('a.json'))).toEqual(expected);

  writeFileSync('shots/talk.json', JSON.stringify({ ...SHOT, duration: 3, fps: 0 }));
  await designer.untilLength(7.5);
  expect(await designer.text('problems')).toBe('1 error');
});
