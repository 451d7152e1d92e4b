import { expect, onTestFinished, test } from 'vitest';
import { serveStudio } from '../../../lib/tools/cli/studio/server.ts';
import { workIn } from '../cli/folder.js';
import { JOINED } from '../../formats/audio/streamed-wav-files.js';
import { launchChromium } from '../../support/browsers/chromium.js';
import { designerAt } from './designer.js';

test('the studio takes a joined WAV file at its whole length, and refuses an EDL and speech marks by name', async () => {
  workIn({});
  const server = await serveStudio('a.json', { port: 0 });
  onTestFinished(() => server.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const designer = await designerAt(await browser.newPage(), server.url);
  const { page } = designer;
  await page.getByText('Drop a recording here').waitFor();
  await designer.drop([
    ['line.wav', JOINED['true sizes']],
    ['cut.txt', '001  001  V  C  01:00:01:12 01:00:01:13 01:00:01:12 01:00:01:13\r\n'],
    ['line.marks', '{"time":6,"type":"viseme","value":"p"}\n'],
  ]);
  await page.getByText(/cut\.txt.*This is an EDL/).waitFor();
  await page.getByText(/line\.marks.*speech marks/).waitFor();
  const endTime = async () => (await designer.keys('End'), designer.time());
  await expect.poll(endTime, { timeout: 30_000 }).toBe('90f');
  expect(designer.errors).toEqual([]);
});
