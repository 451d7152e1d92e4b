import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import type { Props } from './props.js';

export function StatusBar({ session }: Props): JSX.Element {
  const summary = useComputed(() => {
    const all = session.problems.value;
    const faults = all.filter(({ isFault }) => isFault).length;
    const count = (amount: number, noun: string): string[] =>
      amount > 0 ? [`${amount} ${noun}${amount > 1 ? 's' : ''}`] : [];
    return [...count(faults, 'error'), ...count(all.length - faults, 'warning')].join(', ');
  }).value;
  return (
    <footer class="bar status">
      <span role="status" class="grows">
        {session.status}
      </span>
      {session.saving.fileChange.last.value && (
        <button type="button" onClick={() => session.saving.fileChange.reject()}>
          Undo the change on disk
        </button>
      )}
      <button
        type="button"
        id="problems"
        class={summary.includes('error') ? 'fault' : summary && 'notice'}
        disabled={!summary}
        onClick={() => (session.dialog.value = 'problems')}
      >
        {summary || 'No problems'}
      </button>
    </footer>
  );
}
