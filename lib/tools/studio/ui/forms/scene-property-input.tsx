import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { writersOfTarget } from '../../edits/keys/plan-keys.js';
import { degreesPerUnit } from '../../scene/angle-conversions.js';
import { keyProperty, presentValue } from '../../scene/set-property-key.js';
import { isTurnedBy } from '../../scene/object-rotation.js';
import { Button } from '../buttons.js';
import { useSession } from '../contexts.js';
import { type Commit, PartsInput, ValueInput } from './inputs.js';

/**
 * The fields and the key button of one property in the Scene panel. `value` was last read from the scene and may be out
 * of date, so a key is made from the scene's present value.
 */
export function ScenePropertyInput({ target, value }: { target: string; value: unknown }): JSX.Element {
  const session = useSession();
  const typedAngles = useRef<number[]>(undefined);
  const writers = writersOfTarget(session.editor.state.value, target);
  // A quaternion track may return different angles for the same rotation. In that case, keep showing the typed ones.
  const asTyped = (read: unknown): unknown => {
    const { targets } = session.scene.value;
    const { rotation } = targets.find(target).properties[0]!;
    const angles = typedAngles.current;
    const isSame =
      angles &&
      rotation?.form === 'rotation' &&
      rotation.object &&
      isTurnedBy(targets.rotationOf(rotation.object), angles);
    return isSame && writers.some(({ property }) => property.rotation?.form === 'quaternion') ? angles : read;
  };
  const present = (): unknown => asTyped(presentValue(session, target)) ?? value;
  const key: Commit<unknown> = (next) => keyProperty(session, target, next);
  const keyPart = (index: number, part: unknown): string | undefined => {
    const list = (present() as number[]).map((old, place) => (place === index ? (part as number) : old));
    const reason = keyProperty(session, target, list, index);
    if (reason === undefined) typedAngles.current = list;
    return reason;
  };
  const factor = degreesPerUnit(target) ?? 1;
  const shown = asTyped(value);
  return (
    <>
      {Array.isArray(shown) ? (
        <PartsInput label={target} parts={shown} factor={factor} onCommit={keyPart} />
      ) : (
        <ValueInput label={target} value={shown} factor={factor} onCommit={key} />
      )}
      <Button
        icon="key"
        class={writers.length > 0 ? 'keyed' : ''}
        label={`Key ${target}`}
        title="Key this value at the playhead"
        onClick={() => key(present())}
      />
    </>
  );
}
