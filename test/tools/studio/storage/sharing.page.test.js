import { existsSync, writeFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { beforeAll, expect, test } from 'vitest';
import { text, twopop, workIn } from '../../cli/folder.js';
import { random as seeded } from '../../../support/signals.js';
import { buildServer, studioProcess } from './server-process.js';
import { eventually, useChromium } from '../page-setup.js';

const FILE = `// Written 0.
{
  "version": 1, "fps": 60, "duration": 10,
  "tracks": [
    { "type": "cue", "cues": [
      { "at": 1, "name": "first" }
    ] }
  ]
}
`;
const cuesIn = (source) => parse(source).tracks[0].cues;
const frameOf = ({ at }) => (typeof at === 'number' ? Math.round(at * 60) : parseInt(at));

const chromium = useChromium({ autoplays: false, viewport: { width: 1000, height: 600 } });
const { newProfile } = chromium;
beforeAll(async () => void (await buildServer()));

async function visit({ url }, profile) {
  const designer = await chromium.visit(url, profile);
  const { page, keys } = designer;
  const goToFrame = async (frame) => {
    await page.locator('#time').fill(`${frame}f`);
    await keys('Enter');
  };
  return {
    ...designer,
    async addCue(frame) {
      await goToFrame(frame);
      await keys('c', 'Escape');
    },
    /** The cue's lane is the last. */
    async select(frame) {
      await goToFrame(frame);
      await keys('ArrowDown', 'ArrowDown', 'PageDown');
    },
    isKept: () => page.locator('#saved[data-draft=kept]', { hasText: 'Unsaved' }).waitFor(),
    async crash() {
      (await profile.newCDPSession(page)).send('Page.crash').catch(() => undefined);
      await page.waitForEvent('crash');
    },
  };
}

test('work survives the death of the page in a drag, of the server, and of both', async () => {
  workIn({ 'a.json': FILE });
  const server = await studioProcess();
  let designer = await visit(server, await newProfile());
  const [from, to] = [await designer.at(1, 'cue'), await designer.at(3, 'cue')];
  await designer.page.mouse.move(from.x, from.y);
  await designer.page.mouse.down();
  await designer.page.mouse.move(to.x, to.y);
  await eventually(() => existsSync('.a.json.draft')).toBe(true);
  await designer.crash();

  const profile = await newProfile();
  designer = await visit(server, profile);
  expect([await designer.alerts(), text('a.json')]).toEqual([[expect.stringContaining('recovered')], FILE]);
  await server.kill();
  await designer.addCue(300);
  await designer.keys('Control+s');
  await eventually(designer.alerts).toContainEqual(expect.stringContaining('was not saved'));
  await designer.isKept();
  await designer.crash();
  await server.start();
  designer = await visit(server, profile);
  await designer.save();
  expect(cuesIn(text('a.json')).map(frameOf)).toEqual([180, 300]);
});

test('a change on disk merges, a conflict is asked about in every page, and an invalid document is not saved unasked', async () => {
  workIn({ 'a.json': FILE });
  const server = await studioProcess();
  const first = await visit(server, await newProfile());
  await first.select(60);
  await first.fill('name', 'mine');
  const second = await visit(server, await newProfile());
  await second.addCue(300);
  await eventually(second.alerts).toEqual([]);

  writeFileSync('a.json', FILE.replace('"first"', '"<b>theirs</b>"').replace('10', '12'));
  for (const { alerts } of [first, second])
    await eventually(alerts).toEqual([expect.stringMatching(/changed on disk.*Here: "mine"On disk: "<b>theirs<\/b>"/)]);
  await second.press('Take the other');
  await eventually(first.alerts).toEqual([]);
  expect(await first.field('name').inputValue()).toBe('<b>theirs</b>');
  await first.save();
  await eventually(() => second.text('saved')).toBe('Saved');
  expect(parse(text('a.json'))).toMatchObject({ duration: 12, tracks: [{ cues: [{ name: '<b>theirs</b>' }, {}] }] });

  await first.field('name').fill('typed');
  writeFileSync('a.json', text('a.json').replace('<b>theirs</b>', 'later'));
  await eventually(first.status).toMatch(/was reloaded/);
  await first.keys('Enter');
  await eventually(first.alerts).toEqual([expect.stringMatching(/changed to "later" elsewhere while you were typing/)]);
  await first.keys('Enter');
  await eventually(first.alerts).toEqual([]);
  await first.save();
  await eventually(() => second.text('saved')).toBe('Saved');
  expect(cuesIn(text('a.json'))[0].name).toBe('typed');

  const invalid = text('a.json').replace('"at": 1,', '"at": "gone.end",');
  writeFileSync('a.json', invalid);
  await eventually(second.status).toMatch(/was reloaded/);
  await second.addCue(400);
  await second.keys('Control+s');
  await eventually(second.alerts).toEqual([expect.stringMatching(/not saved, because a game could not play it.*gone/)]);
  expect(text('a.json')).toBe(invalid);
  await second.press('Undo the change on disk');
  await eventually(second.alerts).toEqual([]);
  await second.save();
  expect(cuesIn(text('a.json')).map(frameOf)).toEqual([60, 300, 400]);
});

/**
 * Runs in the page, since a thousand edits with the driver's own keyboard would take minutes. An input is a key, or the
 * selector of a field and a text to enter there. It gives the status bar's text after each.
 */
async function playInputs(inputs) {
  const root = document.querySelector('.twopop-studio').shadowRoot;
  const statuses = [];
  for (const input of inputs) {
    const [selector, typed] = typeof input === 'string' ? [] : input;
    const target = selector ? root.querySelector(selector) : (root.activeElement ?? root.querySelector('#timeline'));
    if (selector) {
      target.focus();
      Object.assign(target, { value: typed }).dispatchEvent(new Event('input', { bubbles: true }));
    }
    const key = selector ? 'Enter' : input.replace('Control+', '');
    const ctrlKey = !selector && key !== input;
    target.dispatchEvent(new KeyboardEvent('keydown', { key, ctrlKey, bubbles: true, cancelable: true }));
    // The page renders within a few microtasks. Any later, another page's edit might have cleared the status.
    for (let turn = 0; turn < 10; turn++) await undefined;
    statuses.push(root.querySelector('[role=status]').textContent);
    await new Promise((resolve) => setTimeout(resolve));
  }
  return statuses;
}

const EDITS = Number(process.env.TWOPOP_EDITS ?? 1000);

test(`three pages make ${EDITS} edits, undos, reloads and saves, while the server is killed and the file changes`, async () => {
  const signed = seeded(18);
  const pick = (list) => list[Math.floor(((signed() + 1) / 2) * list.length)];
  workIn({ 'a.json': FILE.replace('10', '2000') });
  const server = await studioProcess();
  const [shared, own] = [await newProfile(), await newProfile()];
  /** `cues` is what each has been shown as done. Each cue has 100 frames to itself, and is named only by an edit. */
  const authors = [];
  for (const profile of [shared, shared, own])
    authors.push({ ...(await visit(server, profile)), cues: [], past: [], future: [] });
  const onDisk = [{ frame: 60, name: 'first' }];

  const edit = async (author, frame, inputs, cues) => {
    const statuses = await author.page.evaluate(playInputs, [['#time', `${frame}f`], ...inputs]);
    expect(statuses).toContainEqual(expect.stringMatching(/^Done/));
    author.past.push(author.cues);
    Object.assign(author, { cues, future: [] });
  };
  /** `change` gives the inputs that edit the selected cue, and what becomes of it. */
  const onCue = (change) => (author, serial) => {
    const cue = pick(author.cues);
    if (!cue) return actions.add(author, serial);
    const [inputs, changed] = change(cue, `n${serial}`);
    const cues = author.cues.flatMap((each) => (each === cue ? changed : each));
    return edit(author, cue.frame, ['ArrowDown', 'ArrowDown', 'PageDown', ...inputs], cues);
  };
  const travel = (key, from, to) => async (author) => {
    const [status] = await author.page.evaluate(playInputs, [key]);
    expect(status).toMatch(author[from].length === 0 ? /^There is nothing/ : /^(Undone|Redone)/);
    if (author[from].length === 0) return;
    author[to].push(author.cues);
    author.cues = author[from].pop();
  };
  const actions = {
    add: (author, serial) => edit(author, 100 * serial, ['c', 'Escape'], [...author.cues, { frame: 100 * serial }]),
    move: onCue((cue) => [['.'], { ...cue, frame: cue.frame + 1 }]),
    rename: onCue((cue, name) => [[['#field-name', name], 'Escape'], { ...cue, name }]),
    remove: onCue(() => [['Delete'], []]),
    undo: travel('Control+z', 'past', 'future'),
    redo: travel('Control+y', 'future', 'past'),
    save: ({ page }) => page.evaluate(playInputs, ['Control+s']),
    /** Right after an edit, and the user does not heed the browser's warning. */
    async reload(author, serial) {
      await actions.restart();
      await actions.add(author, serial);
      await author.page.goto(server.url);
      await author.timeline.waitFor();
      Object.assign(author, { past: [], future: [] });
    },
    kill: server.kill,
    restart: () => server.isDown() && server.start(),
    /** No program can change a file safely while another is replacing it, so this one waits for a save to end. */
    async changeFile(_, serial) {
      for (const { text: read } of authors) await eventually(() => read('saved')).not.toBe('Saving');
      onDisk.push({ frame: 100 * serial, name: `disk${serial}` });
      const cue = `{ "at": "${100 * serial}f", "name": "disk${serial}" },`;
      writeFileSync('a.json', text('a.json').replace(/\d+/, serial).replace('"cues": [', `$&\n      ${cue}`));
    },
  };
  const edits = { add: 210, move: 160, rename: 90, remove: 150, undo: 220, redo: 100, save: 58, reload: 12 };
  const mishaps = { kill: 8, restart: 20, changeFile: 20 };
  const cards = ([name, perThousand]) => Array(Math.ceil((perThousand * EDITS) / 1000)).fill(name);
  const deck = Object.entries({ ...edits, ...mishaps }).flatMap(cards);
  for (let serial = 1; deck.length > 0; serial++) {
    const [name] = deck.splice(deck.indexOf(pick(deck)), 1);
    await actions[name](pick(authors), serial);
  }

  await actions.restart();
  // Each page saves in turn, and only a page that has caught up says "Saved".
  for (const { save, alerts } of authors) {
    await eventually(alerts).not.toContainEqual(expect.stringContaining('server'));
    await save();
  }
  const expected = [...onDisk, ...authors.flatMap(({ cues }) => cues)].sort((a, b) => a.frame - b.frame);
  const saved = text('a.json');
  const found = cuesIn(saved).map((cue) => ({
    frame: frameOf(cue),
    name: /^cue/.test(cue.name) ? undefined : cue.name,
  }));
  expect(found.sort((a, b) => a.frame - b.frame)).toEqual(expected);
  expect((await twopop('check a.json')).status).toBe(0);
  // With no server, each page offers its own text as a download.
  for (const { text: read } of authors) await eventually(() => read('saved')).toBe('Saved');
  await eventually(() => existsSync('.a.json.draft')).toBe(false);
  await server.kill();
  for (const { page, press } of authors) {
    const [download] = await Promise.all([page.waitForEvent('download'), press('Download mine')]);
    expect(text(await download.path())).toBe(saved);
  }
}, 600_000);
