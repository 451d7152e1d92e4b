/** The "Key camera" button: it makes the shot at the playhead show what the designer has framed. */
import { type Camera, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { cameraIn, isOrthographic } from '../../../adapters/three/lens.js';
import { type Cut, EPSILON, type Timeline, timelineWith } from '../../../core/index.js';
import { shotWeight } from '../../../runtime/index.js';
import type { DocumentState } from '../document/document-state.js';
import type { Item } from '../document/lane.js';
import { addItems, addTracks, type Change, Refusal, reviseItems } from '../edits/items.js';
import { checkKeysShow, cutAt, withNearKeysAt } from '../edits/keys.js';
import { planKeys, type TargetValue, writersOfTarget } from '../edits/plan-keys.js';
import { type CutTime, setShotKeys, type ShotRange } from '../edits/shot-keys.js';
import { editTime } from '../edit-time.js';
import { poseNow } from '../scene/pose-now.js';
import { roundValue } from '../scene/properties.js';
import type { Session } from '../session.js';
import { timeText } from '../timeline/labels.js';
import { revise } from '../text/fields.js';
import type { SceneHolder } from './preview-stage.js';

/** Where a camera is in the world, which way it faces, and its zoom. */
interface Framing {
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly zoom: number;
}

/** The object that gets the keys: the camera, or an object that holds it. */
interface Mover {
  readonly name: string;
  readonly object: Object3D;
  readonly camera: Camera;
}

/** In radians, or as a share of a distance: a sixth of a pixel in a full HD picture. */
const TOLERANCE = 1e-4;

/** `view` is the designer's own camera, if the picture is that one's. Gives whether the shot now shows the framing. */
export function keyCamera(session: Session, holder: SceneHolder, view: Camera | undefined): boolean {
  const { editor, player } = session;
  if (player.rate.value !== 0) player.stop();
  const shown = cutAt(editor.edition.value, player.time.value);
  // A cut between two frames must not send the key into the shot before.
  const at = Math.max(editTime(session), shown?.at ?? 0);
  const pose = (timeline: Timeline, time: number): void => poseNow(session, timeline, time);
  pose(editor.edition.value.timeline, at);
  const keyer = new CameraKeyer(holder, at, framingOf(view ?? holder.camera), pose);
  const { refusal } = session.attempt('Key the camera', (edition) => {
    try {
      return keyer.key(edition);
    } finally {
      pose(edition.timeline, at);
    }
  });
  if (refusal !== undefined) session.refuse(refusal);
  else if (keyer.hasClearedAim) {
    const message = 'The cut\'s "lookAt" is cleared, because this view does not face it.';
    session.notices.add(message, { holds: session.untilNextChange() });
  }
  return refusal === undefined;
}

/** The point that the cut at a time has its camera face, with the scene posed for that time. */
export function aimAt(edition: DocumentState, storyTime: number): Vector3 | undefined {
  const lookAt = cutAt(edition, storyTime)?.lookAt;
  if (typeof lookAt !== 'string') return lookAt && new Vector3(...lookAt);
  return (edition.targets.findObject(lookAt) as Object3D | undefined)?.getWorldPosition(new Vector3());
}

/** It poses the real scene to learn where things are, and to check its result. */
class CameraKeyer {
  hasClearedAim = false;

  constructor(
    private readonly holder: SceneHolder,
    private readonly at: number,
    private readonly framing: Framing,
    private readonly pose: (timeline: Timeline, time: number) => void,
  ) {}

  key(original: DocumentState): Change {
    const edition = this.#withCut(original);
    const cut = cutAt(edition, this.at)!;
    if (shotWeight(cut)(this.at) !== 1) {
      const end = timeText(cut.at + cut.blend, 'seconds', edition.times);
      throw new Refusal(
        `The picture here is a blend of two shots. Key the camera where the blend is over, from ${end} on.`,
      );
    }
    const mover = this.#moverOf(edition, cut.camera!);
    // A "lookAt" is kept if moving the camera is enough to give the framing.
    let change = this.#write(edition, mover, this.at, this.framing, cut.lookAt === undefined);
    if (cut.lookAt !== undefined && !this.#shows(edition.with(change.document), mover)) {
      change = this.#write(this.#withoutAim(edition, mover, cut), mover, this.at, this.framing, true);
      this.hasClearedAim = true;
    }
    if (this.#shows(edition.with(change.document), mover)) return change;
    throw new Refusal(
      `Keys on "${mover.name}" cannot give this framing. Check that its tracks have no errors, and that the objects which hold it are scaled alike on all axes.`,
    );
  }

  /** Outside the document's shots the picture is the set's own camera, which a game shows only after a cut to it. */
  #withCut(edition: DocumentState): DocumentState {
    const cut = cutAt(edition, this.at);
    if (cut?.camera) return edition;
    const own = this.holder.set.value.camera;
    let named: Object3D | null = own;
    while (named?.name === '') named = named.parent;
    if (!named || cameraIn(named) !== own || named.getObjectByProperty('isMesh', true))
      throw new Refusal(
        'The camera has no name, so no track can move it. Name it in the model, and export that again.',
      );
    const camera = named.name;
    const at = cut || writersOfTarget(edition, `${camera}.position`).length > 0 ? this.at : 0;
    const fresh = { at: edition.times.fresh(at), camera };
    const item = cut && itemOf(edition, cut);
    const lane = item?.lane ?? edition.lanes.find(({ type }) => type === 'camera');
    if (item && Math.abs(item.at - at) < EPSILON)
      return edition.with(reviseItems(edition.document, [{ item, value: revise(item.value, { camera }) }]));
    const { document } = edition;
    return edition.with(
      lane ? addItems(document, lane, [[fresh, at]]) : addTracks(document, [{ type: 'camera', cuts: [fresh] }]),
    );
  }

  #moverOf(edition: DocumentState, name: string): Mover {
    const object = edition.targets.findObject(name) as Object3D | undefined;
    const camera = object && cameraIn(object);
    if (!camera)
      throw new Refusal(
        `The camera of this shot, "${name}", is not in the scene, or not the only object of that name. Use the game's own scene, or cut to another.`,
      );
    const isKeyed = writersOfTarget(edition, `${name}.position`).length > 0;
    const isNamed = camera.name !== '' && edition.targets.findObject(camera.name) === camera;
    return camera !== object && isNamed && !isKeyed
      ? { name: camera.name, object: camera, camera }
      : { name, object, camera };
  }

  /** Clears a cut's "lookAt". Where the shot has position keys, rotation keys keep the camera facing as it did. */
  #withoutAim(edition: DocumentState, mover: Mover, cut: Cut): DocumentState {
    const end = edition.timeline.cuts.find(({ at }) => at > cut.at)?.at ?? Infinity;
    const keyTimes = writersOfTarget(edition, `${mover.name}.position`).flatMap(({ keys }) => [...(keys?.times ?? [])]);
    const framings = [...new Set(keyTimes)]
      .filter((time) => time > cut.at - EPSILON && time < end - EPSILON)
      .map((time) => {
        this.pose(timelineWith(edition.timeline, { cuts: [{ ...cut, at: 0, blend: 0 }] }), time);
        return [time, framingOf(mover.camera)] as const;
      });
    const item = itemOf(edition, cut)!;
    const cleared = reviseItems(edition.document, [{ item, value: revise(item.value, { lookAt: undefined }) }]);
    return framings.reduce(
      (next, [time, framing]) => next.with(this.#write(next, mover, time, framing, true).document),
      edition.with(cleared),
    );
  }

  #write(edition: DocumentState, mover: Mover, at: number, framing: Framing, turns: boolean): Change {
    const { name, object, camera } = mover;
    // With no cuts, nothing aims the camera, and it has the rotation that its tracks or the model give it.
    this.pose(timelineWith(edition.timeline, { cuts: [], duration: Math.max(at, edition.timeline.duration) }), at);
    const present = framingOf(camera);
    const local = localPose(mover, { ...framing, quaternion: turns ? framing.quaternion : present.quaternion });
    const zooms = isOrthographic(camera) && Math.abs(framing.zoom / present.zoom - 1) > TOLERANCE;
    const valuesOf = ({ position, quaternion }: Omit<Framing, 'zoom'>, zoom: number): TargetValue[] => [
      [`${name}.position`, position.toArray().map(roundValue)],
      ...(turns ? [[`${name}.quaternion`, quaternion.toArray().map(roundValue)] as const] : []),
      ...(zooms ? [[`${name}.zoom`, roundValue(zoom)] as const] : []),
    ];
    const values = valuesOf(local, framing.zoom);
    const aligned = withNearKeysAt(edition, at, values);
    const rest = valuesOf(object, present.zoom).flatMap((each) => planKeys(aligned, at, each));
    const planned = values
      .flatMap((each) => planKeys(aligned, at, each))
      .map((key, index) => ({ ...key, restValue: rest[index]!.value }));
    const change = setShotKeys(aligned, at, this.#rangeOf(edition, camera), planned);
    checkKeysShow(edition, edition.with(change.document), at, values);
    return change;
  }

  #rangeOf(edition: DocumentState, camera: Camera): ShotRange {
    const { cuts } = edition.timeline;
    const own = this.holder.set.value.camera;
    const showsIt = ({ camera: name }: Cut): boolean => {
      const object = name === null ? own : (edition.targets.findObject(name) as Object3D | undefined);
      return object !== undefined && cameraIn(object) === camera;
    };
    const timeOf = (each: Cut): CutTime => ({ at: each.at, written: itemOf(edition, each)?.value.at ?? each.at });
    const cut = cutAt(edition, this.at)!;
    const isShownBefore =
      (camera === own && cuts[0]!.at > EPSILON) || cuts.some((each) => each.at < cut.at && showsIt(each));
    const next = cuts.find((each) => each.at > cut.at && each.camera !== null && showsIt(each));
    return { from: isShownBefore ? timeOf(cut) : undefined, to: next && timeOf(next) };
  }

  #shows({ timeline }: DocumentState, { object }: Mover): boolean {
    this.pose(timeline, this.at);
    const { position, quaternion, zoom } = framingOf(this.holder.camera);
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

/** The position and the rotation that the mover needs in its parent, for its camera to have a framing. */
function localPose({ object, camera }: Mover, wanted: Framing): Omit<Framing, 'zoom'> {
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
