import { showSubtitles } from 'twopop/subtitles';
import { expect, onTestFinished, test } from 'vitest';
import { rig, timelineOf } from '../../support/play.js';
import { dialogue } from '../../support/scripts.js';

function screen(lines, { language, root = document.body, ...options } = {}) {
  const parent = document.createElement('div');
  parent.style.cssText = 'position: relative; width: 320px; height: 180px';
  root.append(parent);
  onTestFinished(() => parent.remove());
  const play = rig(timelineOf({ duration: 9, tracks: [dialogue(lines)] }, { language }));
  const overlay = showSubtitles(play.director, { parent, ...options });
  const at = (time) => (play.director.seek(time), play.step(), [...overlay.element.children]);
  return { ...overlay, parent, at, director: play.director };
}

const box = (element) => element.getBoundingClientRect();

function boxOfLetter(element, index) {
  const range = new Range();
  const text = element.querySelector('.twopop-text').firstChild;
  range.setStart(text, index);
  range.setEnd(text, index + 1);
  return range.getBoundingClientRect();
}

test('lines that overlap are stacked inside the picture, and one that stays is not announced again', () => {
  const { at, parent, element } = screen([
    { at: 0, duration: 3, speaker: 'Ada', text: 'One' },
    { at: 1, duration: 3, speaker: 'Bo', text: 'Two\nrows' },
  ]);
  const [second] = at(3.5);
  const [first, same] = at(2);
  expect(same).toBe(second);
  // WebKit's innerText has a space for a line break, so the rows are told by their places.
  expect([first.innerText, second.innerText.replace('\n', ' ')]).toEqual(['Ada One', 'Bo Two rows']);
  expect(boxOfLetter(second, 5).top).toBeGreaterThan(boxOfLetter(second, 0).top + 5);
  expect(box(first).bottom).toBeLessThan(box(second).top);
  expect(box(second).bottom).toBeLessThan(box(parent).bottom);
  expect(box(first).top).toBeGreaterThan(box(parent).top);
  expect(['role', 'aria-live', 'aria-label'].map((name) => element.getAttribute(name))).toEqual([
    'log',
    'polite',
    'Subtitles',
  ]);
  expect(at(5)).toEqual([]);
});

test('text, names and ids that look like markup stay text', () => {
  const markup = '"><img src=x onerror="window.injected=1"><b>&amp;';
  const { at, element } = screen([{ id: markup, at: 0, speaker: markup, text: markup }]);
  expect(at(0)[0].textContent).toBe(`${markup} ${markup}`);
  expect([...element.querySelectorAll('*')].map((child) => child.localName)).toEqual(['p', 'bdi', 'span']);
});

test.each([
  ['by its language, although it starts with a Latin word', { ar: 'OK، هيا بنا!' }, 'ar'],
  ['by its first letter, although its speaker has a Latin name', 'שלום לך!', ''],
])('a line runs from right to left %s', (_, text, lang) => {
  const [line] = screen([{ at: 0, speaker: 'Ada', text }]).at(0);
  const last = line.querySelector('.twopop-text').textContent.length - 1;
  expect(line.lang).toBe(lang);
  expect(boxOfLetter(line, last).left).toBeLessThan(boxOfLetter(line, 0).left);
  expect(box(line.querySelector('.twopop-speaker')).left).toBeGreaterThan(boxOfLetter(line, 0).left);
});

test.each([
  ['ja', 'これは、とても長い台詞です。画面に収まらないので、途中で折り返されます。'],
  ['de', 'Donaudampfschifffahrtselektrizitätenhauptbetriebswerkbauunterbeamtengesellschaft'],
])('a long line in %s with no spaces wraps inside the picture, and no row starts with a stop', (language, text) => {
  const { at, parent } = screen([{ at: 0, text: { [language]: text } }], { language });
  const [line] = at(0);
  const letters = [...text].map((_, index) => boxOfLetter(line, index));
  const rowStarts = [...text].filter((_, index) => letters[index].top > letters[index - 1]?.top + 8);
  expect(rowStarts.length).toBeGreaterThan(0);
  expect(rowStarts.join('')).not.toMatch(/[、。]/);
  expect(Math.max(...letters.map(({ right }) => right))).toBeLessThan(box(parent).right);
});

test("the page's rules and custom properties overrule its own but a reset does not, and speakers can be left out", () => {
  const style = Object.assign(document.createElement('style'), {
    textContent: '* { padding: 0 } p { padding: 0 } [data-speaker=Ada] { color: rgb(1, 2, 3) }',
  });
  document.head.prepend(style);
  onTestFinished(() => style.remove());
  const { at, element } = screen([{ at: 0, speaker: 'Ada', text: 'Hi' }], { speakers: false });
  const [line] = at(0);
  element.style.setProperty('--twopop-scale', '2');
  expect([line.textContent, getComputedStyle(line).color, getComputedStyle(line).fontSize]).toEqual([
    'Hi',
    'rgb(1, 2, 3)',
    '32px',
  ]);
  expect(getComputedStyle(line).paddingLeft).not.toBe('0px');
  element.hidden = true;
  expect(box(line).height).toBe(0);
});

test('it is styled inside a shadow tree, lets clicks through, and leaves with its director or by itself', () => {
  const host = document.body.appendChild(document.createElement('div'));
  onTestFinished(() => host.remove());
  const [first, second] = [host.attachShadow({ mode: 'open' }), document.body].map((root) =>
    screen([{ at: 0, text: 'Hi' }], { root }),
  );
  expect(getComputedStyle(first.at(0)[0]).pointerEvents).toBe('none');
  first.director.dispose();
  second.dispose();
  expect([first, second].map(({ parent }) => parent.children.length)).toEqual([0, 0]);
});

test('speakerNames gives a role the name of who plays it, and other speakers keep theirs', () => {
  const lines = ['Speaker', 'constructor'].map((speaker) => ({ at: 0, speaker, text: 'Hi' }));
  const { at } = screen(lines, { speakerNames: { Speaker: 'Ada' } });
  expect(at(0).map(({ textContent, dataset }) => [textContent, dataset.speaker])).toEqual([
    ['Ada Hi', 'Speaker'],
    ['constructor Hi', 'constructor'],
  ]);
});
