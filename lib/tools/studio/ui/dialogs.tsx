import { type ComponentChildren, Fragment, type JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { DocumentPath } from '../../../core/index.js';
import { addTrackOfType } from '../commands/handlers.js';
import { COMMANDS } from '../commands/keyboard-shortcuts.js';
import { trackTypesOf } from '../edits/add-track-or-item.js';
import { styleOf } from '../timeline/lane-styles.js';
import { Button, keyText } from './buttons.js';
import { useSession } from './contexts.js';
import { ErrorEditor } from './forms/error-editor.js';
import { isWithin } from './forms/inspector-subject.js';

const POINTER_HELP = Object.entries({
  Scrub: 'Drag the ruler',
  'In and out': 'Shift-drag the ruler',
  Zoom: 'Ctrl-wheel, or pinch',
  Pan: 'Shift-wheel',
  Add: 'Double-click a lane',
  'Select several': 'Drag, or Shift-click',
  'No snapping': 'Hold Alt',
  'Cancel a drag': 'Esc',
});
const MOST_PROBLEMS = 200;
const DIALOGS = {
  help: ['Shortcuts', Shortcuts],
  tracks: ['Add a track', TrackTypes],
  problems: ['Problems', Problems],
} as const;

export function Dialogs(): JSX.Element | null {
  const { dialog } = useSession();
  if (!dialog.value) return null;
  const [title, Content] = DIALOGS[dialog.value];
  return (
    <Dialog key={title} title={title} onClose={() => (dialog.value = undefined)}>
      <Content />
    </Dialog>
  );
}

/** A modal dialog. A click outside closes it, unless that would throw away a form. */
export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }): JSX.Element {
  const { title, onClose, children } = props;
  const session = useSession();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current!.showModal();
    dialog.current!.querySelector<HTMLElement>('.choices button, [name=wanted]')?.focus();
    return () => session.focusRequest.peek().place === 'inspector' || session.focus('timeline');
  }, []);
  const onClick = ({ target }: Event): unknown =>
    target === dialog.current && !dialog.current!.querySelector('form') && onClose();
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose} onClick={onClick}>
      <div class="bar title">
        <h2 class="grows">{title}</h2>
        <Button icon="close" label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

function Shortcuts(): JSX.Element {
  const groups: Record<string, [string, ComponentChildren][]> = {};
  for (const { group, label, keys } of Object.values(COMMANDS)) {
    // Many laptops have no Page Up and Page Down, so the other key is listed too.
    const listed = keys.slice(0, keys[0]!.includes('Page') ? 2 : 1);
    (groups[group] ??= []).push([label, listed.map((key) => <kbd key={key}>{keyText(key)}</kbd>)]);
  }
  return (
    <div class="shortcuts">
      {Object.entries({ ...groups, Pointer: POINTER_HELP }).map(([name, rows]) => (
        <section key={name}>
          <h3>{name}</h3>
          <dl>
            {rows.map(([label, keys]) => (
              <div key={label}>
                <dt>{label}</dt>
                <dd>{keys}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  );
}

function TrackTypes(): JSX.Element {
  const session = useSession();
  return (
    <div class="choices">
      {trackTypesOf(session.editor.state.value).map((type) => (
        <button key={type} onClick={() => addTrackOfType(session, type)}>
          <i style={{ background: styleOf(type).colour }} />
          <b>{type}</b>
          <span class="faint">{styleOf(type).purpose}</span>
        </button>
      ))}
    </div>
  );
}

function Problems(): JSX.Element {
  const { editor, player, dialog, problems } = useSession();
  const show = (path: DocumentPath): void => {
    const { lanes } = editor.state.value;
    const lane =
      lanes.find((each) => isWithin(path, each.path)) ?? lanes.find((each) => isWithin(path, each.trackPath));
    const item = lane?.items.find((each) => isWithin(path, each.path));
    if (path.length > 0) editor.select(item ? [item] : [], lane ?? null);
    if (item) player.seek(item.at);
    dialog.value = undefined;
  };
  return (
    <div class="choices problems">
      {problems.value.slice(0, MOST_PROBLEMS).map(({ severity, message, path }) => (
        <Fragment key={message}>
          <button onClick={() => show(path)}>
            <b class={severity}>{severity}</b>
            <span>{message}</span>
          </button>
          {severity === 'error' && <ErrorEditor path={path} />}
        </Fragment>
      ))}
    </div>
  );
}
