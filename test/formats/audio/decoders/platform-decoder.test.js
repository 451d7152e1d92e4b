import { expect, test } from 'vitest';
import { fileOf } from '../../../../lib/formats/audio/byte-file.ts';
import { readTrackInfo } from '../../../../lib/formats/audio/decoders/platform-decoder.ts';
import { fixture } from '../reference.js';

/** gapless.m4a, whose sample entry says 48 kHz, with another AudioSpecificConfig in the five bytes of its own. */
function withConfig(config) {
  const bytes = Buffer.from(fixture('gapless.m4a'));
  const at = bytes.indexOf(Uint8Array.of(5, 0x80, 0x80, 0x80, 5), bytes.lastIndexOf('esds')) + 5;
  bytes.fill(0, at, at + 5).set(config, at);
  bytes[at - 1] = config.length;
  return fileOf(bytes);
}

test.each([
  ['SBR as its object type', [0x2b, 0x11, 0x88, 0x00], 48000],
  ['parametric stereo as its object type', [0xeb, 0x8a, 0x08, 0x00], 44100],
  ['SBR in an extension', [0x13, 0x90, 0x56, 0xe5, 0xa0], 44100],
  ['an extension that denies SBR', [0x13, 0x90, 0x56, 0xe5, 0x00], 22050],
  ['no word of SBR', [0x13, 0x90], 22050],
  ['nothing in it', [], undefined],
])('an AAC configuration with %s gives the rate that it states', async (_, config, rate) => {
  expect((await readTrackInfo(withConfig(config))).sampleRate).toBe(rate);
});
