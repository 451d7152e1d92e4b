import type { JSX } from 'preact';
import { EaseEditor } from './ease-editor.js';
import { textOfValue, valueOfText } from './entry.js';
import type { RowProps } from './form.js';
import { TextInput, ValueInput } from './inputs.js';

/** The one switch that is on unless the document says otherwise. */
const ON_BY_DEFAULT = 'findAttacks';

/** A field that has one control. */
export function ValueRow(props: RowProps): JSX.Element {
  const { model, shape, path, isEntry, isForeign, name, id, label, value, commit, alert } = props;
  const { types } = shape;
  const isTime = types.has('number') && types.has('string') && name !== 'value' && name !== 'note';
  const canTranslate =
    typeof value === 'string' && path.length === 1 && (name === 'text' || name === 'audio') && types.has('object');
  const note = isForeign ? 'Not in the schema. It is kept.' : isTime ? model.explain(value) : undefined;
  return (
    <div class={`field ${isEntry && path.length > 1 ? 'entry' : ''}`} title={shape.description}>
      <label for={id}>
        <bdi>{label}</bdi>
      </label>
      <Control {...props} />
      {note !== undefined && <small>{note}</small>}
      {canTranslate && (
        <button
          type="button"
          class="link"
          aria-label={`${label} by language`}
          onClick={() => commit({ [model.language]: value })}
        >
          by language
        </button>
      )}
      {alert}
    </div>
  );
}

function Control({ model, shape, path, isRequired, name, id, label, value, isMixed, commit }: RowProps): JSX.Element {
  const { types, options } = shape;
  if (name === 'ease' && options.includes('cubic-in-out'))
    return <EaseEditor id={id} value={value} fallback={model.ease} onCommit={commit} onDrag={() => model.drag(path)} />;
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
      suggestions={model.suggest(name)}
      onCommit={(entered) => commit(valueOfText(entered, shape, isRequired))}
    />
  );
}
