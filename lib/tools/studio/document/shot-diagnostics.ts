/** Shows the diagnostics of shots at the clips of the edited document, because the studio has no place for a shot's own. */
import { type Fields, locateProblems, shotClipsOf, srcFrom } from '../../../compiler/index.js';
import { type Diagnostic, type DocumentPath, groupBy } from '../../../core/index.js';
import { STILL_LOADING } from './shot-documents.js';

/** The code of an error at a clip whose shot is missing or has an error. */
export const BAD_SHOT = 'bad-shot';

/**
 * Moves each diagnostic that is inside a shot to the `src` of the first clip that plays that shot, at any depth. Its
 * message then starts with the file, the line and the column.
 */
export function atShotClips(
  diagnostics: readonly Diagnostic[],
  main: Fields,
  documents: Fields,
  textOf: (src: string) => string | undefined,
): Diagnostic[] {
  if (diagnostics.length === 0) return [];
  const clips = shotClipsOf(main).map(({ src, path }) => [src, [...path, 'src']] as const);
  const places = new Map<string, DocumentPath>([...clips].reverse());
  for (const [parent, path] of places)
    for (const { src } of shotClipsOf(documents[parent]))
      if (!places.has(srcFrom(parent, src))) places.set(srcFrom(parent, src), path);

  const shown = diagnostics.filter(({ fix }) => fix !== STILL_LOADING.message);
  const inShots = [...groupBy(shown, ({ file }) => file)].flatMap(([file, own]) => {
    const text = textOf(file!);
    const located = text === undefined || own[0]!.line !== undefined ? own : locateProblems(own, text);
    return located.map(({ severity, code, message, line, column }): Diagnostic => {
      const place = [file, line, column].filter((part) => part !== undefined).join(':');
      const path = places.get(file!) ?? [];
      // The compiler has started a warning with the file already.
      const rest = message.slice(message.startsWith(`${file!}: `) ? `${file!}: `.length : 0);
      return { severity, code: severity === 'error' ? BAD_SHOT : code, path, message: `${place}: ${rest}` };
    });
  });
  const sources = new Set(clips.map(([, path]) => String(path)));
  const inMain = shown
    .filter(({ file }) => file === undefined)
    .map((each) => (each.severity === 'error' && sources.has(String(each.path)) ? { ...each, code: BAD_SHOT } : each));
  return [...inMain, ...inShots];
}
