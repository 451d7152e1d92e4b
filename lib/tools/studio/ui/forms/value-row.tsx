import type { JSX } from 'preact';
import { recordsAt } from '../../../../compiler/index.js';
import type { DocumentPath } from '../../../../core/index.js';
import { originalLanguageOf } from '../../../../formats/index.js';
import { textIn } from '../../document/lane.js';
import type { Shape } from '../../document/schema-shapes.js';
import { namesIn } from '../../edits/basic-edits.js';
import { languagesOf } from '../../edits/languages.js';
import { speakersOf } from '../../edits/rename-references.js';
import { anglesOfQuaternion, quaternionOfAngles } from '../../scene/angle-conversions.js';
import type { Session } from '../../session.js';
import { Button } from '../buttons.js';
import { useSession } from '../contexts.js';
import { EaseEditor } from './ease-editor.js';
import { type Commit, rejectText, TextInput, ValueInput } from './inputs.js';
import type { InspectorSubject } from './inspector-subject.js';
import { explainTime, isTimeField, textOfTime, timeValueOfText } from './time-text.js';
import { notANumber, numberOfText, shownNumber, textOfValue, valueOfText } from './value-text.js';

export interface FieldProps {
  readonly subject: InspectorSubject;
  /** The shape of the object or the list that holds the field. */
  readonly parent: Shape;
  /** The field's value in each of the edited objects. */
  readonly values: readonly unknown[];
  readonly path: DocumentPath;
  /** Whether the field is an entry that its table lacks. */
  readonly isMissing?: boolean;
}

export interface RowProps extends FieldProps {
  readonly name: string;
  readonly id: string;
  readonly label: string;
  readonly shape: Shape;
  readonly isRequired: boolean;
  /** Whether the schema has no such field. */
  readonly isUnknown: boolean;
  /** Whether the edited objects have different values. `value` is then undefined. */
  readonly isMixed: boolean;
  readonly value: unknown;
  readonly commit: Commit<unknown>;
  /** Shows why the last value was rejected. */
  readonly alert: JSX.Element | false;
}

/** The name of the only boolean field that is true by default. */
const ON_BY_DEFAULT = 'findAttacks';

/** A field that has one control. */
export function ValueRow(props: RowProps): JSX.Element {
  const { subject, parent, shape, path, isUnknown, isMissing, name, id, label, value, commit, alert } = props;
  const { editor, view } = useSession();
  const { document } = editor.state.value;
  const isTime = isTimeField(shape, name);
  const canTranslate = shape.isByLanguage && value !== undefined && !isTime;
  const factor = name.endsWith('Degrees') ? 1 : subject.degreesPerUnit?.(path);
  const note = isUnknown ? 'Not in the schema. It is kept.' : isTime && explainTime(value, view.ruler);
  const isEntry = !parent.fields.has(name) && path.length > 1;
  const translate = (): unknown => commit({ [originalLanguageOf(document) ?? 'en']: value });
  return (
    <div class={`field ${isEntry ? 'entry' : ''} ${isMissing ? 'missing' : ''}`} title={shape.description}>
      <label for={id}>
        <bdi>{factor === undefined || name.endsWith('Degrees') ? label : `${label}, °`}</bdi>
      </label>
      {factor === undefined ? <Control {...props} /> : <AngleInput {...props} factor={factor} />}
      {note && <small>{note}</small>}
      {canTranslate && languagesOf(document).length > 1 && <small class="warning">The same in every language.</small>}
      {canTranslate && <Button class="link" text="by language" label={`${label} by language`} onClick={translate} />}
      {alert}
    </div>
  );
}

/** Chooses the input for a field that is not an angle. */
function Control(props: RowProps): JSX.Element {
  const { subject, shape, path, isRequired, isMissing, name, id, label, value, isMixed, commit } = props;
  const session = useSession();
  const { types, options } = shape;
  if (name === 'ease' && options.includes('cubic-in-out'))
    return <EaseEditor id={id} subject={subject} path={path} value={value} onCommit={commit} />;
  if (types.has('boolean') && !types.has('string') && !types.has('number')) {
    const usual = shape.default ?? name === ON_BY_DEFAULT;
    const toggle: Commit<unknown> = (next) => commit(next === usual && !isRequired ? undefined : next);
    return <ValueInput id={id} label={label} value={Boolean(value ?? usual)} onCommit={toggle} />;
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
  const { ruler } = session.view;
  const isTime = isTimeField(shape, name);
  const text = isTime ? textOfTime(value, ruler) : textOfValue(value);
  return (
    <TextInput
      id={id}
      label={label}
      text={text}
      hint={isMixed ? 'mixed' : isMissing ? 'missing' : value === null ? 'none' : textOfValue(shape.default)}
      isLong={path.includes('text') || (typeof value === 'object' && text.length > 28)}
      suggestions={suggestionsFor(session, path)}
      onCommit={(typed) => commit((isTime ? timeValueOfText : valueOfText)(typed, shape, isRequired, ruler))}
    />
  );
}

/** Shows one angle, three angles or a quaternion in degrees. `factor` turns the document's numbers into degrees. */
function AngleInput(props: RowProps & { factor: number }): JSX.Element {
  const { id, label, value, values, isMixed, isRequired, factor, commit } = props;
  const session = useSession();
  const isQuaternion = values.every((each) => Array.isArray(each) && each.length === 4);
  const commitAngles: Commit<unknown> = (angles) =>
    commit(isQuaternion && Array.isArray(angles) ? quaternionOfAngles(angles as number[]) : angles);
  if (Array.isArray(value)) {
    const angles: unknown = isQuaternion ? anglesOfQuaternion(value as number[]) : value;
    return <ValueInput id={id} label={label} value={angles} factor={factor} onCommit={commitAngles} />;
  }

  const count = Array.isArray(values[0]) ? (isQuaternion ? 3 : values[0].length) : undefined;
  const enter: Commit<string> = (text) => {
    if (text.trim() === '' && !isRequired) return commit(undefined);
    const angles = (count ? text.split(',') : [text]).map((part) => numberOfText(part, factor));
    if (angles.length === (count ?? 1) && !angles.includes(undefined)) return commitAngles(count ? angles : angles[0]);
    const reason = count ? `Write ${count} angles in degrees, with commas between them.` : notANumber(text);
    return rejectText(session, label, reason);
  };
  const text = typeof value === 'number' ? String(shownNumber(value, factor)) : textIn(value);
  return <TextInput id={id} label={label} text={text} hint={isMixed ? 'mixed' : undefined} onCommit={enter} />;
}

function suggestionsFor({ editor, scene }: Session, path: DocumentPath): readonly string[] {
  const state = editor.state.value;
  const { document, timeline } = state;
  const field = String(path.at(-1));
  if (path[0] === 'cast') return scene.value.objects;
  if (field === 'goTo') return [...namesIn(state), ...state.itemsOfType('wait').map(({ value }) => textIn(value.name))];
  if (String(path) === 'default')
    return recordsAt(editor.selected.value[0]?.value, ['choices']).map(({ name }) => textIn(name));
  if (field === 'speaker') return speakersOf(document);
  if (field === 'stem') return timeline.audio.map(({ name }) => name);
  if (field === 'rtpc') return timeline.rtpcs.map(({ name }) => name);
  if (field === 'camera') return scene.value.cameras;
  if (field === 'clip') return scene.value.clips;
  return ['lookAt', 'target', 'source'].includes(field) ? scene.value.objects : [];
}
