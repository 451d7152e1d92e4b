import { type ComponentChildren, Fragment, type JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { COMMANDS } from '../commands.js';
import { addTrack, trackTypesOf } from '../edits/add.js';
import type { ListedProblem } from '../session.js';
import { colourOf } from '../timeline/drawing.js';
import { keyText } from './buttons.js';
import { FaultEditor } from './forms/error-editor.js';
import { Icon } from './icon.js';
import type { Props } from './props.js';

const PURPOSES = new Map(
  Object.entries({
    audio: 'Music, effects or a whole recording',
    dialogue: 'Lines and subtitles',
    mouth: 'Lip sync',
    property: 'Keys for any value of the scene',
    animation: "A model's own clips",
    camera: 'Cuts and blends',
    cue: 'Events for the game',
    marker: 'Names for times',
    wait: 'Stops until the game releases it',
    note: 'For a Tone.js instrument',
    rtpc: 'A parameter of the sound',
  }),
);

const POINTER = [
  ['Scrub', 'Drag the ruler'],
  ['In and out', 'Shift-drag the ruler'],
  ['Zoom', 'Ctrl-wheel, or pinch'],
  ['Pan', 'Shift-wheel'],
  ['Add', 'Double-click a lane'],
  ['Select several', 'Drag, or Shift-click'],
  ['No snapping', 'Hold Alt'],
  ['Give up a drag', 'Esc'],
] as const;

export function Dialogs({ session }: Props): JSX.Element | null {
  switch (session.dialog.value) {
    case 'help':
      return <Help session={session} />;
    case 'tracks':
      return <Tracks session={session} />;
    case 'problems':
      return <Problems session={session} />;
    default:
      return null;
  }
}

function Dialog({
  session,
  title,
  children,
}: Props & { readonly title: string; readonly children: ComponentChildren }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current!.showModal();
    dialog.current!.querySelector<HTMLElement>('.choices button')?.focus();
    return () => session.wanted.peek().place === 'inspector' || session.focus('sheet');
  }, [session]);
  const close = (): void => void (session.dialog.value = undefined);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={close}
      onClick={({ target }) => target === dialog.current && close()}
    >
      <div class="bar title">
        <h2 class="grows">{title}</h2>
        <button type="button" aria-label="Close" onClick={close}>
          <Icon name="close" />
        </button>
      </div>
      {children}
    </dialog>
  );
}

function Help({ session }: Props): JSX.Element {
  const commands = Object.values(COMMANDS);
  const groups = [...new Set(commands.map(({ group }) => group))].map((name) => ({
    name,
    rows: commands
      .filter(({ group }) => group === name)
      .map(
        ({ label, keys }) =>
          [
            label,
            keys.slice(0, keys[0]!.includes('Page') ? 2 : 1).map((key) => <kbd key={key}>{keyText(key)}</kbd>),
          ] as const,
      ),
  }));
  return (
    <Dialog session={session} title="Shortcuts">
      <div class="shortcuts">
        {[...groups, { name: 'Pointer', rows: POINTER }].map(({ name, rows }) => (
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
    </Dialog>
  );
}

function Tracks({ session }: Props): JSX.Element {
  const add = (type: string): void => {
    session.dialog.value = undefined;
    session.do(`Add a track of the type ${type}`, (edition) => addTrack(edition, type, session.scene.value));
  };
  return (
    <Dialog session={session} title="Add a track">
      <div class="choices">
        {trackTypesOf(session.editor.edition.value).map((type) => (
          <button type="button" key={type} onClick={() => add(type)}>
            <i style={{ background: colourOf(type) }} />
            <b>{type}</b>
            <span class="faint">{PURPOSES.get(type) ?? "One of the game's own"}</span>
          </button>
        ))}
      </div>
    </Dialog>
  );
}

function Problems({ session }: Props): JSX.Element {
  const { editor, player } = session;
  const show = ({ path = [] }: ListedProblem): void => {
    const leadsTo = (start: readonly unknown[]): boolean => start.every((step, index) => step === path[index]);
    const { lanes } = editor.edition.value;
    const lane = lanes.find((each) => leadsTo(each.path)) ?? lanes.find((each) => leadsTo(each.trackPath));
    const item = lane?.items.find((each) => leadsTo(each.path));
    if (path.length > 0) editor.select(item ? [item] : [], lane ?? null);
    if (item) player.seek(item.at);
    session.dialog.value = undefined;
  };
  return (
    <Dialog session={session} title="Problems">
      <div class="choices problems">
        {session.problems.value.slice(0, 200).map((problem) => (
          <Fragment key={problem.message}>
            <button type="button" onClick={() => show(problem)}>
              <b class={problem.isFault ? 'fault' : 'notice'}>{problem.isFault ? 'error' : 'warning'}</b>
              <span>{problem.message}</span>
            </button>
            {problem.isFault && <FaultEditor session={session} path={problem.path!} />}
          </Fragment>
        ))}
      </div>
    </Dialog>
  );
}
