import { fieldOf, valueAt } from '../../compiler/index.js';
import { isRecord } from '../../core/index.js';
import { FormatError } from '../format-error.js';
import { quoteShort, quoteList } from '../quote-for-messages.js';
import type { Remarks } from '../remarks.js';

export interface Sheet {
  readonly name: string;
  readonly state: unknown;
  /** What Theatre.js's studio stores about the sheet beside the project. */
  readonly studioState: unknown;
}

/** The version of the saved state, which is the same from Theatre.js 0.4 to 0.7. */
const DEFINITION_VERSION = '0.4.0';
const HOW_TO_EXPORT =
  'Open the project in the studio of Theatre.js 0.4 or later, click its name in the outline, and choose "Export to JSON".';

export function entriesAt(value: unknown, ...path: string[]): [string, unknown][] {
  const found = valueAt(value, path);
  return isRecord(found) ? Object.entries(found) : [];
}

export function isProjectState(content: unknown): boolean {
  const has = (...path: string[]): boolean => valueAt(content, path) !== undefined;
  return (
    has('sheetsById') ||
    has('historic', 'innerState') ||
    (has('definitionVersion') && (has('revisionHistory') || has('projectState')))
  );
}

/** Finds the sheet that is `wanted`, or else the one with the most keyframes. */
export function chooseSheet(content: unknown, wanted: string | undefined, remarks: Remarks): Sheet {
  const sheets = sheetsOf(content, remarks);
  if (sheets.length === 0) {
    throw new FormatError(`This Theatre.js project has no sheets. Set or sequence a prop first. ${HOW_TO_EXPORT}`);
  }
  const filled = sheets
    .map((sheet) => ({ sheet, size: sizeOf(sheet) }))
    .filter(({ size }) => size > 0)
    .sort((a, b) => b.size - a.size)
    .map(({ sheet }) => sheet);
  const chosen = wanted === undefined ? (filled[0] ?? sheets[0]!) : findSheet(sheets, wanted, remarks);
  const others = filled.filter((sheet) => sheet !== chosen).map(({ name }) => name);
  if (others.length > 0) {
    const reason = wanted === undefined ? ', which has the most in it,' : '';
    remarks.add(
      `A document holds one sheet, so ${quoteShort(chosen.name)}${reason} is taken. Left out: ${quoteList(others)}. Import each with ${remarks.option('sheet')}.`,
    );
  }
  return chosen;
}

/** An exported file has one project, and the state in `localStorage` has all the projects of a site. */
function sheetsOf(content: unknown, remarks: Remarks): Sheet[] {
  const stored = entriesAt(content, 'historic', 'innerState', 'coreByProject');
  const projects = stored.length > 0 ? stored : [['', content] as const];
  const readable = projects.filter(([, state]) => isRecord(fieldOf(state, 'sheetsById')));
  if (readable.length === 0) throw new FormatError(`This Theatre.js state has no "sheetsById". ${HOW_TO_EXPORT}`);
  if (readable.some(([, state]) => fieldOf(state, 'definitionVersion') !== DEFINITION_VERSION))
    remarks.add(`The state's "definitionVersion" is not ${DEFINITION_VERSION}. It is read as if it were.`);

  const studio = valueAt(content, ['historic', 'innerState', 'projects', 'stateByProjectId']);
  return readable.flatMap(([project, state]) =>
    entriesAt(state, 'sheetsById').map(([name, sheet]) => ({
      name: readable.length > 1 ? `${project} / ${name}` : name,
      state: sheet,
      studioState: valueAt(studio, [project, 'stateBySheetId', name]),
    })),
  );
}

function findSheet(sheets: readonly Sheet[], wanted: string, remarks: Remarks): Sheet {
  const simplify = (name: string): string => name.normalize().toLowerCase().replace(/\s/g, '');
  const exact = sheets.filter(({ name }) => name === wanted);
  const found = exact.length > 0 ? exact : sheets.filter(({ name }) => simplify(name) === simplify(wanted));
  if (found.length === 1) return found[0]!;
  const names = quoteList(sheets.map(({ name }) => name));
  throw new FormatError(`There is no sheet ${quoteShort(wanted)}. Set ${remarks.option('sheet')} to one of ${names}.`);
}

/** Counts the keyframes of a sheet. Static values only break a tie. */
function sizeOf({ state }: Sheet): number {
  const keyframes = entriesAt(state, 'sequence', 'tracksByObject')
    .flatMap(([, object]) => entriesAt(object, 'trackData'))
    .reduce((sum, [, track]) => sum + keyframesOf(track).length, 0);
  const statics = entriesAt(state, 'staticOverrides', 'byObject').flatMap(([, props]) => entriesAt(props)).length;
  return keyframes + statics / (statics + 1);
}

/** Keyframes are a list up to Theatre.js 0.7. Later builds store them by id, in no order. */
export function keyframesOf(track: unknown): unknown[] {
  const list = fieldOf(track, 'keyframes');
  if (Array.isArray(list)) return list;
  const positionOf = (keyframe: unknown): number => {
    const position = fieldOf(keyframe, 'position');
    return typeof position === 'number' ? position : 0;
  };
  return entriesAt(list, 'byId')
    .map(([, keyframe]) => keyframe)
    .sort((a, b) => positionOf(a) - positionOf(b));
}
