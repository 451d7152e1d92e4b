import type { JSX } from 'preact';
import { AngleInput } from './angle-input.js';
import { EaseEditor } from './ease-editor.js';
import { textOfValue, valueOfText } from './value-text.js';
import type { RowProps } from './form.js';
import { TextInput, ValueInput } from './inputs.js';
import { explainTime, isTimeField, textOfTime, timeValueOfText } from './time-text.js';

/** The one switch that is on unless the document says otherwise. */
const ON_BY_DEFAULT = 'findAttacks';

/** A field that has one control. */
export function ValueRow(props: RowProps): JSX.Element {
  const { model, shape, path, isEntry, isForeign, isMissing, name, id, label, value, commit, alert } = props;
  const isTime = isTimeField(shape, name);
  const canTranslate = shape.isByLanguage && value !== undefined && !isTime;
  const factor = name.endsWith('Degrees') ? 1 : model.degreesPerUnit(path);
  const note = isForeign ? 'Not in the schema. It is kept.' : isTime ? explainTime(value, model.ruler) : undefined;
  return (
    <div
      class={`field ${isEntry && path.length > 1 ? 'entry' : ''} ${isMissing ? 'missing' : ''}`}
      title={shape.description}
    >
      <label for={id}>
        <bdi>{factor === undefined || name.endsWith('Degrees') ? label : `${label}, °`}</bdi>
      </label>
      {factor === undefined ? <Control {...props} /> : <AngleInput {...props} factor={factor} />}
      {note !== undefined && <small>{note}</small>}
      {canTranslate && model.languages.length > 1 && <small class="notice">The same in every language.</small>}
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

function Control(props: RowProps): JSX.Element {
  const { model, shape, path, isRequired, isMissing, name, id, label, value, isMixed, commit } = props;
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
  const isTime = isTimeField(shape, name);
  const text = isTime ? textOfTime(value, model.ruler) : textOfValue(value);
  const read = (entered: string): unknown =>
    isTime ? timeValueOfText(entered, shape, isRequired, model.ruler) : valueOfText(entered, shape, isRequired);
  return (
    <TextInput
      id={id}
      label={label}
      text={text}
      hint={isMixed ? 'mixed' : isMissing ? 'missing' : value === null ? 'none' : textOfValue(shape.default)}
      isLong={path.includes('text') || (typeof value === 'object' && text.length > 28)}
      suggestions={model.suggest(name)}
      onCommit={(entered) => commit(read(entered))}
    />
  );
}
