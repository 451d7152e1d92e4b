import * as v from 'valibot';
import { type Choice, type DocumentPath, suggest, type Wait } from '../../core/index.js';
import { extent, fields, list, localized, name, text, time, within } from '../fields.js';
import { lengthReader } from '../times.js';
import { defineTrack, type DocumentTime, type TrackContext } from '../track-type.js';

/** A wait whose choices' `goTo` are not resolved yet, because they may name a wait of any track. */
export interface WrittenWait extends Omit<Wait, 'choices'> {
  readonly choices?: readonly (Omit<Choice, 'goTo'> & { readonly goTo: DocumentTime | undefined })[];
  readonly path: DocumentPath;
  /** The wait's `at` and `to`, as the document writes them. */
  readonly times: readonly unknown[];
}

const choiceSchema = fields({
  name: text('Write a name for the choice.'),
  text: v.optional(localized(v.string('Write what the player is shown, or that for each language: { "en": "Yes" }.'))),
  goTo: v.optional(time),
});

const waitSchema = fields({
  name: text('Write a name for the wait.'),
  ...extent,
  choices: v.optional(v.pipe(list(choiceSchema), v.nonEmpty('Write at least one choice, or remove "choices".'))),
  default: v.optional(text('Write the name of one of the choices.')),
  timeout: v.optional(time),
  crossfade: v.optional(within(0, 2, 'Write the length of the crossfade, from 0 to 2 seconds.')),
});

export const waitTrack = defineTrack({
  type: 'wait',
  schema: fields({ type: v.literal('wait'), name, waits: list(waitSchema) }),
  compile: ({ waits }, context) =>
    waits.map((wait, index): WrittenWait => {
      const path = ['waits', index];
      const at = context.time(wait.at, [...path, 'at']);
      const end = at + (context.extent(wait, path, at) ?? 0);
      context.reach(end);
      checkChoices(wait, path, context);
      if (wait.crossfade !== undefined && (wait.duration ?? wait.to) === undefined) {
        const fix = 'Only a wait that repeats a range is left with a crossfade. Give it a "duration", or remove this.';
        context.refuse([...path, 'crossfade'], wait.crossfade, fix);
      }
      const choices = wait.choices?.map(({ name, text: texts, goTo }) => {
        const { value: text = name, language } = context.written<string>(texts, name);
        return { name, text, language, goTo };
      });
      const timeout = lengthReader(wait, path, context)('timeout');
      const optional = Object.entries({ choices, default: wait.default, timeout, crossfade: wait.crossfade });
      return {
        name: wait.name,
        at,
        end,
        ...Object.fromEntries(optional.filter(([, value]) => value !== undefined)),
        path: [...context.trackPath, ...path],
        times: [wait.at, wait.to],
      };
    }),
});

function checkChoices(wait: v.InferOutput<typeof waitSchema>, path: DocumentPath, context: TrackContext): void {
  const names = new Set<string>();
  wait.choices?.forEach(({ name }, index) => {
    if (names.has(name))
      context.refuse([...path, 'choices', index, 'name'], name, 'Another choice of this wait has this name.');
    names.add(name);
  });
  if (wait.default !== undefined && !names.has(wait.default))
    context.refuse(
      [...path, 'default'],
      wait.default,
      `Name one of the wait's "choices".${suggest(wait.default, names)}`,
    );
  if (wait.default === undefined && wait.choices && wait.timeout !== undefined)
    context.refuse([...path, 'default'], undefined, 'Name the choice to take when the "timeout" is up.');
}
