/** The "Key camera" button: it makes the shot at the playhead show what the designer has framed. */
import { type Camera, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { cameraIn, isOrthographic } from '../../../adapters/three/lens.js';
import { type Cut, EPSILON, timelineWith } from '../../../core/index.js';
import { shotWeight } from '../../../runtime/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item } from '../document/lane.js';
import { editTime } from '../playback/playhead-edit-time.js';
import { addItems, addTracks, type Change, EditError, reviseItem } from '../edits/basic-edits.js';
import { checkKeysShow, cutAt, withNearKeysAt } from '../edits/keys/set-keys.js';
import { planKeys, type TargetValue, writersOfTarget } from '../edits/keys/plan-keys.js';
import { type CutTime, setShotKeys, type ShotRange } from '../edits/keys/camera-shot-keys.js';
import { roundValue } from '../scene/keyable-properties.js';
import type { Session } from '../session.js';
import { timeText } from '../timeline/labels.js';
import type { PreviewStage } from './preview-stage.js';

/** Where a camera is in the world, which way it faces, and its zoom. */
interface Framing {
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly zoom: number;
}

/** The object that gets the keys: the camera, or an object that holds it. */
interface KeyedObject {
  readonly name: string;
  readonly object: Object3D;
  readonly camera: Camera;
}

/**
 * Smaller differences in framing are ignored. The unit is radians, or a fraction of a distance. It is a sixth of a
 * pixel in a full HD picture.
 */
const TOLERANCE = 1e-4;

/**
 * Keys the shot's camera at the playhead, and returns whether the keys were accepted. `view` is the orbit camera, if
 * the designer is looking through it.
 */
export function keyCamera(session: Session, stage: PreviewStage, view: Camera | undefined): boolean {
  const { editor, player } = session;
  if (!player.isStopped) player.stop();
  const shown = cutAt(editor.state.value, player.time.value);
  // If the cut lies between two frames, rounding to a frame must not move the key into the previous shot.
  const at = Math.max(editTime(session), shown?.at ?? 0);
  session.poseNow(editor.state.value.timeline, at);
  const keyer = new CameraKeyer(stage, at, framingOf(view ?? stage.camera), session);
  const { rejection } = session.attempt('Key the camera', (state) => {
    try {
      return keyer.key(state);
    } finally {
      session.poseNow(state.timeline, at);
    }
  });
  if (rejection !== undefined) session.reject(rejection);
  else if (keyer.hasClearedLookAt)
    session.explainEdit('The cut\'s "lookAt" is cleared, because this view does not face it.');
  return rejection === undefined;
}

/** The world position of the `lookAt` of the cut at a story time. The scene must be posed for that time. */
export function lookAtPoint(state: DocumentState, storyTime: number): Vector3 | undefined {
  const lookAt = cutAt(state, storyTime)?.lookAt;
  if (typeof lookAt !== 'string') return lookAt && new Vector3(...lookAt);
  return (state.targets.findObject(lookAt) as Object3D | undefined)?.getWorldPosition(new Vector3());
}

/** Works out the keys. It poses the real scene to learn where things are, and to check its result. */
class CameraKeyer {
  hasClearedLookAt = false;

  constructor(
    private readonly stage: PreviewStage,
    private readonly at: number,
    private readonly framing: Framing,
    private readonly session: Session,
  ) {}

  key(original: DocumentState): Change {
    const state = this.#withCut(original);
    const cut = cutAt(state, this.at)!;
    if (state.timeline.shots.length > 0 && !itemOf(state, cut))
      throw new EditError("The cut to this camera is inside a shot. Open that shot's document to key the camera.");
    if (shotWeight(cut)(this.at) !== 1) {
      const end = timeText(cut.at + cut.blend, { unit: 'seconds', times: state.times });
      throw new EditError(
        `The picture here is a blend of two shots. Key the camera where the blend is over, from ${end} on.`,
      );
    }
    const keyed = this.#keyedObjectOf(state, cut.camera!);
    // A "lookAt" is kept if moving the camera is enough to give the framing.
    let change = this.#write(state, keyed, this.at, this.framing, cut.lookAt === undefined);
    if (cut.lookAt !== undefined && !this.#shows(state.with(change.document), keyed)) {
      change = this.#write(this.#withoutLookAt(state, keyed, cut), keyed, this.at, this.framing, true);
      this.hasClearedLookAt = true;
    }
    if (this.#shows(state.with(change.document), keyed)) return change;
    throw new EditError(
      `Keys on "${keyed.name}" cannot give this framing. Check that its tracks have no errors, and that the objects which hold it are scaled alike on all axes.`,
    );
  }

  /** Adds a cut to the scene's default camera if no camera is active. A game shows that camera only after a cut. */
  #withCut(state: DocumentState): DocumentState {
    const cut = cutAt(state, this.at);
    if (cut?.camera) return state;
    const own = this.stage.preview.value.camera;
    let named: Object3D | null = own;
    while (named?.name === '') named = named.parent;
    if (!named || cameraIn(named) !== own || named.getObjectByProperty('isMesh', true))
      throw new EditError(
        'The camera has no name, so no track can move it. Name it in the model, and export that again.',
      );
    const camera = named.name;
    const at = cut || writersOfTarget(state, `${camera}.position`).length > 0 ? this.at : 0;
    const fresh = { at: state.times.write(at), camera };
    const item = cut && itemOf(state, cut);
    const lane = item?.lane ?? state.lanes.find(({ type }) => type === 'camera');
    if (item && Math.abs(item.at - at) < EPSILON) return state.with(reviseItem(state.document, item, { camera }));
    const { document } = state;
    return state.with(
      lane ? addItems(document, lane, [[fresh, at]]) : addTracks(document, [{ type: 'camera', cuts: [fresh] }]),
    );
  }

  #keyedObjectOf(state: DocumentState, name: string): KeyedObject {
    const object = state.targets.findObject(name) as Object3D | undefined;
    const camera = object && cameraIn(object);
    if (!camera)
      throw new EditError(
        `The camera of this shot, "${name}", is not in the scene, or not the only object of that name. Use the game's own scene, or cut to another.`,
      );
    const isKeyed = writersOfTarget(state, `${name}.position`).length > 0;
    const isNamed = camera.name !== '' && state.targets.findObject(camera.name) === camera;
    return camera !== object && isNamed && !isKeyed
      ? { name: camera.name, object: camera, camera }
      : { name, object, camera };
  }

  /** Clears a cut's "lookAt". Each position key of the shot gets a rotation key, so that the camera faces as it did. */
  #withoutLookAt(state: DocumentState, keyed: KeyedObject, cut: Cut): DocumentState {
    const end = state.timeline.cuts.find(({ at }) => at > cut.at)?.at ?? Infinity;
    const keyTimes = writersOfTarget(state, `${keyed.name}.position`).flatMap(({ keys }) => [...(keys?.times ?? [])]);
    const framings = [...new Set(keyTimes)]
      .filter((time) => time > cut.at - EPSILON && time < end - EPSILON)
      .map((time) => {
        this.session.poseNow(timelineWith(state.timeline, { cuts: [{ ...cut, at: 0, blend: 0 }] }), time);
        return [time, framingOf(keyed.camera)] as const;
      });
    const item = itemOf(state, cut)!;
    const cleared = reviseItem(state.document, item, { lookAt: undefined });
    return framings.reduce(
      (next, [time, framing]) => next.with(this.#write(next, keyed, time, framing, true).document),
      state.with(cleared),
    );
  }

  /** Keys a framing at a story time. `turns` says whether the rotation is keyed too. */
  #write(state: DocumentState, keyed: KeyedObject, at: number, framing: Framing, turns: boolean): Change {
    const { name, object, camera } = keyed;
    // Without cuts no "lookAt" applies, so the camera has the rotation that its tracks or the model give it.
    this.session.poseNow(
      timelineWith(state.timeline, { cuts: [], duration: Math.max(at, state.timeline.duration) }),
      at,
    );
    const present = framingOf(camera);
    const local = localPose(keyed, { ...framing, quaternion: turns ? framing.quaternion : present.quaternion });
    const zooms = isOrthographic(camera) && Math.abs(framing.zoom / present.zoom - 1) > TOLERANCE;
    const valuesOf = ({ position, quaternion }: Omit<Framing, 'zoom'>, zoom: number): TargetValue[] => [
      [`${name}.position`, position.toArray().map(roundValue)],
      ...(turns ? [[`${name}.quaternion`, quaternion.toArray().map(roundValue)] as const] : []),
      ...(zooms ? [[`${name}.zoom`, roundValue(zoom)] as const] : []),
    ];
    const values = valuesOf(local, framing.zoom);
    const aligned = withNearKeysAt(state, at, values);
    const rest = valuesOf(object, present.zoom).flatMap((each) => planKeys(aligned, at, each));
    const planned = values
      .flatMap((each) => planKeys(aligned, at, each))
      .map((key, index) => ({ ...key, restValue: rest[index]!.value }));
    const change = setShotKeys(aligned, at, this.#rangeOf(state, camera), planned);
    checkKeysShow(state, state.with(change.document), at, values);
    return change;
  }

  /** The cuts that separate this shot from the camera's other shots, which the new keys must leave as they are. */
  #rangeOf(state: DocumentState, camera: Camera): ShotRange {
    const { cuts } = state.timeline;
    const own = this.stage.preview.value.camera;
    const showsIt = ({ camera: name }: Cut): boolean => {
      const object = name === null ? own : (state.targets.findObject(name) as Object3D | undefined);
      return object !== undefined && cameraIn(object) === camera;
    };
    const timeOf = (each: Cut): CutTime => ({ at: each.at, written: itemOf(state, each)?.value.at ?? each.at });
    const cut = cutAt(state, this.at)!;
    const isShownBefore =
      (camera === own && cuts[0]!.at > EPSILON) || cuts.some((each) => each.at < cut.at && showsIt(each));
    const next = cuts.find((each) => each.at > cut.at && each.camera !== null && showsIt(each));
    return { from: isShownBefore ? timeOf(cut) : undefined, to: next && timeOf(next) };
  }

  /** Whether a state of the document gives the wanted framing. */
  #shows({ timeline }: DocumentState, { object }: KeyedObject): boolean {
    this.session.poseNow(timeline, this.at);
    const { position, quaternion, zoom } = framingOf(this.stage.camera);
    const scale = object.parent?.matrixWorld.getMaxScaleOnAxis() ?? 1;
    return (
      position.distanceTo(this.framing.position) < TOLERANCE * Math.max(scale, position.length()) &&
      quaternion.angleTo(this.framing.quaternion) < 2 * TOLERANCE &&
      Math.abs(zoom / this.framing.zoom - 1) < 2 * TOLERANCE + 1e-5 / zoom
    );
  }
}

function itemOf({ lanes }: DocumentState, cut: Cut): Item | undefined {
  const lane = lanes.find(({ type, compiled }) => type === 'camera' && (compiled as Cut[] | undefined)?.includes(cut));
  return lane?.items.find(({ path }) => path.at(-1) === (lane.compiled as Cut[]).indexOf(cut));
}

function framingOf(camera: Camera): Framing {
  const position = camera.getWorldPosition(new Vector3());
  const quaternion = camera.getWorldQuaternion(new Quaternion()).normalize();
  return { position, quaternion, zoom: isOrthographic(camera) ? camera.zoom : 1 };
}

/** The position and the rotation that the keyed object needs in its parent, for its camera to have a framing. */
function localPose({ object, camera }: KeyedObject, wanted: Framing): Omit<Framing, 'zoom'> {
  const matrixOf = ({ position, quaternion }: Framing): Matrix4 =>
    new Matrix4().compose(position, quaternion, new Vector3(1, 1, 1));
  const move = matrixOf(wanted).multiply(matrixOf(framingOf(camera)).invert());
  const local = { position: new Vector3(), quaternion: new Quaternion() };
  new Matrix4()
    .copy(object.parent?.matrixWorld ?? new Matrix4())
    .invert()
    .multiply(move)
    .multiply(object.matrixWorld)
    .decompose(local.position, local.quaternion, new Vector3());
  return local;
}
