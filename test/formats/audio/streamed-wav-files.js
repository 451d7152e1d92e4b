// WAV files as speech services and pipes write them: with placeholders for sizes, and joined end to end.
import { chunk, fmt, ints, join, riff } from './wav-parts.js';

/** 16-bit values that differ from part to part, and stay under -14 dBFS. */
export const valuesOf = (part, length = 4000) =>
  Array.from({ length }, (_, i) => Math.round(6500 * Math.sin(i / (3 + part))) + 0);

/** With no `size`, the sizes are true. */
export function answer(part, { size, riffSize = size, before = [], after = [], extra = [], pad, format, length } = {}) {
  const data = chunk('data', [...ints(valuesOf(part, length), 2), ...extra], { size, pad });
  return riff([fmt(format), ...before, data, ...after], { size: riffSize });
}

const three = (options) => join(...[0, 1, 2].map((part) => answer(part, options)));
const info = chunk('LIST', join('INFO', chunk('ISFT', 'speech\0')));

/** Each is a size of the data, and of the whole. */
export const PLACEHOLDERS = [
  [0, 0],
  [0, 36],
  [0, 0xffffffff],
  [0x7fffffff, 0x7fffffff],
  [0x7fffffff - 36, 0x7fffffff],
  [0x7fffffff - 44, 0x7fffffff - 8],
  [0x7fffffff, 0x7fffffff + 36],
  [0x7fffff9b, 0x7fffffbf],
  [0x7ffff000, 0x7ffff024],
  [0x7fff0000, 0x7fff0024],
  [0x80000000, 0x80000024],
  [0xffffffff, 0xffffffff],
  [0xffffffff, 35],
  [0xffffffff - 36, 0xffffffff],
  [2_000_000_000, 2_000_000_036],
];

/** What each of `JOINED` holds. */
export const JOINED_SAMPLES = Float32Array.from(
  [0, 1, 2].flatMap((part) => valuesOf(part)),
  (value) => value / 2 ** 15,
);

export const JOINED = {
  'true sizes': three(),
  ...Object.fromEntries(
    PLACEHOLDERS.map(([size, riffSize]) => [
      `the sizes 0x${size.toString(16)} and 0x${riffSize.toString(16)}`,
      three({ size, riffSize }),
    ]),
  ),
  'true sizes and placeholders by turns': join(answer(0), answer(1, { size: -1 }), answer(2)),
  'headers of different lengths': join(
    answer(0, { size: -1, before: [info] }),
    answer(1, { size: -1, format: { mask: 4 }, before: [chunk('JUNK', Array(40_001).fill(0))] }),
    answer(2, { size: -1, before: [chunk('abcd', [1], { pad: [] })] }),
  ),
  'metadata after each sound': three({ after: [info] }),
  'placeholders and metadata after each sound': three({ size: 0x7fff0000, after: [info, chunk('id3 ', 'ID3')] }),
  'odd sizes': three({ extra: [7] }),
  'odd sizes and no pad bytes': three({ extra: [7], pad: [] }),
  'placeholders and half a sample at each end': three({ size: -1, extra: [7], pad: [] }),
  'line breaks between the parts': join(answer(0), '\r\n', answer(1), '\r\n', answer(2), '\r\n'),
  'empty parts': join(answer(0, { length: 0 }), answer(0), answer(0, { length: 0, size: -1 }), answer(1), answer(2)),
  'a corrected header at the end': join(three({ size: 0x7fff0000 }), answer(2).subarray(0, 44)),
  'an outer size that covers all parts': riff([three().subarray(12)]),
};
