import type { JSX } from 'preact';
import type { EaseName } from '../../time/ease.js';
import type { DocumentPath, Problem } from '../../timeline/document-error.js';
import { isRecord } from '../../timeline/fields.js';
import { COMMANDS } from '../commands.js';
import type { Edition } from '../edition/edition.js';
import { idsOf, type Item, type Lane } from '../edition/lane.js';
import { ANY_SHAPE, headShape, type Shape } from '../edition/schemas.js';
import { shapeOfItems, shapeOfTrack } from '../edits/add.js';
import { setOnItems, setOnTrack } from '../edits/set-field.js';
import type { Session } from '../session.js';
import { colourOf } from '../sheet/pen.js';
import { countOf } from '../sheet/wording.js';
import { type Fields, reviseAt } from '../text/fields.js';
import { CommandButton } from './button.js';
import { Form, type FormModel } from './form.js';
import type { Props } from './props.js';

type Setter = (edition: Edition, path: DocumentPath, value: unknown) => Fields;

/** More than this are moved, copied and deleted together, and have no form. */
const MOST_IN_FORM = 2000;

/** The selection; with none, the current track; with none, the document. */
export function Inspector({ session }: Props): JSX.Element {
  const { editor } = session;
  const [items, lane] = [editor.selected.value, editor.lane.value];
  return (
    <aside id="inspector" class="panel inspector" aria-label="Inspector" tabIndex={-1}>
      {items.length > 0 ? (
        <Items key={items[0]!.id} session={session} items={items} />
      ) : lane?.track ? (
        <Track key={lane.id} session={session} lane={lane} />
      ) : (
        <Head session={session} />
      )}
    </aside>
  );
}

function Items({ session, items }: Props & { readonly items: readonly Item[] }): JSX.Element {
  const { editor } = session;
  const { lane, isRange } = items[0]!;
  const isAlike = items.length <= MOST_IN_FORM && items.every((item) => item.lane.type === lane.type);
  const shape = lane.track
    ? shapeOfItems(editor.edition.value, lane)
    : (headShape().fields.get('dilation')?.each ?? ANY_SHAPE);
  const hidden = [
    ...(items.length > 1 ? ['at', 'from', 'to', 'id'] : []),
    ...(lane.track ? ['type'] : isRange ? ['at'] : ['from', 'to', 'ramp']),
  ];
  const ids = idsOf(items);
  const ease: EaseName = lane.type === 'camera' ? 'sine-in-out' : lane.isDilation && !isRange ? 'step' : 'linear';
  const model = modelOf(
    session,
    (edition, path, value) => setOnItems(edition, edition.itemsWith(ids), path, value),
    ease,
  );
  return (
    <>
      <Title text={countOf(items)} detail={isAlike ? lane.label : undefined} type={lane.type}>
        <CommandButton session={session} command={COMMANDS.remove} icon="trash" />
      </Title>
      {isAlike && (
        <Form
          model={model}
          shape={lane.track ? shape : inSpanOrder(shape)}
          objects={items.map(({ value }) => value)}
          hidden={hidden}
        />
      )}
    </>
  );
}

function Track({ session, lane }: Props & { readonly lane: Lane }): JSX.Element {
  const edition = session.editor.edition.value;
  const lists = edition.lanes.filter(({ track }) => track === lane.track).flatMap(({ listName }) => listName ?? []);
  const model = modelOf(session, (now, path, value) => setOnTrack(now, now.lane(lane.id) ?? lane, path, value));
  return (
    <>
      <Title text={`${lane.type} track`} type={lane.type}>
        <CommandButton session={session} command={COMMANDS.trackUp} icon="up" />
        <CommandButton session={session} command={COMMANDS.trackDown} icon="down" />
        <CommandButton session={session} command={COMMANDS.removeTrack} icon="trash" />
      </Title>
      <Form
        model={model}
        shape={shapeOfTrack(edition, lane.type)}
        objects={[lane.track!]}
        hidden={['type', ...lists]}
      />
    </>
  );
}

function Head({ session }: Props): JSX.Element {
  const model = modelOf(session, ({ document }, path, value) => reviseAt(document, path, value));
  const hidden = ['$schema', 'version', 'tracks', 'dilation'];
  return (
    <>
      <Title text="document" type="" />
      <Form model={model} shape={headShape()} objects={[session.editor.edition.value.document]} hidden={hidden} />
    </>
  );
}

function Title(props: {
  readonly text: string;
  readonly type: string;
  readonly detail?: string;
  readonly children?: JSX.Element | JSX.Element[];
}): JSX.Element {
  return (
    <div class="bar title">
      <i style={{ background: colourOf(props.type) }} />
      <h2>{props.text}</h2>
      <bdi class="faint grows">{props.detail}</bdi>
      {props.children}
    </div>
  );
}

/** The dilation's shape is that of a key and that of a span together. */
function inSpanOrder(shape: Shape): Shape {
  const names = ['at', 'from', 'to', 'speed', 'dilation', 'ramp', 'ease'];
  return { ...shape, fields: new Map(names.map((name) => [name, shape.fields.get(name)!])) };
}

function modelOf(session: Session, setter: Setter, ease: EaseName = 'linear'): FormModel {
  const { editor, scene } = session;
  const labelOf = (path: DocumentPath): string => `Change ${path.join(' ')}`;
  /** A fault elsewhere is let in and listed, since two fields may have to change before they agree. */
  const isOwn = (path: DocumentPath) => (fault: Problem) =>
    fault.path.includes(path.at(-1)!) || fault.path[0] === 'dilation';
  return {
    ease,
    set: (path, value) => editor.edit(labelOf(path), (edition) => setter(edition, path, value), isOwn(path)),
    drag(path) {
      const gesture = editor.begin(labelOf(path));
      return { set: (value) => gesture.update((edition) => setter(edition, path, value)), end: () => gesture.finish() };
    },
    suggest(name) {
      const { timeline } = editor.edition.value;
      const { cameras, objects, clips } = scene.value;
      if (name === 'speaker') return [...new Set(timeline.lines.flatMap(({ speaker }) => speaker ?? []))];
      if (name === 'stem') return timeline.audio.map((track) => track.name);
      if (name === 'rtpc') return timeline.rtpcs.map((rtpc) => rtpc.name);
      if (name === 'camera') return cameras;
      if (name === 'clip') return clips;
      return ['lookAt', 'target', 'source'].includes(name) ? objects : [];
    },
    explain(value) {
      const { times } = editor.edition.value;
      const seconds = isRecord(value) ? undefined : times.read(value);
      return seconds === undefined
        ? undefined
        : `${Number(seconds.toFixed(3))} s, ${Number((seconds / times.frame).toFixed(2))}f`;
    },
    language: editor.edition.value.voice.pick('').language ?? 'en',
  };
}
