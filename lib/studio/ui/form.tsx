import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import type { EaseName } from '../../time/ease.js';
import type { DocumentPath } from '../../timeline/document-error.js';
import { isRecord } from '../../timeline/fields.js';
import { ANY_SHAPE, exampleOf, type Shape } from '../edition/schemas.js';
import { unusedName } from '../edits/items.js';
import { fieldOf, type Fields, isSame } from '../text/fields.js';
import { titleOf } from './entry.js';
import { Icon } from './icon.js';
import { TextInput } from './inputs.js';
import { ValueRow } from './value-row.js';

/** What a form edits. Paths lead from each of its objects. */
export interface FormModel {
  /** Gives why the value was refused, if it was. */
  set(path: DocumentPath, value: unknown): string | undefined;
  drag(path: DocumentPath): { readonly set: (value: unknown) => void; readonly end: () => void };
  suggest(name: string): readonly string[];
  /** What a time comes to, where that is not plain to see. */
  explain(value: unknown): string | undefined;
  readonly ease: EaseName;
  /** The document's own. */
  readonly language: string;
}

interface FormProps {
  readonly model: FormModel;
  readonly shape: Shape;
  /** Several are edited together. */
  readonly objects: readonly Fields[];
  readonly hidden?: readonly string[];
  readonly path?: DocumentPath;
}

interface FieldProps {
  readonly model: FormModel;
  readonly shape: Shape;
  readonly values: readonly unknown[];
  readonly path: DocumentPath;
  readonly isRequired: boolean;
  /** Whether its name is the user's, and not the schema's. */
  readonly isEntry: boolean;
  /** Whether the schema lacks it. */
  readonly isForeign: boolean;
}

/** A field, with all that its row needs worked out. */
export interface RowProps extends FieldProps {
  readonly name: string;
  readonly id: string;
  readonly label: string;
  /** Undefined if the objects differ in it, and so it `isMixed`. */
  readonly value: unknown;
  readonly isMixed: boolean;
  readonly commit: (value: unknown) => void;
  /** Why the last value was refused, if it was. */
  readonly alert: JSX.Element | false;
}

/** A list that is longer is edited as JSON. */
const LONGEST_LIST = 24;

/** A row for each field of a schema, and for each that the objects have besides. */
export function Form({ model, shape, objects, hidden = [], path = [] }: FormProps): JSX.Element {
  const names = new Set([...shape.fields.keys(), ...objects.flatMap((object) => Object.keys(object))]);
  return (
    <div class="form">
      {[...names]
        .filter((name) => !hidden.includes(name))
        .map((name) => (
          <Field
            key={name}
            model={model}
            shape={shape.fields.get(name) ?? shape.each ?? ANY_SHAPE}
            values={objects.map((object) => fieldOf(object, name))}
            path={[...path, name]}
            isRequired={shape.required.includes(name)}
            isEntry={!shape.fields.has(name)}
            isForeign={shape.fields.size > 0 && !shape.fields.has(name) && !shape.each}
          />
        ))}
    </div>
  );
}

/** A list of objects, a group of fields, or one value: whichever the schema and the value call for. */
function Field(props: FieldProps): JSX.Element {
  const { model, shape, values, path, isEntry, isForeign } = props;
  const error = useSignal<string | undefined>(undefined);
  const isMixed = values.some((each) => !isSame(each, values[0]));
  const value = isMixed ? undefined : values[0];
  const key = path.at(-1)!;
  const row: RowProps = {
    ...props,
    name: String(key),
    id: `field-${path.join('-')}`,
    label: typeof key === 'number' ? String(key + 1) : isEntry ? key : titleOf(key),
    value,
    isMixed,
    commit: (next) => void (error.value = model.set(path, next)),
    alert: error.value !== undefined && <p role="alert">{error.value}</p>,
  };
  if (!isMixed && isList(shape, value)) return <ListRow {...row} />;
  return !isMixed && !isForeign && isGroup(shape, value) ? <GroupRow {...row} /> : <ValueRow {...row} />;
}

function isList({ types, each }: Shape, value: unknown): boolean {
  if (!types.has('array') || !each?.types.has('object')) return false;
  return Array.isArray(value) ? value.length <= LONGEST_LIST : types.size === 1;
}

function isGroup({ types, fields, each }: Shape, value: unknown): boolean {
  return types.has('object') && (isRecord(value) || (types.size === 1 && (fields.size > 0 || each !== undefined)));
}

function ListRow({ model, shape, path, name, id, label, value, commit, alert }: RowProps): JSX.Element {
  const items: unknown[] = Array.isArray(value) ? value : [];
  const add = (): void => commit([...items, items.length > 0 ? copyOf(items.at(-1)) : exampleOf(shape.each!, name)]);
  return (
    <fieldset>
      <legend>{label}</legend>
      <button type="button" id={id} aria-label={`Add to ${label}`} onClick={add}>
        <Icon name="plus" />
      </button>
      {items.length > 0 && (
        <div class="form">
          {items.map((item, index) => (
            <Field
              key={index}
              model={model}
              shape={shape.each!}
              values={[item]}
              path={[...path, index]}
              isRequired={false}
              isEntry
              isForeign={false}
            />
          ))}
        </div>
      )}
      {alert}
    </fieldset>
  );
}

function GroupRow({ model, shape, path, isRequired, name, id, label, value, commit, alert }: RowProps): JSX.Element {
  const { types } = shape;
  // What may be one clip or a table of them by language is the table, unless it has a "src".
  const isTable = isRecord(value) && shape.each !== undefined && !('src' in value);
  const inner: Shape = isTable ? { ...shape, fields: new Map(), required: [] } : shape;
  return (
    <fieldset>
      <legend>{label}</legend>
      {!isRequired && (
        <button
          type="button"
          id={id}
          aria-label={`${value ? 'Remove' : 'Add'} ${label}`}
          onClick={() => commit(value ? undefined : exampleOf(shape, name))}
        >
          <Icon name={value ? 'close' : 'plus'} />
        </button>
      )}
      {isRecord(value) && <Form model={model} shape={inner} objects={[value]} path={path} />}
      {isRecord(value) && inner.fields.size === 0 && inner.each && (
        <TextInput
          label={`Add to ${label}`}
          text=""
          hint={types.size > 1 ? 'Add a language, such as de' : 'Add by name'}
          onCommit={(key) => commit({ [key]: structuredClone(Object.values(value)[0] ?? key), ...value })}
        />
      )}
      {alert}
    </fieldset>
  );
}

/** Things in one list may not share a name. */
function copyOf(item: unknown): unknown {
  const name = fieldOf(item, 'name');
  const copy: unknown = structuredClone(item);
  return typeof name === 'string' ? { ...(copy as Fields), name: unusedName(name, new Set([name])) } : copy;
}
