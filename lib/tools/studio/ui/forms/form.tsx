import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { LANGUAGE_TAG } from '../../../../compiler/index.js';
import { type DocumentPath, isRecord } from '../../../../core/index.js';
import { ANY_SHAPE, exampleOf, type Shape } from '../../document/schemas.js';
import { unusedName } from '../../edits/items.js';
import { canonicalLanguage, findLanguage, LANGUAGE_FIX } from '../../edits/languages.js';
import { fieldOf, type Fields, idOf, isSame } from '../../text/fields.js';
import { useSession } from '../contexts.js';
import { Icon } from '../icon.js';
import { textOfValue, titleOf } from './value-text.js';
import type { FormModel } from './set-form-field.js';
import { TextInput, useRefusal } from './inputs.js';
import { ValueRow } from './value-row.js';

interface FormProps {
  readonly model: FormModel;
  readonly shape: Shape;
  /** Several are edited together. */
  readonly objects: readonly Fields[];
  readonly hidden?: readonly string[];
  readonly path?: DocumentPath;
  /** The entries of a table that have a row but no value yet. */
  readonly missing?: readonly string[];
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
  /** Whether it is an entry that its table lacks, such as a translation. */
  readonly isMissing?: boolean;
}

/** A field, with all that its row needs worked out. */
export interface RowProps extends FieldProps {
  readonly name: string;
  readonly id: string;
  readonly label: string;
  /** Undefined if the objects differ in it, and so it `isMixed`. */
  readonly value: unknown;
  readonly isMixed: boolean;
  /** Returns why the value was refused, if it was. */
  readonly commit: (value: unknown) => string | undefined;
  /** Why the last value was refused, if it was. */
  readonly alert: JSX.Element | false;
}

/** A list that is longer is edited as JSON. */
const LONGEST_LIST = 24;

/** A row for each field of a schema, and for each that the objects have besides. */
export function Form({ model, shape, objects, hidden = [], path = [], missing = [] }: FormProps): JSX.Element {
  const names = new Set([...shape.fields.keys(), ...objects.flatMap((object) => Object.keys(object)), ...missing]);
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
            isMissing={missing.includes(name)}
          />
        ))}
    </div>
  );
}

/** A list of objects, a group of fields, or one value: whichever the schema and the value call for. */
function Field(props: FieldProps): JSX.Element {
  const { model, shape, values, path, isEntry, isForeign } = props;
  const [alert, showRefusal] = useRefusal();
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
    commit: (next) => showRefusal(model.set(path, next, value)),
    alert,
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
  const add = (): void => void commit([...items, newItem(items, shape.each!, name)]);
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
              key={isRecord(item) ? idOf(item) : -1 - index}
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

function GroupRow(props: RowProps): JSX.Element {
  const { model, shape, path, isRequired, name, id, label, value, commit, alert } = props;
  // What may be one clip or a table of them by language is the table, unless it has a "src".
  const isTable = isRecord(value) && shape.each !== undefined && !(shape.fields.has('src') && 'src' in value);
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
      {isTable ? (
        <Table {...props} value={value} />
      ) : (
        isRecord(value) && <Form model={model} shape={shape} objects={[value]} path={path} />
      )}
      {alert}
    </fieldset>
  );
}

/**
 * Entries whose names are the user's: languages, speakers or visemes. A new one is only a row until it is given a value,
 * because any value made up for it would hide that it is missing.
 */
function Table({ model, shape, path, id, label, value }: RowProps & { readonly value: Fields }): JSX.Element {
  const session = useSession();
  const added = useSignal<readonly string[]>([]);
  const [alert, showRefusal] = useRefusal();
  const { isByLanguage } = shape;
  const find = (names: readonly string[], name: string): string | undefined =>
    isByLanguage ? findLanguage(names, name) : names.find((other) => other.normalize() === name.normalize());
  const present = Object.keys(value);
  const wanted = [...(isByLanguage ? model.languages : []), ...added.value];
  const missing = wanted.filter((name) => find(present, name) === undefined && find(wanted, name) === name);

  const add = (text: string): string | undefined => {
    const typed = text.trim();
    if (typed === '') return showRefusal(undefined);
    if (isByLanguage && !LANGUAGE_TAG.test(typed)) return showRefusal(LANGUAGE_FIX);
    const name = find([...present, ...missing], typed) ?? (isByLanguage ? canonicalLanguage(typed) : typed);
    const isThere = present.includes(name);
    if (!isThere) added.value = [...added.value, name];
    session.say(isThere ? `${label} already has "${name}".` : `Type the value for "${name}" to add it.`);
    // Text is also entered when its field is left, and the keyboard is then wanted elsewhere.
    if (document.activeElement?.shadowRoot?.activeElement?.id === `add-${id}`)
      session.focus('inspector', [...path, name].join('-'));
    return showRefusal(undefined);
  };
  const entries: Shape = { ...shape, fields: new Map(), required: [] };
  return (
    <>
      <Form model={model} shape={entries} objects={[value]} path={path} missing={missing} />
      <TextInput
        id={`add-${id}`}
        label={`Add to ${label}`}
        text=""
        hint={isByLanguage ? 'Add a language, such as de' : 'Add by name'}
        onCommit={add}
      />
      {alert}
    </>
  );
}

/** Something with a name or a target starts afresh, since no two may share one. Anything else starts as a copy of the last. */
function newItem(items: readonly unknown[], shape: Shape, listName: string): unknown {
  const example = exampleOf(shape, listName);
  const unique = ['name', 'target'].find((field) => shape.fields.has(field) && !shape.fields.has('at'));
  if (unique === undefined) return items.length > 0 ? structuredClone(items.at(-1)) : example;
  if (fieldOf(example, unique) === undefined) return example;
  const taken = new Set(items.map((item) => textOfValue(fieldOf(item, unique))));
  return { ...(example as Fields), [unique]: unusedName(String(fieldOf(example, unique)), taken) };
}
