import { writeFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { documentOf, text, twopop, workIn } from '../../cli/folder.js';
import { tone } from '../../../support/render.js';
import { designerAt } from '../designer.js';
import { eventually, serve, useChromium } from '../page-setup.js';

const { visit } = useChromium({ viewport: { width: 1100, height: 800 } });

async function open(fields) {
  workIn({ 'a.json': documentOf({ fps: 30, duration: 10, ...fields }), 'hum.wav': tone(220, 1, 8000) });
  const server = await serve();
  const designer = await visit(server.url);
  const { page, keys, timeline } = designer;
  return {
    ...designer,
    url: server.url,
    type: (typed) => page.keyboard.type(typed),
    chooseTrack: (label) => page.getByTitle(label, { exact: true }).and(page.locator('.label')).click(),
    async chooseItem(label) {
      await this.chooseTrack(label);
      await keys('Home', 'PageDown');
    },
    async chooseDocument() {
      await timeline.focus();
      await keys('Escape', 'Escape');
    },
    async saved() {
      await designer.save();
      return parse(text('a.json'));
    },
  };
}

test('typed text outlasts a reload, a closed tab, a change of selection, a save and a change of the file', async () => {
  const lines = [
    { id: 'hi', at: 1, text: 'Hi' },
    { id: 'bye', at: 4, text: 'Bye' },
  ];
  const designer = await open({ tracks: [{ type: 'dialogue', name: 'talk', lines }] });
  const { page, field, keys, type } = designer;
  const left = page.getByLabel('Text that was not entered');
  await designer.chooseItem('talk');
  await field('text').fill('Hello');
  expect(await designer.text('saved')).not.toBe('Saved');
  await page.reload();
  await designer.chooseItem('talk');
  await eventually(() => field('text').inputValue()).toBe('Hello');

  await field('gainDb').fill('loud');
  await keys('Control+s');
  await eventually(() => text('a.json')).toContain('Hello');
  await designer.click(designer.at(4.3, 'talk'));
  expect([await field('id').inputValue(), await left.inputValue()]).toEqual(['bye', 'loud']);
  expect(await designer.text('saved')).not.toBe('Saved');
  await page.reload();
  expect([await field('id').inputValue(), await field('gainDb').inputValue()]).toEqual(['hi', 'loud']);
  await designer.press('Discard');
  await eventually(() => designer.text('saved')).toBe('Saved');

  const changeFile = (change) => {
    const document = parse(text('a.json'));
    change(document.tracks[0].lines);
    writeFileSync('a.json', JSON.stringify(document));
  };
  await field('text').fill('Good ');
  changeFile(([line]) => Object.assign(line, { text: 'Theirs', speaker: 'Ada' }));
  await eventually(() => field('speaker').inputValue()).toBe('Ada');
  await type('day');
  expect(await field('text').inputValue()).toBe('Good day');
  changeFile((all) => all.shift());
  await left.waitFor();
  await type(', mac');
  expect([await left.inputValue(), await page.locator('.header').count()]).toEqual(['Good day, mac', 2]);
  await designer.press('Discard');

  await designer.chooseItem('talk');
  await field('text').fill('Farewell');
  const next = await page.context().newPage();
  await Promise.all([page.waitForEvent('close'), page.close({ runBeforeUnload: true })]);
  await (await designerAt(next, designer.url)).keys('ArrowDown', 'ArrowDown', 'PageDown');
  await eventually(() => next.locator('#field-text').inputValue()).toBe('Farewell');
});

test('renames follow their references, no field deletes other data, and a new language starts empty', async () => {
  const designer = await open({
    language: 'en',
    speakers: { Ada: 'Dr Ada' },
    rtpcs: [{ name: 'fear', controls: [{ target: 'hum.gainDb', curve: [{ x: 0, y: 0 }] }] }],
    tracks: [
      { type: 'audio', name: 'hum', clips: [{ src: 'hum.wav', at: 0 }] },
      { type: 'rtpc', name: 'mood', rtpc: 'fear', keys: [{ at: 0, value: 1 }] },
      { type: 'dialogue', name: 'talk', speaker: 'Ada', lines: [{ at: 1, text: { en: 'Hi' } }] },
      { type: 'mouth', name: 'keyed', target: 'Box.scale.y', keys: [{ at: 1, viseme: 'D' }] },
      { type: 'mouth', name: 'bare', target: 'Box.scale.x', keys: [] },
    ],
  });
  const { page, field, fill, keys, type, alerts } = designer;
  await designer.chooseTrack('keyed');
  await fill('speaker', 'Ada');
  expect(await alerts()).toEqual([expect.stringContaining('Delete its key first')]);
  await designer.chooseTrack('bare');
  await field('speaker').fill('Ada');
  await keys('Enter');
  await type('cm');
  expect(await field('speaker').inputValue()).toBe('Adacm');
  await keys('Escape');

  await designer.chooseTrack('hum');
  await keys('Shift+Delete');
  expect(await alerts()).toEqual([expect.stringContaining('The RTPC "fear" controls the track "hum"')]);
  await fill('name', 'drone');
  expect([await alerts(), await designer.status()]).toEqual([[], 'Done: Change name.']);
  await keys('Alt+ArrowUp');
  expect(await designer.status()).toMatch(/^Nothing changed/);
  await designer.chooseTrack('talk');
  expect(await designer.status()).toBe('');
  await fill('speaker', 'Eve');

  await designer.chooseItem('talk');
  await fill('to', '3 s');
  await fill('duration', '1 s');
  expect(await alerts()).toEqual([expect.stringContaining('has removed To (3)')]);
  await page.getByLabel('Add to Text').fill('DE');
  await keys('Enter');
  expect([await field('text-de').inputValue(), await field('text-de').getAttribute('placeholder')]).toEqual([
    '',
    'missing',
  ]);
  await type('Tag');
  await page.getByLabel('Add to Text').fill('De');
  await keys('Enter');
  expect(await designer.status()).toBe('Text already has "de".');

  await designer.chooseDocument();
  await fill('rtpcs-0-name', 'dread');
  await page.getByLabel('Add to Speakers').fill('Bo');
  await keys('Enter');
  await type('Mr Bo');
  await keys('Enter', 'Control+a', 'Backspace', 'Enter');
  await page.getByText('Rename everywhere').click();
  await page.getByLabel('Rename the language de').fill('de_at');
  await keys('Enter');
  await type('cm ');
  expect(await designer.status()).toContain('The field that you were typing in has gone');

  const { speakers, rtpcs, tracks } = await designer.saved();
  expect([speakers, rtpcs[0].controls[0].target]).toEqual([{ Eve: 'Dr Ada' }, 'drone.gainDb']);
  expect(tracks).toMatchObject([
    { name: 'drone' },
    { rtpc: 'dread' },
    { speaker: 'Eve' },
    { keys: [{ at: 1, viseme: 'D' }] },
    { speaker: 'Eve' },
  ]);
  expect(tracks[2].lines[0].text).toEqual({ en: 'Hi', 'de-AT': 'Tag' });
  expect(await twopop('check a.json')).toMatchObject({ status: 0 });
});

test('angles are in degrees, numbers take no text, and after a click in a panel Space plays and Delete does not', async () => {
  const keyed = (target, value) => ({ type: 'property', target, keys: [{ at: 0, value }] });
  const designer = await open({
    tracks: [
      keyed('Box.rotation.y', Math.PI / 2),
      keyed('Camera.quaternion', [0, 0, 0, 1]),
      keyed('Camera.fov', 40),
      { type: 'audio', name: 'hum', clips: [{ src: 'hum.wav', at: 0 }] },
    ],
  });
  const { page, field, fill, keys } = designer;
  await designer.chooseItem('Box.rotation.y');
  expect([await page.locator('label[for=field-value]').textContent(), await field('value').inputValue()]).toEqual([
    'Value, °',
    '90',
  ]);
  await fill('value', '45');
  await designer.chooseItem('Camera.quaternion');
  await field('value').selectText();
  await keys(...'0 Tab 1 8 0 Tab 0 Enter'.split(' '));
  await designer.chooseItem('Camera.fov');
  await fill('value', 'wide');
  expect(await designer.alerts()).toEqual([expect.stringContaining('"wide" is not a number')]);

  await page.locator('summary', { hasText: 'Box' }).click();
  await page.getByLabel('Box.position x', { exact: true }).selectText();
  await keys(...'1 Tab 2 Tab 3 Enter Escape'.split(' '));

  await designer.chooseItem('hum');
  const isPlaying = () => page.locator('header .pause').count();
  const clicks = [
    () => field('findAttacks').click(),
    () => page.locator('label[for=field-findAttacks]').click(),
    async () => (await field('fadeCurve').focus(), field('fadeCurve').selectOption('linear')),
    () => page.locator('#inspector h2').click(),
    () => page.locator('summary', { hasText: 'Box' }).click(),
    () => page.locator('.scene h2').click(),
    () => designer.press('Look for new objects'),
  ];
  for (const click of clicks) {
    await click();
    await keys('Delete', 'Backspace', 'Shift+Delete', 'Control+x', 'Space');
    expect([String(click), await isPlaying()]).toEqual([String(click), 1]);
    await keys('Space');
  }

  await page.locator('label[for=field-gainDb]').click();
  await keys('Space');
  expect(await isPlaying()).toBe(1);
  await keys('Space');

  const { tracks } = await designer.saved();
  const valueOf = (target) => tracks.find((track) => track.target === target).keys[0].value;
  expect(['Box.rotation.y', 'Camera.quaternion', 'Camera.fov', 'Box.position'].map(valueOf)).toEqual([
    expect.closeTo(Math.PI / 4, 4),
    [0, 1, 0, expect.closeTo(0, 4)],
    40,
    [1, 2, 3],
  ]);
  expect(tracks[3].clips).toEqual([{ src: 'hum.wav', at: 0, fadeCurve: 'linear' }]);
});
