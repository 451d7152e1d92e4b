import { readFileSync } from 'node:fs';
import { readAudio } from 'twopop/formats';
import { expect, test, vi } from 'vitest';

test.each(['sound.flac', 'vorbis.ogg', 'opus.ogg', 'gapless.mp3'])(
  'where WebAssembly is forbidden, %s is refused with the fix',
  async (name) => {
    vi.spyOn(WebAssembly, 'compile').mockRejectedValue(new WebAssembly.CompileError('Refused by the policy'));
    const bytes = readFileSync(new URL(`../../support/audio-files/${name}`, import.meta.url));
    await expect(readAudio(bytes, { name })).rejects.toThrow(new RegExp(`${name}.*wasm-unsafe-eval`));
  },
);
