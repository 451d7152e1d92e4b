import type { ButtonHTMLAttributes, JSX } from 'preact';
import { COMMANDS } from '../commands/keyboard-shortcuts.js';
import { useSession } from './contexts.js';

/** SVG outlines on a grid of 16 by 16. */
const ICONS = {
  play: 'M4.5 3v10l8.5-5z',
  pause: 'M5 3v10M11 3v10',
  start: 'M4 3v10M12.5 3.5v9L6 8z',
  end: 'M12 3v10M3.5 3.5v9L10 8z',
  loop: 'M3 8V7a2.5 2.5 0 0 1 2.5-2.5H13M11 2.5l2 2-2 2M13 8v1a2.5 2.5 0 0 1-2.5 2.5H3M5 13.5l-2-2 2-2',
  slow: 'M1.5 4.5h3l2 7h3l2-7h3',
  undo: 'M6 3.5 3 6.5l3 3M3 6.5h6.5a3 3 0 0 1 0 6H7',
  redo: 'm10 3.5 3 3-3 3M13 6.5H6.5a3 3 0 0 0 0 6H9',
  plus: 'M8 3.5v9M3.5 8h9',
  minus: 'M3.5 8h9',
  fit: 'M2 4v8M14 4v8M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2',
  magnet: 'M3.5 3v5a4.5 4.5 0 0 0 9 0V3H10v5a2 2 0 0 1-4 0V3z',
  key: 'm8 3.5 4.5 4.5L8 12.5 3.5 8z',
  close: 'm4 4 8 8M12 4l-8 8',
  trash: 'M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9',
  up: 'm4 10 4-4 4 4',
  down: 'm4 6 4 4 4-4',
  help: 'M5.7 6a2.3 2.3 0 1 1 3.4 2c-.7.4-1.1.9-1.1 1.7M8 12.3v.1',
  import: 'M8 2.5v7M5 7l3 3 3-3M3 11v2.5h10V11',
};
const KEY_SIGNS = new Map(
  Object.entries({ ArrowLeft: '←', ArrowRight: '→', ArrowUp: '↑', ArrowDown: '↓', Escape: 'Esc' }),
);

export interface ButtonProps extends ButtonHTMLAttributes {
  readonly icon?: keyof typeof ICONS;
  /** The visible text. */
  readonly text?: string;
  /** The name for screen readers, if that is not the visible text. */
  readonly label?: string;
}

/** By default, a button with only a text has a grey background, and a button with an icon has none. */
export function Button({ icon, text, label, ...attributes }: ButtonProps): JSX.Element {
  return (
    <button type="button" class={icon ? undefined : 'plain'} aria-label={label} {...attributes}>
      {icon && (
        <svg class={`icon ${icon}`} viewBox="0 0 16 16" aria-hidden="true">
          <path d={ICONS[icon]} />
        </svg>
      )}
      {text}
    </button>
  );
}

/** A button that runs a command, and shows the command's shortcut in its tooltip. */
export function CommandButton({
  command,
  ...props
}: Omit<ButtonProps, 'command'> & { command: keyof typeof COMMANDS }): JSX.Element {
  const session = useSession();
  const { label, keys, run } = COMMANDS[command];
  const title = `${label} (${keyText(keys[0]!)})`;
  return <Button title={title} label={props.text ? undefined : label} onClick={() => run(session)} {...props} />;
}

/** A key as it is printed on this computer's keyboard. */
export function keyText(key: string): string {
  const text = key.replace(/[A-Za-z]+$/, (name) => KEY_SIGNS.get(name) ?? name);
  return navigator.userAgent.includes('Mac') ? text.replace('Ctrl+', '⌘') : text;
}
