/** The edits of tracks, and those by the inspector, the Scene panel, Key camera and drops. They work as those in item-edits.js do. */
import { Vector3 } from 'three';
import { expect } from 'vitest';
import { importFiles } from '../../../../lib/tools/studio/import/import-files.ts';
import { renameLanguage } from '../../../../lib/tools/studio/edits/languages.ts';
import { renameSpeaker } from '../../../../lib/tools/studio/edits/rename-references.ts';
import { keyProperty } from '../../../../lib/tools/studio/scene/set-property-key.ts';
import { keyCamera } from '../../../../lib/tools/studio/standalone/key-camera-from-view.ts';
import { addTrackOfType } from '../../../../lib/tools/studio/commands/handlers.ts';
import { trackTypesOf } from '../../../../lib/tools/studio/edits/add-track-or-item.ts';
import { inspectorSubject } from '../../../../lib/tools/studio/ui/forms/inspector-subject.ts';
import { setFormField } from '../../../../lib/tools/studio/ui/forms/set-form-field.ts';
import { copyLens } from '../../../../lib/adapters/three/lens.ts';
import { chooseSpan, expectMove, isNamed } from './item-edits.js';
import { recordingOf } from '../open-session.js';
import { expectEvents, listOf, near } from './played.js';

/** Enters a value in the inspector's form for what is selected. */
function enter(turn, path, value) {
  const page = inspectorSubject(turn.session);
  const [object] = page.objectsIn(turn.session.editor.state.value);
  const shown = path.reduce((holder, key) => holder?.[key], object);
  turn.refusal = setFormField(turn.session, page, path, value, shown);
}

/** One field of one item. `played` gives the fields of its event that change. */
function itemField(filter, name, values, played = (value) => ({ [name]: value })) {
  return (turn) => {
    const [event, value] = [turn.select(filter), turn.pick(values)];
    enter(turn, [name], value);
    const added = [{ ...event, ...played(value, event) }];
    return (after) =>
      expectEvents(turn.before, after, {
        removed: [event],
        added,
        movesFollowers: name === 'duration' && isNamed(event),
      });
  };
}

function expectEach({ before }, filter, change) {
  const removed = before.events.filter(filter);
  return (after) =>
    expectEvents(before, after, { removed, added: removed.map((event) => ({ ...event, ...change(event) })) });
}

function showDocument({ session }) {
  session.editor.select([], null);
}

function shiftTrack(command, step) {
  return (turn) => {
    const [, from] = turn.chooseLane().path;
    turn.run(command);
    const swapped = ({ track }) => ({ track: track === from ? from + step : from });
    return expectEach(turn, ({ track }) => track === from || track === from + step, swapped);
  };
}

const ofType =
  (...types) =>
  ({ type }) =>
    types.includes(type);

/** By the name of their command. */
export const TRACK_COMMANDS = {
  trackUp: shiftTrack('trackUp', -1),
  trackDown: shiftTrack('trackDown', 1),
  removeTrack(turn) {
    const [, index] = turn.chooseLane().path;
    turn.run('removeTrack');
    const kept = turn.before.events.filter(({ track }) => track !== index);
    const renumbered = kept.map((event) => ({ ...event, track: event.track - Number(event.track > index) }));
    return (after) =>
      expect([listOf(after.events), after.timeline.tracks.length]).toEqual([
        listOf(renumbered),
        turn.before.timeline.tracks.length - 1,
      ]);
  },
  track(turn) {
    turn.run('track');
    expect(turn.session.dialog.value).toBe('tracks');
    const chosen = turn.pick(trackTypesOf(turn.session.editor.state.value));
    addTrackOfType(turn.session, chosen);
    return (after) => {
      expectEvents(turn.before, after, {});
      expect(after.timeline.tracks.slice(turn.before.timeline.tracks.length).map(({ type }) => type)).toEqual([chosen]);
    };
  },
  async import(turn) {
    const [first, name] = [1 + turn.roll(8), `lines ${turn.roll(100)}.srt`];
    const srt = `1\n00:00:0${first},000 --> 00:00:0${first},500\nMind the glass!\n`;
    await importFiles(turn.session, [new File([srt], name)], { at: 0, laneId: undefined });
    const added = [{ type: 'dialogue', at: first, end: first + 0.5, text: 'Mind the glass!' }];
    return (after) => expectEvents(turn.before, after, { added });
  },
};

export const FIELD_EDITS = {
  'a typed time'(turn) {
    const event = turn.select(({ type, at, end }) => type !== 'marker' && (type !== 'audio' || end - at !== 1));
    if (turn.session.editor.selected.value[0].value.to !== undefined) turn.skip();
    const at = turn.time();
    enter(turn, ['at'], `${Math.round(at / turn.frame)}f`);
    return expectMove(turn, event, at);
  },
  'a typed duration': itemField(
    ofType('audio', 'dialogue', 'marker', 'note', 'animation'),
    'duration',
    [0.4, 0.8, -1],
    (value, { at }) => ({ end: at + value }),
  ),
  "a clip's gain": itemField(ofType('audio'), 'gainDb', [-6, 3, 'loud']),
  "a cut's camera": itemField(ofType('camera'), 'camera', ['Crane', 'Plan', null], (camera, { lookAt }) => ({
    camera,
    lookAt: camera === null ? undefined : lookAt,
  })),
  "a cue's kind": itemField(ofType('cue'), 'kind', ['state', 'moment', 'other']),
  "a key's value": itemField(
    ({ type, value }) => type === 'property' && value.length === 1,
    'value',
    [0.5, -2, 'wide'],
    (value) => ({ value: [value] }),
  ),
  "a key's ease": itemField(ofType('property'), 'ease', ['quad-in', 'sine-out'], () => ({ isEased: true })),
  "an RTPC key's value": itemField(ofType('rtpc'), 'value', [0.5, 1, 7]),
  "a field of the game's own track": itemField(ofType('sparks'), 'count', [3, 4]),
  "a line's id": itemField(ofType('dialogue'), 'id', ['greet', 'take-2', 'beat']),
  "a marker's name": itemField(ofType('marker'), 'name', ['boom', 'hi']),
  "a span's speed"(turn) {
    const [span, speed] = [chooseSpan(turn), turn.pick([0.125, 2, 9])];
    enter(turn, ['speed'], speed);
    return span.expectSpeed(speed);
  },
  "a track's mute"(turn) {
    const { track, path } = turn.chooseLane(ofType('audio'));
    enter(turn, ['mute'], track.mute ? undefined : true);
    return expectEach(
      turn,
      (event) => event.track === path[1],
      () => ({ mute: !track.mute }),
    );
  },
  "a track's name"(turn) {
    turn.chooseLane(ofType('audio'));
    enter(turn, ['name'], `stem ${turn.roll(99)}`);
    const stemsOf = ({ timeline }) => timeline.rtpcs.flatMap(({ controls }) => controls.map(({ stems }) => stems));
    return (after) => (expectEvents(turn.before, after, {}), expect(stemsOf(after)).toEqual(stemsOf(turn.before)));
  },
  "a track's target"(turn) {
    const { path, items } = turn.chooseLane(
      ({ type, track, items: keys }) => type === 'property' && keys.length > 0 && track.target.endsWith('.y'),
    );
    const target = turn.pick(['Lamp.intensity', 'Rig.position.x', 'Door.position.y', 'Body.position.x', 'Door.scale']);
    enter(turn, ['target'], target);
    return (after) => {
      expectEach(
        turn,
        ({ track }) => track === path[1],
        () => ({ target }),
      )(after);
      expect(after.read(target, items[0].at)).toEqual(near(items[0].value.value));
    };
  },
  "an RTPC's name"(turn) {
    const [{ name: old }, name] = [turn.before.document.rtpcs[0], turn.pick(['dread', 'calm', 'dilation'])];
    showDocument(turn);
    enter(turn, ['rtpcs', 0, 'name'], name);
    return expectEach(
      turn,
      ({ rtpc }) => rtpc === old,
      () => ({ rtpc: name }),
    );
  },
  "the document's frame rate"(turn) {
    const fps = turn.pick([24, 25, 60, 0]);
    showDocument(turn);
    enter(turn, ['fps'], fps);
    return (after) => {
      const [old, now] = [turn.before, after].map(({ events }) => events.map(({ at }) => at));
      expect([after.timeline.fps, now.filter((at, index) => Math.abs(at - old[index]) > 1e-4)]).toEqual([fps, []]);
    };
  },
  "the document's duration"(turn) {
    const duration = turn.pick([14, 20, 'soon']);
    showDocument(turn);
    enter(turn, ['duration'], duration);
    return (after) => (expectEvents(turn.before, after, {}), expect(after.timeline.duration).toBe(duration));
  },
  "a speaker's name"(turn) {
    const [old, name] = [
      turn.pick(turn.before.events.flatMap(({ speaker }) => speaker ?? [])),
      turn.pick(['Bo', 'Cy']),
    ];
    turn.session.do('Rename', ({ document }) => renameSpeaker(document, old, name));
    return expectEach(
      turn,
      ({ speaker }) => speaker === old,
      () => ({ speaker: name }),
    );
  },
  "a language's tag"(turn) {
    turn.session.do('Rename', ({ document }) => renameLanguage(document, 'de', turn.pick(['de-AT', 'en'])));
    return (after) => {
      expectEvents(turn.before, after, {});
      expectEvents(turn.before.inLanguage('de'), after.inLanguage('de-AT'), {});
      expect(JSON.stringify(after.document)).not.toContain('"de"');
    };
  },
};

const KEYED = {
  'Door.position': [4, 5, 6],
  'Door.position.y': -3,
  'Door.rotation': [0.1, 0.2, 0.3],
  'Door.quaternion': [0, 0.6, 0, 0.8],
  'Door.scale.x': 2,
  'Door.scale': [1, 2, 3],
  'Door.material.opacity': 0.5,
  'Lamp.color.g': 1,
  'Wide.fov': 20,
  'Runner.position': [1, 0, 0],
  'Body.position': [1, 0, 0],
  'Cart.position': [1, 1, 1],
  'Yard.scale': [2, 2, 2],
};

function dropTake(filter, placeOf) {
  return async (turn) => {
    const event = turn.select(filter);
    const src = `take ${turn.roll(99)}-3.wav`;
    const [item] = turn.session.editor.selected.value;
    await importFiles(turn.session, [new File([recordingOf(src)], src)], placeOf(item));
    return { event, src, item };
  };
}

export const SCENE_AND_FILE_EDITS = {
  'a key in the Scene panel'(turn) {
    const { before, session } = turn;
    const [target, at] = [turn.pick(Object.keys(KEYED)), turn.seek(turn.time())];
    keyProperty(session, target, KEYED[target]);
    return (after) => {
      expect(after.read(target, at)).toEqual(near(KEYED[target]));
      const others = before.events.filter(
        (event) => event.type === 'property' && Math.abs(event.at - at) > 1e-4 && event.at <= before.timeline.duration,
      );
      for (const key of others) expect(after.read(key.target, key.at)).toEqual(near(before.read(key.target, key.at)));
      for (const clip of before.events.filter(
        ({ clip: name, at: start }) => name === 'Roll' && start + 0.2 < before.timeline.duration,
      ))
        expect(after.read('Cart.position', clip.at + 0.2)).toEqual(near(before.read('Cart.position', clip.at + 0.2)));
      // The vertices of a skinned mesh would not follow.
      expect(target).not.toMatch(/^Body/);
    };
  },
  'Key camera'(turn) {
    const { before, session, stage } = turn;
    const at = turn.seek(turn.time());
    session.player.director.update(0);
    const view = copyLens(stage.camera);
    view.position.set(turn.roll(9) - 4, 3, 5 + turn.roll(5));
    view.lookAt(new Vector3(turn.roll(3), 1, 0));
    view.updateMatrixWorld();
    keyCamera(session, stage, view);
    return (after) => {
      expect(after.view(at)).toEqual(near([...view.matrixWorld.elements]));
      const start = Math.min(before.timeline.duration, after.timeline.cuts.findLast((cut) => cut.at < at + 1e-6).at);
      for (let frame = Math.ceil(start / turn.frame - 1e-6) - 1; frame >= 0; frame -= 11)
        expect(after.view(frame * turn.frame)).toEqual(near(before.view(frame * turn.frame)));
    };
  },
  async 'audio dropped on a track'(turn) {
    const [lane, at, src] = [turn.chooseLane(ofType('audio')), turn.time(), `hit ${turn.roll(99)}-1.wav`];
    await importFiles(turn.session, [new File([recordingOf(src)], src)], { at, laneId: lane.id });
    return (after) => expectEvents(turn.before, after, { added: [{ track: lane.path[1], at, end: at + 1, src }] });
  },
  async 'audio dropped on a clip'(turn) {
    const { event, src } = await dropTake(ofType('audio'), ({ id, lane }) => ({ at: 0, laneId: lane.id, itemId: id }))(
      turn,
    );
    const { at, track, gainDb, offset } = event;
    return (after) =>
      expectEvents(turn.before, after, { removed: [event], added: [{ at, track, gainDb, offset, src }] });
  },
  async 'audio dropped on a line'(turn) {
    const { event, src } = await dropTake(ofType('dialogue'), ({ id }) => ({ at: 0, itemId: id }))(turn);
    const added = [{ ...event, src, offset: event.offset ?? 0, end: event.at + 3 - (event.offset ?? 0) }];
    return (after) => expectEvents(turn.before, after, { removed: [event], added, movesFollowers: true });
  },
  async 'audio dropped on a line with "de" chosen'(turn) {
    const { editor, language } = turn.session;
    const choose = (tag) => ((language.value = tag), editor.refresh());
    const { id } = turn.select(({ type, src }) => type === 'dialogue' && src !== undefined);
    const src = `Aufnahme ${turn.roll(99)}-3.wav`;
    choose('de');
    await importFiles(turn.session, [new File([recordingOf(src)], src)], {
      at: 0,
      itemId: editor.selected.value[0].id,
    });
    choose(undefined);
    return (after) => {
      expect(after.events.map((event) => event.src)).toEqual(turn.before.events.map((event) => event.src));
      expect(after.inLanguage('de').events.find((event) => event.id === id).src).toBe(src);
    };
  },
};
