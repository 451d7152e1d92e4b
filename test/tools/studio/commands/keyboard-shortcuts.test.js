import { expect, test } from 'vitest';
import { commandFor, COMMANDS } from '../../../../lib/tools/studio/commands/keyboard-shortcuts.ts';

test.each([
  ['a letter with Command', { key: 'z', code: 'KeyY', metaKey: true }, 'undo'],
  ['a letter that is not Latin', { key: 'я', code: 'KeyZ', ctrlKey: true }, 'undo'],
  ['a sign that takes AltGr', { key: ']', code: 'Digit9', ctrlKey: true, altKey: true }, 'next'],
  ['a suggestion that is picked', {}, undefined],
])('the key event of %s finds its command, if it has one', (_, event, name) => {
  expect(commandFor(event)).toBe(COMMANDS[name]);
});
