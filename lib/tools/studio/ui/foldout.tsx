import { useSignal } from '@preact/signals';
import type { ComponentChildren as Children, JSX } from 'preact';

/** A section that opens on a click. Its content is rendered only while it is open. */
export function Foldout(props: { summary: Children; content: () => Children; class?: string }): JSX.Element {
  const isOpen = useSignal(false);
  return (
    <details class={props.class} onToggle={({ currentTarget }) => (isOpen.value = currentTarget.open)}>
      <summary>{props.summary}</summary>
      {isOpen.value && <div class="inside">{props.content()}</div>}
    </details>
  );
}
