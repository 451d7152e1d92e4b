import type { JSX } from 'preact';
import { anglesOfQuaternion, quaternionOfAngles } from '../../scene/angles.js';
import { useSession } from '../contexts.js';
import type { RowProps } from './form.js';
import { notANumber, numberOfText, shownNumber, TextInput, ValueInput } from './inputs.js';

/** Shows one angle, three or a quaternion in degrees. `factor` turns the document's numbers into those. */
export function AngleInput(props: RowProps & { readonly factor: number }): JSX.Element {
  const { id, label, value, values, isMixed, isRequired, factor, commit } = props;
  const session = useSession();
  const isQuaternion = values.every((each) => Array.isArray(each) && each.length === 4);
  const commitAngles = (angles: unknown): string | undefined =>
    commit(isQuaternion && Array.isArray(angles) ? quaternionOfAngles(angles as number[]) : angles);
  if (Array.isArray(value)) {
    const angles: unknown = isQuaternion ? anglesOfQuaternion(value as number[]) : value;
    return <ValueInput id={id} label={label} value={angles} factor={factor} onCommit={commitAngles} />;
  }

  const count = Array.isArray(values[0]) ? (isQuaternion ? 3 : values[0].length) : undefined;
  const enter = (text: string): string | undefined => {
    if (text.trim() === '' && !isRequired) return commit(undefined);
    const angles = (count ? text.split(',') : [text]).map((part) => numberOfText(part, factor));
    if (angles.length === (count ?? 1) && !angles.includes(undefined)) return commitAngles(count ? angles : angles[0]);
    const reason = count ? `Write ${count} angles in degrees, with commas between them.` : notANumber(text);
    session.refuse(`${label}: ${reason}`);
    return reason;
  };
  const text = typeof value === 'number' ? String(shownNumber(value, factor)) : typeof value === 'string' ? value : '';
  return <TextInput id={id} label={label} text={text} hint={isMixed ? 'mixed' : undefined} onCommit={enter} />;
}
