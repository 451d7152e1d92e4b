import fc from 'fast-check';
import { expect, inject, it } from 'vitest';
import { exportTimeline } from '../../../lib/formats/export-timeline.js';
import { readText } from '../../../lib/formats/text/read-text.js';
import { Remarks } from '../../../lib/formats/remarks.js';
import { readVttCues } from '../../../lib/formats/subtitles/read-vtt.js';
import { compileTimeline } from '../../../lib/compiler/compile.js';
import { awkwardTexts, sayingAll } from './awkward-text.js';
import { imported } from './importing.js';

/** A browser sorts its cues, so both lists are sorted. */
const comparable = (cues) =>
  cues.map(([start, end, text]) => JSON.stringify([start.toFixed(3), end.toFixed(3), text])).sort();

async function inBrowser(file) {
  const video = document.createElement('video');
  const element = video.appendChild(document.createElement('track'));
  element.src = URL.createObjectURL(new Blob([file], { type: 'text/vtt' }));
  element.track.mode = 'hidden';
  await new Promise((resolve, reject) => Object.assign(element, { onload: resolve, onerror: reject }));
  URL.revokeObjectURL(element.src);
  return [...element.track.cues].map((cue) => [cue.startTime, cue.endTime, cue.getCueAsHTML().textContent]);
}

async function expectParity(file, name = file) {
  const remarks = new Remarks();
  const text = await readText(new Uint8Array(await new Blob([file]).arrayBuffer()), {}, remarks);
  const cues = (await readVttCues(text, remarks)).map((cue) => [cue.start, cue.end, cue.text]);
  expect(comparable(cues), name).toEqual(comparable(await inBrowser(file)));
}

it.skipIf(!inject('hasCorpus'))("every WebVTT file of the corpus gives the browser's times and text", async () => {
  const files = (await (await fetch('/corpus/index.json')).json()).filter((name) => name.endsWith('.vtt'));
  expect(files.length).toBeGreaterThan(40);
  for (const name of files) await expectParity(await (await fetch(`/corpus/${name}`)).blob(), name);
});

it.each([
  '&#x1F3AC; &#150; &#0; &#xD800; &#1114112; &notit; &amp',
  'a < b\nc > d',
  '<v.loud  A &gt; B>a</v><lang en>b<00:01.500>c',
  '&a<i>mp;',
  'a\n00:03.000 --> 00:04.000\nb\nid\n00:05.000-->00:04.000x',
])("the cue %j gives the browser's text", async (text) => {
  await expectParity(`WEBVTT\n\n00:01.000 --> 00:02.000\n${text}\n`);
});

it("generated files give the browser's times and text", async () => {
  const time = fc.constantFrom(
    '00:01.000',
    '0:00:02.500',
    '100:59:59.999',
    '00:60.000',
    '1:02.000',
    '00:03.00',
    '00:04.0000',
  );
  const timing = fc.tuple(
    time,
    fc.constantFrom(' --> ', '-->', '\t-->\f', ' -> '),
    time,
    fc.constantFrom('', ' line:0', 'x'),
  );
  const markup = fc.constantFrom(
    ...'<>&;.a1/é',
    ' b',
    '<i>',
    '</i>',
    '<v A>',
    '<rt>',
    '<ruby>',
    '&amp',
    '&#65',
    '&not',
    '<00:01.000>',
    '-->',
  );
  const line = fc.oneof(
    timing.map((parts) => parts.join('')),
    fc.array(markup, { maxLength: 6 }).map((parts) => parts.join('')),
    fc.constantFrom('', '', '', 'NOTE', 'STYLE', 'REGION', 'id'),
  );
  for (const lines of fc.sample(fc.array(line, { minLength: 20, maxLength: 60 }), { seed: 1071, numRuns: 300 })) {
    await expectParity(`WEBVTT\n${lines.join('\n')}\n\n00:00.000 --> 00:01.000\nlast`);
  }
});

it('the browser reads exported text as it was written', async () => {
  const texts = awkwardTexts(1000);
  const { text } = exportTimeline(compileTimeline(sayingAll(texts)), { format: 'vtt' });
  expect(await inBrowser(text)).toEqual(texts.map((said, index) => [index, index + 0.5, said]));
});

it('a quoted list in a code page is read in a browser too', async () => {
  const bytes = Uint8Array.from('Name,Start\n"Tür, \x93auf\x94",0.5', (character) => character.charCodeAt(0));
  expect((await imported(bytes)).items).toEqual([{ name: 'Tür, “auf”', at: 0.5 }]);
});
