import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useSession } from './contexts.js';

export function StatusBar(): JSX.Element {
  const { problems, status, saving, dialog } = useSession();
  const countOf = (severity: string): string[] => {
    const { length } = problems.value.filter((problem) => problem.severity === severity);
    return length > 0 ? [`${length} ${severity}${length > 1 ? 's' : ''}`] : [];
  };
  const summary = useComputed(() => ['error', 'warning'].flatMap(countOf).join(', ')).value;
  const severity = useComputed(() => problems.value[0]?.severity);
  return (
    <footer class="bar status">
      <span role="status" class="grows">
        {status}
      </span>
      {saving.disk.lastChange.value && (
        <button onClick={() => saving.disk.undoLastChange()}>Undo the change on disk</button>
      )}
      <button id="problems" class={severity} disabled={!summary} onClick={() => (dialog.value = 'problems')}>
        {summary || 'No problems'}
      </button>
    </footer>
  );
}
