import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import type { EaseName } from '../../time/ease.js';
import type { DocumentPath } from '../../timeline/document-error.js';
import { isRecord } from '../../timeline/fields.js';
import { ANY_SHAPE, exampleOf, type Shape } from '../edition/schemas.js';
import { unusedName } from '../edits/items.js';
import { fieldOf, type Fields, isSame } from '../text/fields.js';
import { EaseEditor } from './ease-editor.js';
import { textOfValue, titleOf, valueOfText } from './entry.js';
import { Icon } from './icon.js';
import { TextInput, ValueInput } from './inputs.js';

/** What a form edits. Paths lead from each of its objects. */
export interface Subject {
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
  readonly subject: Subject;
  readonly shape: Shape;
  /** Several are edited together. */
  readonly objects: readonly Fields[];
  readonly hidden?: readonly string[];
  readonly path?: DocumentPath;
}

interface FieldProps {
  readonly subject: Subject;
  readonly shape: Shape;
  readonly values: readonly unknown[];
  readonly path: DocumentPath;
  readonly isRequired: boolean;
  /** Whether its name is the user's, and not the schema's. */
  readonly isEntry: boolean;
  /** Whether the schema lacks it. */
  readonly isForeign: boolean;
}

/** The one switch that is on unless the document says otherwise. */
const ON_BY_DEFAULT = 'findAttacks';

/** A list that is longer is edited as JSON. */
const LONGEST_LIST = 24;

/** A row for each field of a schema, and for each that the objects have besides. */
export function Form({ subject, shape, objects, hidden = [], path = [] }: FormProps): JSX.Element {
  const names = new Set([...shape.fields.keys(), ...objects.flatMap((object) => Object.keys(object))]);
  return (
    <div class="form">
      {[...names]
        .filter((name) => !hidden.includes(name))
        .map((name) => (
          <Field
            key={name}
            subject={subject}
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

function Field({ subject, shape, values, path, isRequired, isEntry, isForeign }: FieldProps): JSX.Element {
  const error = useSignal<string | undefined>(undefined);
  const name = String(path.at(-1));
  const [id, label] = [
    `field-${path.join('-')}`,
    typeof path.at(-1) === 'number' ? String(Number(name) + 1) : isEntry ? name : titleOf(name),
  ];
  const isMixed = values.some((each) => !isSame(each, values[0]));
  const value = isMixed ? undefined : values[0];
  const { types, options } = shape;
  const commit = (next: unknown): void => void (error.value = subject.set(path, next));
  const alert = error.value !== undefined && <p role="alert">{error.value}</p>;

  const items: unknown[] = Array.isArray(value) ? value : [];
  const isList = types.has('array') && shape.each?.types.has('object') && (Array.isArray(value) || types.size === 1);
  if (isList && !isMixed && items.length <= LONGEST_LIST) {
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
                subject={subject}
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

  const isGroup = !isForeign && types.has('object') && (isRecord(value) || types.size === 1);
  if (isGroup && !isMixed && (shape.fields.size > 0 || shape.each || isRecord(value))) {
    const inner = {
      ...shape,
      ...(isRecord(value) && shape.each && !('src' in value) && { fields: new Map(), required: [] }),
    };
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
        {isRecord(value) && <Form subject={subject} shape={inner} objects={[value]} path={path} />}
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

  const input = (): JSX.Element => {
    if (name === 'ease' && options.includes('cubic-in-out'))
      return (
        <EaseEditor id={id} value={value} fallback={subject.ease} onCommit={commit} onDrag={() => subject.drag(path)} />
      );
    if (types.has('boolean') && !types.has('string') && !types.has('number')) {
      const usual = shape.default ?? name === ON_BY_DEFAULT;
      return (
        <ValueInput
          id={id}
          label={label}
          value={Boolean(value ?? usual)}
          onCommit={(next) => commit(next === usual && !isRequired ? undefined : next)}
        />
      );
    }
    if (options.length > 0 && (value === undefined || options.includes(value))) {
      return (
        <select
          id={id}
          value={options.indexOf(value)}
          onChange={({ currentTarget }) => commit(options[Number(currentTarget.value)])}
        >
          {(!isRequired || isMixed) && <option value={-1}>{isMixed ? 'mixed' : 'default'}</option>}
          {options.map((option, index) => (
            <option key={index} value={index}>
              {textOfValue(option)}
            </option>
          ))}
        </select>
      );
    }
    const isVector = Array.isArray(value) && value.length > 1 && value.length <= 4 && value.every(Number.isFinite);
    if (isRequired && value !== undefined && (name === 'value' || (isVector && types.size === 1)))
      return <ValueInput id={id} label={label} value={value} onCommit={commit} />;
    const text = textOfValue(value);
    return (
      <TextInput
        id={id}
        label={label}
        text={text}
        hint={isMixed ? 'mixed' : value === null ? 'none' : textOfValue(shape.default)}
        isLong={path.includes('text') || (typeof value === 'object' && text.length > 28)}
        suggestions={subject.suggest(name)}
        onCommit={(entered) => commit(valueOfText(entered, shape, isRequired))}
      />
    );
  };
  const isTime = types.has('number') && types.has('string') && name !== 'value' && name !== 'note';
  const canTranslate =
    typeof value === 'string' && path.length === 1 && (name === 'text' || name === 'audio') && types.has('object');
  const note = isForeign ? 'Not in the schema. It is kept.' : isTime ? subject.explain(value) : undefined;
  return (
    <div class={`field ${isEntry && path.length > 1 ? 'entry' : ''}`} title={shape.description}>
      <label for={id}>
        <bdi>{label}</bdi>
      </label>
      {input()}
      {note !== undefined && <small>{note}</small>}
      {canTranslate && (
        <button
          type="button"
          class="link"
          aria-label={`${label} by language`}
          onClick={() => commit({ [subject.language]: value })}
        >
          by language
        </button>
      )}
      {alert}
    </div>
  );
}

/** Things in one list may not share a name. */
function copyOf(item: unknown): unknown {
  const name = fieldOf(item, 'name');
  const copy: unknown = structuredClone(item);
  return typeof name === 'string' ? { ...(copy as Fields), name: unusedName(name, new Set([name])) } : copy;
}
