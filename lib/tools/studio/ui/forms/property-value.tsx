import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { writersOfTarget } from '../../edits/plan-keys.js';
import { degreesPerUnit } from '../../scene/angles.js';
import { keyProperty, presentValue } from '../../scene/key-property.js';
import { isTurnedBy } from '../../scene/rotations.js';
import { Icon } from '../icon.js';
import type { Props } from '../props.js';
import { ValueInput } from './inputs.js';

interface PropertyValueProps extends Props {
  readonly target: string;
  /** As it was last read from the scene. */
  readonly value: unknown;
}

/** The fields and the key button of one property in the Scene panel. A key is made from the scene's present value, not from the one on show. */
export function PropertyValue({ session, target, value }: PropertyValueProps): JSX.Element {
  const typedList = useRef<number[] | undefined>(undefined);
  // A quaternion track gives other angles back for the same rotation, and the next axis must be typed among the designer's own.
  const asTyped = (read: unknown): unknown => {
    const { rotation } = session.scene.value.targets.find(target).properties[0]!;
    const angles = typedList.current;
    const isSame = angles && rotation?.form === 'rotation' && rotation.object && isTurnedBy(rotation.object, angles);
    return isSame && writers.some(({ property }) => property.rotation?.form === 'quaternion') ? angles : read;
  };
  const present = (): unknown => asTyped(presentValue(session, target)) ?? value;
  const keyPart = (index: number, part: unknown): string | undefined => {
    const list = (present() as number[]).map((old, place) => (place === index ? (part as number) : old));
    const refusal = keyProperty(session, target, list, index);
    if (refusal === undefined) typedList.current = list;
    return refusal;
  };
  const writers = writersOfTarget(session.editor.edition.value, target);
  const factor = degreesPerUnit(target) ?? 1;
  const shown = asTyped(value);
  return (
    <>
      {Array.isArray(shown) ? (
        <span class="parts">
          {shown.map((part: unknown, index) => (
            <ValueInput
              key={index}
              label={`${target} ${'xyzw'.charAt(index)}`}
              value={part}
              factor={factor}
              onCommit={(next) => keyPart(index, next)}
            />
          ))}
        </span>
      ) : (
        <ValueInput
          label={target}
          value={shown}
          factor={factor}
          onCommit={(next) => keyProperty(session, target, next)}
        />
      )}
      <button
        type="button"
        class={writers.length > 0 ? 'keyed' : ''}
        aria-label={`Key ${target}`}
        title="Key this value at the playhead"
        onClick={() => keyProperty(session, target, present())}
      >
        <Icon name="key" />
      </button>
    </>
  );
}
