/** Describes a difference between two versions of a document to the user. */
import type { Fields } from '../../../compiler/index.js';
import type { Difference } from './three-way-merge.js';

const LONGEST_VALUE = 160;
const NAMING_FIELDS = ['id', 'name', 'target', 'speaker', 'rtpc', 'src', 'clip', 'camera', 'type'];

/** Names the place of a difference, such as `dialogue › warn at 2.5 › text › de`. */
export function describePlace({ path, holders }: Difference): string {
  const fields = path.slice(path.map((step) => typeof step).lastIndexOf('number') + 1);
  const list = path[0] === 'tracks' || holders.length === 0 ? [] : [path[0]];
  return [...list, ...holders.map(nameOf), ...fields].join(' › ');
}

export function describeValue(value: unknown): string {
  const text = value === undefined ? 'nothing' : JSON.stringify(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function nameOf(item: Fields): string {
  const name = NAMING_FIELDS.map((field) => item[field]).find((value) => typeof value === 'string');
  const time = item.at ?? item.from;
  const when = typeof time === 'string' ? `at ${time}` : typeof time === 'number' ? `at ${time} s` : undefined;
  return [name, when].filter(Boolean).join(' ') || 'an item';
}
