import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { fieldOf, type Fields, idOf, isSame, LANGUAGE_FIX, LANGUAGE_TAG } from '../../../../compiler/index.js';
import { type DocumentPath, isRecord } from '../../../../core/index.js';
import { ANY_SHAPE, exampleOf, type Shape } from '../../document/schema-shapes.js';
import { unusedName } from '../../edits/basic-edits.js';
import { canonicalLanguage, findLanguage, languagesOf } from '../../edits/languages.js';
import { Button } from '../buttons.js';
import { useSession } from '../contexts.js';
import { TextInput, useFieldError } from './inputs.js';
import type { InspectorSubject } from './inspector-subject.js';
import { setFormField } from './set-form-field.js';
import { type FieldProps, type RowProps, ValueRow } from './value-row.js';
import { textOfValue, titleOf } from './value-text.js';

interface FormProps {
  readonly subject: InspectorSubject;
  readonly shape: Shape;
  readonly objects: readonly Fields[];
  readonly hidden?: readonly string[];
  readonly path?: DocumentPath;
  /** The entries of a table that have a row but no value yet, such as a missing translation. */
  readonly missing?: readonly string[];
}

/** A longer list is edited as JSON. */
const LONGEST_LIST = 24;

/** A row for each field of a schema, and for each further field that the objects have. */
export function Form({ subject, shape, objects, hidden = [], path = [], missing = [] }: FormProps): JSX.Element {
  const names = new Set([...shape.fields.keys(), ...objects.flatMap((object) => Object.keys(object)), ...missing]);
  return (
    <div class="form">
      {[...names]
        .filter((name) => !hidden.includes(name))
        .map((name) => (
          <Field
            key={name}
            subject={subject}
            parent={shape}
            values={objects.map((object) => fieldOf(object, name))}
            path={[...path, name]}
            isMissing={missing.includes(name)}
          />
        ))}
    </div>
  );
}

/** Shows a list of objects, a group of fields or one value, as the schema and the value call for. */
function Field(props: FieldProps): JSX.Element {
  const { subject, parent, values, path } = props;
  const session = useSession();
  const [alert, showError] = useFieldError();
  const step = path.at(-1)!;
  const name = String(step);
  const declared = parent.fields.get(name);
  const shape = declared ?? parent.each ?? ANY_SHAPE;
  const isMixed = values.some((each) => !isSame(each, values[0]));
  const value = isMixed ? undefined : values[0];
  const row: RowProps = {
    ...props,
    name,
    shape,
    value,
    isMixed,
    alert,
    id: `field-${path.join('-')}`,
    label: typeof step === 'number' ? String(step + 1) : declared ? titleOf(name) : name,
    isRequired: parent.required.includes(name),
    isUnknown: parent.fields.size > 0 && !declared && !parent.each,
    commit: (next) => showError(setFormField(session, subject, path, next, value)),
  };
  if (!isMixed && isList(shape, value)) return <ListRow {...row} />;
  return !isMixed && !row.isUnknown && isGroup(shape, value) ? <GroupRow {...row} /> : <ValueRow {...row} />;
}

function isList({ types, each }: Shape, value: unknown): boolean {
  if (!types.has('array') || !each?.types.has('object')) return false;
  return Array.isArray(value) ? value.length <= LONGEST_LIST : types.size === 1;
}

function isGroup({ types, fields, each }: Shape, value: unknown): boolean {
  return types.has('object') && (isRecord(value) || (types.size === 1 && (fields.size > 0 || each !== undefined)));
}

function ListRow({ subject, shape, path, name, id, label, value, commit, alert }: RowProps): JSX.Element {
  const items: unknown[] = Array.isArray(value) ? value : [];
  const add = (): unknown => commit([...items, newItem(items, shape.each!, name)]);
  return (
    <fieldset>
      <legend>{label}</legend>
      <Button id={id} icon="plus" label={`Add to ${label}`} onClick={add} />
      {items.length > 0 && (
        <div class="form">
          {items.map((item, index) => {
            const key = isRecord(item) ? idOf(item) : -1 - index;
            return <Field key={key} subject={subject} parent={shape} values={[item]} path={[...path, index]} />;
          })}
        </div>
      )}
      {alert}
    </fieldset>
  );
}

function GroupRow(props: RowProps): JSX.Element {
  const { subject, shape, path, isRequired, name, id, label, value, commit, alert } = props;
  // A line's audio is one clip or a table of clips by language. Only a clip has a "src".
  const isTable = isRecord(value) && shape.each !== undefined && !(shape.fields.has('src') && 'src' in value);
  const toggle = (): unknown => commit(value ? undefined : exampleOf(shape, name));
  return (
    <fieldset>
      <legend>{label}</legend>
      {!isRequired && (
        <Button
          id={id}
          icon={value ? 'close' : 'plus'}
          label={`${value ? 'Remove' : 'Add'} ${label}`}
          onClick={toggle}
        />
      )}
      {isTable && <Table {...props} value={value} />}
      {!isTable && isRecord(value) && <Form subject={subject} shape={shape} objects={[value]} path={path} />}
      {alert}
    </fieldset>
  );
}

/**
 * Edits a table whose entries the user names, such as languages, speakers or visemes. A new entry stays out of the
 * document until it has a value, because a made-up value would hide that the real one is missing.
 */
function Table({ subject, shape, path, id, label, value }: RowProps & { value: Fields }): JSX.Element {
  const session = useSession();
  const added = useSignal<readonly string[]>([]);
  const [alert, showError] = useFieldError();
  const { isByLanguage } = shape;
  const find = (names: readonly string[], name: string): string | undefined =>
    isByLanguage ? findLanguage(names, name) : names.find((other) => other.normalize() === name.normalize());
  const present = Object.keys(value);
  const wanted = [...(isByLanguage ? languagesOf(session.editor.state.value.document) : []), ...added.value];
  const missing = wanted.filter((name) => find(present, name) === undefined && find(wanted, name) === name);

  const add = (text: string): string | undefined => {
    const typed = text.trim();
    if (typed === '') return undefined;
    if (isByLanguage && !LANGUAGE_TAG.test(typed)) return LANGUAGE_FIX;
    const name = find([...present, ...missing], typed) ?? (isByLanguage ? canonicalLanguage(typed) : typed);
    const exists = present.includes(name);
    if (!exists) added.value = [...added.value, name];
    session.say(exists ? `${label} already has "${name}".` : `Type the value for "${name}" to add it.`);
    // Text is also entered when its field loses the focus, and then the focus must stay where the user has put it.
    if (document.activeElement?.shadowRoot?.activeElement?.id === `add-${id}`)
      session.focus('inspector', [...path, name].join('-'));
    return undefined;
  };
  const entries: Shape = { ...shape, fields: new Map(), required: [] };
  const hint = isByLanguage ? 'Add a language, such as de' : 'Add by name';
  return (
    <>
      <Form subject={subject} shape={entries} objects={[value]} path={path} missing={missing} />
      <TextInput
        id={`add-${id}`}
        label={`Add to ${label}`}
        text=""
        hint={hint}
        onCommit={(text) => showError(add(text))}
      />
      {alert}
    </>
  );
}

/**
 * Makes a new list item by copying the last one. If items need a unique name or target, it uses the schema's example
 * instead, with an unused name.
 */
function newItem(items: readonly unknown[], shape: Shape, listName: string): unknown {
  const example = exampleOf(shape, listName);
  const unique = ['name', 'target'].find((field) => shape.fields.has(field) && !shape.fields.has('at'));
  if (unique === undefined) return items.length > 0 ? structuredClone(items.at(-1)) : example;
  if (fieldOf(example, unique) === undefined) return example;
  const taken = new Set(items.map((item) => textOfValue(fieldOf(item, unique))));
  return { ...(example as Fields), [unique]: unusedName(String(fieldOf(example, unique)), taken) };
}
