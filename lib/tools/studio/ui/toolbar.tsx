import type { JSX } from 'preact';
import { Button, CommandButton } from './buttons.js';
import { Clock } from './clock.js';
import { useSession } from './contexts.js';
import { LanguageChooser } from './language-chooser.js';

export function Toolbar({ onHide }: { onHide: (() => void) | undefined }): JSX.Element {
  const { editor, player, saving } = useSession();
  return (
    <header class="bar top">
      <div class="group grows">
        <b class="brand">twopop</b>
        <bdi class="name">{saving.store.name}</bdi>
        <SaveState />
      </div>
      <div class="group">
        <CommandButton command="start" icon="start" />
        <CommandButton command="play" icon={player.rate.value === 0 ? 'play' : 'pause'} class="plain" />
        <CommandButton command="end" icon="end" />
        <CommandButton command="loop" icon="loop" aria-pressed={player.loops.value} />
        <Clock />
      </div>
      <div class="group grows ends">
        <LanguageChooser />
        <CommandButton command="undo" icon="undo" disabled={editor.past.value.length === 0} />
        <CommandButton command="redo" icon="redo" disabled={editor.future.value.length === 0} />
        <CommandButton command="help" icon="help" />
        <CommandButton
          command="save"
          class={saving.isDirty.value ? 'primary' : 'plain'}
          text={saving.store.writesFile ? 'Save' : 'Download'}
        />
        {onHide && <Button icon="close" label="Hide the studio" title="Hide the studio" onClick={onHide} />}
      </div>
    </header>
  );
}

/** Shows whether the file holds what the page shows. */
function SaveState(): JSX.Element {
  const { saving, typing } = useSession();
  const isUnsaved = saving.isDirty.value || typing.hasText.value;
  const state = saving.isBusy.value ? 'Saving' : isUnsaved ? 'Unsaved' : saving.isNew.value ? 'New' : 'Saved';
  return (
    <span id="saved" class={`pill ${state.toLowerCase()}`} data-draft={saving.draftState.value}>
      {state}
    </span>
  );
}
