import { expect, test } from 'vitest';
import { ByteView } from '../../../../lib/core/audio-files/byte-view.ts';
import { statedAacRate } from '../../../../lib/formats/audio/decoders/aac-rate.ts';
import { join } from '../wav-parts.js';

const esds = (config) =>
  new ByteView(
    join(
      [0, 0, 0, 0],
      [3, 0x80, 0x80, 0x80, 40, 0, 1, 0],
      [4, 20, 0x40],
      Array(12).fill(0),
      [5, config.length],
      config,
      [6, 1, 2],
    ),
  );

test.each([
  ['SBR as its object type', [0x2b, 0x11, 0x88, 0x00], 48000],
  ['parametric stereo as its object type', [0xeb, 0x8a, 0x08, 0x00], 44100],
  ['SBR in an extension', [0x13, 0x90, 0x56, 0xe5, 0xa0], 44100],
  ['an extension that denies SBR', [0x13, 0x90, 0x56, 0xe5, 0x00], 22050],
  ['no word of SBR', [0x13, 0x90], undefined],
  ['nothing in it', [], undefined],
])('an AAC configuration with %s gives the rate that it decodes at, if it says', (_, config, rate) => {
  expect(statedAacRate(esds(config))).toBe(rate);
});
