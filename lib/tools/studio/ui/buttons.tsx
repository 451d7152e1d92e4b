import type { ComponentChildren, JSX } from 'preact';
import type { Command } from '../commands.js';
import { Icon, type IconName } from './icon.js';
import type { Props } from './props.js';

interface ButtonProps extends Props {
  readonly command: Command;
  readonly icon?: IconName;
  /** For a switch. */
  readonly isOn?: boolean;
  readonly isDisabled?: boolean;
  readonly class?: string;
  readonly children?: ComponentChildren;
}

const SIGNS = new Map(Object.entries({ ArrowLeft: '←', ArrowRight: '→', ArrowUp: '↑', ArrowDown: '↓', Escape: 'Esc' }));

/** A key as it is printed on this keyboard. */
export function keyText(key: string): string {
  const text = key.replace(/[A-Za-z]+$/, (name) => SIGNS.get(name) ?? name);
  return navigator.userAgent.includes('Mac') ? text.replace('Ctrl+', '⌘') : text;
}

export function CommandButton({
  session,
  command,
  icon,
  isOn,
  isDisabled,
  children,
  class: className,
}: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class={className}
      title={`${command.label} (${keyText(command.keys[0]!)})`}
      aria-label={children === undefined ? command.label : undefined}
      aria-pressed={isOn}
      disabled={isDisabled}
      onClick={() => command.run(session)}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
