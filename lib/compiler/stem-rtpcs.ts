/** Ducking and occlusion are RTPCs that every stem which needs them has, so they keep time as all RTPCs do. */
import * as v from 'valibot';
import { type Control, type CurvePoint, type DocumentPath, type RtpcPlan, suggest } from '../core/index.js';
import type { AudioTrack } from './tracks/audio.js';
import type { Compilation } from './compilation.js';
import type { Dialogue, Speech } from './tracks/dialogue.js';
import { either, fields, isRecord, list, text, time, within } from './fields.js';

export const duckSchema = either(
  isRecord,
  fields({
    depthDb: v.optional(within(-200, 0, 'Write how far it goes down, from -200 to 0 dB, such as -9.')),
    attack: v.optional(time),
    release: v.optional(time),
    under: v.optional(list(text('Write the name of a dialogue track, in quotes.'))),
  }),
  v.boolean('Write true, false, or settings such as { "depthDb": -9 }.'),
);

/** How a stem makes room for dialogue. Its lengths are running time. */
export interface Duck {
  readonly depthDb: number;
  readonly attack: number;
  readonly release: number;
  readonly under: readonly string[] | undefined;
  /** False where it is only the default for music, which lines with no sound do not set off. */
  readonly isAsked: boolean;
  readonly path: DocumentPath;
}

/** Coming up for less than this many seconds between two lines would be heard as pumping. */
const SHORTEST_RISE = 0.3;

/** A closed door or a thin wall. */
const OCCLUDED_DB = -12;
const OCCLUDED_HZ = 500;
/** Above any Nyquist frequency that matters, where the filter does nothing. */
const OPEN_HZ = 24000;

export function compileDuck(
  duck: v.InferOutput<typeof duckSchema> | undefined,
  isMusic: boolean,
  compilation: Compilation,
): Duck | undefined {
  if (!(duck ?? isMusic)) return undefined;
  const { depthDb = -8, attack = 0.15, release = 0.5, under } = typeof duck === 'object' ? duck : {};
  return {
    depthDb,
    attack: compilation.length(attack, ['duck', 'attack']),
    release: compilation.length(release, ['duck', 'release']),
    under,
    isAsked: duck !== undefined,
    path: [...compilation.place, 'duck'],
  };
}

/** `music.duck` and `Pip.occlusion`, say. Tracks that share a name share these too. */
export function stemRtpcs(
  audio: readonly AudioTrack[],
  dialogue: readonly Dialogue[],
  compilation: Compilation,
): RtpcPlan[] {
  const plans = new Map<string, RtpcPlan>();
  const add = (name: string, controls: Control[], more?: Partial<RtpcPlan>): void => {
    const known = plans.get(name) ?? { name, min: 0, max: 1, default: 0, keys: [], controls: [], ...more };
    plans.set(name, { ...known, controls: [...known.controls, ...controls] });
  };
  audio.forEach((track, index) => {
    const { name, duck, space } = track;
    const control = (property: 'gainDb' | 'lowpassHz', from: number, to: number): Control => ({
      property,
      stems: [index],
      curve: [point(0, from), point(1, to)],
    });
    if (space)
      add(`${name}.occlusion`, [control('gainDb', 0, OCCLUDED_DB), control('lowpassHz', OPEN_HZ, OCCLUDED_HZ)]);
    if (!duck) return;
    const keys = duckKeys(
      duck,
      linesOver(
        duck,
        dialogue.filter(({ stem }) => stem !== track),
        compilation,
      ),
      compilation,
    );
    if (duck.isAsked || keys.length > 0)
      add(`${name}.duck`, [control('gainDb', 0, duck.depthDb)], { keys, restsInWaits: true });
  });
  return [...plans.values()];
}

function linesOver({ under, isAsked, path }: Duck, dialogue: readonly Dialogue[], compilation: Compilation): Speech[] {
  const names = dialogue.map(({ name }) => name);
  under?.forEach((name, index) => {
    if (!names.includes(name))
      compilation.refuse(
        [...path, 'under', index],
        name,
        `No other dialogue track has this name.${suggest(name, names)}`,
      );
  });
  return dialogue
    .filter(({ name, stem }) => (under?.includes(name) ?? true) && !stem?.mute)
    .flatMap(({ speeches }) => speeches.filter(({ clips }) => isAsked || clips.length > 0))
    .sort((a, b) => a.line.at - b.line.at);
}

/** The lines are known ahead, so the stem is down by the first word, as no compressor could have it. */
function duckKeys({ attack, release }: Duck, speeches: readonly Speech[], { map }: Compilation): CurvePoint[] {
  const spans: { from: number; to: number }[] = [];
  for (const { line, heardUntil } of speeches) {
    const [from, to] = [map.runningTime(line.at), map.runningTime(Math.max(line.end, heardUntil))];
    const last = spans.at(-1);
    if (last && from - attack < last.to + release + SHORTEST_RISE) last.to = Math.max(last.to, to);
    else spans.push({ from, to });
  }
  const key = (runningTime: number, value: number): CurvePoint => ({
    x: map.storyTime(runningTime),
    y: value,
    shape: 's',
  });
  return spans.flatMap(({ from, to }) => [key(from - attack, 0), key(from, 1), key(to, 1), key(to + release, 0)]);
}

function point(x: number, y: number): CurvePoint {
  return { x, y, shape: 'linear' };
}
