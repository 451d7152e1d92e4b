import type { JSX } from 'preact';
import type { Saving } from '../storage/saving.js';
import type { Props } from './props.js';

export function SaveState({ session }: Props): JSX.Element {
  const { saving } = session;
  const state = session.isTyping.value ? 'Unsaved' : stateOf(saving);
  return (
    <span id="saved" class={`pill ${state.toLowerCase()}`} data-draft={saving.drafts.state.value}>
      {state}
    </span>
  );
}

function stateOf({ isBusy, isDirty, isNew }: Saving): string {
  if (isBusy.value) return 'Saving';
  if (isDirty.value) return 'Unsaved';
  return isNew.value ? 'New' : 'Saved';
}
