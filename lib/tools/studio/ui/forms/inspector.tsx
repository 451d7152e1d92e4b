import type { ComponentChildren, JSX } from 'preact';
import { type DocumentPath, isHexColor } from '../../../../core/index.js';
import { COMMANDS } from '../../commands.js';
import type { DocumentState } from '../../document/document-state.js';
import { idsOf, type Item, type Lane } from '../../document/lane.js';
import { ANY_SHAPE, headShape, type Shape } from '../../document/schemas.js';
import { shapeOfItems, shapeOfTrack } from '../../edits/add.js';
import { changeFrameRate } from '../../edits/frame-rate.js';
import { Refusal } from '../../edits/items.js';
import { countFollowers } from '../../edits/references.js';
import { setOnDocument, setOnItems, setOnTrack } from '../../edits/set-field.js';
import { DEGREES_PER_RADIAN, degreesPerUnit } from '../../scene/angles.js';
import type { Session } from '../../session.js';
import { colourOf } from '../../timeline/drawing.js';
import { countOf } from '../../timeline/labels.js';
import { idOf } from '../../text/fields.js';
import type { Owner } from '../../typing/field-owner.js';
import { CommandButton } from '../buttons.js';
import { OwnerContext } from '../contexts.js';
import type { Props } from '../props.js';
import { modelOf } from './set-form-field.js';
import { Form } from './form.js';
import { notANumber, numberOfText } from './inputs.js';
import { Renames } from './renames.js';
import { Unentered } from './unentered-list.js';

/** More than this are moved, copied and deleted together, and have no form. */
const MOST_IN_FORM = 2000;
const DOCUMENT: Owner = { kind: 'document', ids: [], title: 'document' };

/** The selection; with none, the current track; with none, the document. */
export function Inspector({ session }: Props): JSX.Element {
  const { editor } = session;
  const [items, lane] = [editor.selected.value, editor.lane.value];
  return (
    <aside id="inspector" class="panel inspector" aria-label="Inspector" tabIndex={-1}>
      {items.length > 0 ? (
        <Items key={items[0]!.id} session={session} items={items} />
      ) : lane?.track ? (
        <Track key={idOf(lane.track)} session={session} lane={lane} />
      ) : (
        <Head session={session} />
      )}
      <Unentered session={session} />
    </aside>
  );
}

function Items({ session, items }: Props & { readonly items: readonly Item[] }): JSX.Element {
  const { editor } = session;
  const { lane, isRange, value: first } = items[0]!;
  const isAlike = items.length <= MOST_IN_FORM && items.every((item) => item.lane.type === lane.type);
  const shape = lane.track
    ? shapeOfItems(editor.edition.value, lane)
    : (headShape().fields.get('dilation')?.each ?? ANY_SHAPE);
  const units = new Set(isAlike ? items.map(degreesOfKey) : []);
  const hidden = [
    ...(items.length > 1 ? ['at', 'from', 'to', 'id'] : []),
    // Markers cannot share a name, and one number cannot be both an angle and a distance.
    ...(items.length > 1 && lane.type === 'marker' ? ['name'] : []),
    ...(units.size > 1 ? ['value'] : []),
    ...(lane.track ? ['type'] : isRange ? ['at'] : ['from', 'to', 'ramp']),
  ];
  const ids = idsOf(items);
  const model = modelOf(session, {
    objectsIn: (edition) => edition.itemsWith(ids).map(({ value }) => value),
    set(edition, path, value) {
      const now = edition.itemsWith(ids);
      return setOnItems(edition, now, path, String(path) === 'value' ? keyValueFor(session, now, value) : value);
    },
    has: (fault) => items.some((item) => startsWith(fault.path, item.lane.path)),
    remark(before, path, value) {
      const count = String(path) === 'id' && value === undefined ? countFollowers(before, before.itemsWith(ids)) : 0;
      return count > 0 ? `What was timed from this line (${count} in all) now has times of its own.` : undefined;
    },
    degreesPerUnit: (path) => (String(path) === 'value' ? [...units][0] : undefined),
    isOwnType: isOwnType(editor.edition.value, lane),
    ease: lane.type === 'camera' ? 'sine-in-out' : lane.isDilation && !isRange ? 'step' : 'linear',
  });
  const name = items.length === 1 ? (first.id ?? first.name) : undefined;
  const title = `${countOf(items)} ${typeof name === 'string' ? `"${name}"` : `in ${lane.label}`}`;
  return (
    <>
      <Title text={countOf(items)} detail={isAlike ? lane.label : undefined} type={lane.type}>
        <CommandButton session={session} command={COMMANDS.remove} icon="trash" />
      </Title>
      {isAlike && (
        <Fields owner={{ kind: 'items', ids: [...ids].sort((a, b) => a - b), title }}>
          <Form
            model={model}
            shape={lane.track ? shape : inSpanOrder(shape)}
            objects={items.map(({ value }) => value)}
            hidden={hidden}
          />
        </Fields>
      )}
    </>
  );
}

function Track({ session, lane }: Props & { readonly lane: Lane }): JSX.Element {
  const { editor } = session;
  const edition = editor.edition.value;
  const id = idOf(lane.track!);
  const laneIn = ({ lanes }: DocumentState): Lane => lanes.find(({ track }) => track && idOf(track) === id) ?? lane;
  const lists = edition.lanes.filter(({ track }) => track === lane.track).flatMap(({ listName }) => listName ?? []);
  const isMouth = lane.type === 'mouth';
  const model = modelOf(session, {
    isOwnType: isOwnType(edition, lane),
    objectsIn: (now) => [laneIn(now).track!],
    set: (now, path, value) => setOnTrack(now, laneIn(now), path, value),
    has: ({ path }) => startsWith(path, lane.trackPath) && !lists.includes(String(path[2])),
    degreesPerUnit: (path) =>
      isMouth && ['closed', 'open'].includes(String(path)) ? degreesPerUnit(targetOf(lane)) : undefined,
  });
  return (
    <>
      <Title text={`${lane.type} track`} type={lane.type}>
        <CommandButton session={session} command={COMMANDS.trackUp} icon="up" />
        <CommandButton session={session} command={COMMANDS.trackDown} icon="down" />
        <CommandButton session={session} command={COMMANDS.removeTrack} icon="trash" />
      </Title>
      <Fields owner={{ kind: 'track', ids: [id], title: `track "${lane.label}"` }}>
        <Form
          model={model}
          shape={shapeOfTrack(edition, lane.type)}
          objects={[lane.track!]}
          hidden={['type', ...lists, ...(isMouth ? ['keys'] : [])]}
        />
      </Fields>
    </>
  );
}

function Head({ session }: Props): JSX.Element {
  const model = modelOf(session, {
    objectsIn: ({ document }) => [document],
    set: (edition, path, value) =>
      String(path) === 'fps' ? changeFrameRate(edition, value) : setOnDocument(edition, path, value),
    has: (fault, path) => startsWith(fault.path, path.slice(0, 2)),
  });
  const hidden = ['$schema', 'version', 'tracks', 'dilation'];
  return (
    <>
      <Title text="document" type="" />
      <Fields owner={DOCUMENT}>
        <Form model={model} shape={headShape()} objects={[session.editor.edition.value.document]} hidden={hidden} />
        <Renames session={session} />
      </Fields>
    </>
  );
}

function Fields({ owner, children }: { readonly owner: Owner; readonly children: ComponentChildren }): JSX.Element {
  return (
    <div class="fields">
      <OwnerContext.Provider value={owner}>{children}</OwnerContext.Provider>
    </div>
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

function startsWith(path: DocumentPath, start: DocumentPath): boolean {
  return start.every((step, index) => step === path[index]);
}

function isOwnType({ ownTypes }: DocumentState, lane: Lane): boolean {
  return ownTypes.some(({ type }) => type === lane.type);
}

function targetOf({ track }: Lane): string {
  return typeof track?.target === 'string' ? track.target : '';
}

function degreesOfKey({ lane }: Item): number | undefined {
  if (lane.type !== 'property') return undefined;
  const target = targetOf(lane);
  return lane.track!.valueType === 'quaternion' || /quaternion$/i.test(target)
    ? DEGREES_PER_RADIAN
    : degreesPerUnit(target);
}

/** A key may hold text where the scene has a number. What is typed over it is then read as a number. */
function keyValueFor({ scene }: Session, items: readonly Item[], value: unknown): unknown {
  const isNumeric = ({ lane, value: key }: Item): boolean =>
    lane.type === 'property' && !isHexColor(key.value) && typeof scene.peek().read(targetOf(lane)) === 'number';
  if (typeof value !== 'string' || !items.some(isNumeric)) return value;
  const number = numberOfText(value, degreesOfKey(items[0]!));
  if (number === undefined) throw new Refusal(notANumber(value));
  return number;
}
