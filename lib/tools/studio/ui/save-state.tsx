import type { JSX } from 'preact';
import type { Session } from '../session.js';
import type { Props } from './props.js';

/** Whether the file holds what the page shows. */
export function SaveState({ session }: Props): JSX.Element {
  const state = stateOf(session);
  return (
    <span id="saved" class={`pill ${state.toLowerCase()}`} data-draft={session.saving.draftState.value}>
      {state}
    </span>
  );
}

function stateOf({ saving, isTyping }: Session): string {
  if (saving.isBusy.value) return 'Saving';
  if (saving.isDirty.value || isTyping.value) return 'Unsaved';
  return saving.isNew.value ? 'New' : 'Saved';
}
