// What a player downloads: the built package, bundled by Vite, minified and gzipped, beside Theatre.js's core.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { heading, row } from './table.js';

const GAME = `export { Director } from 'twopop';
  export { createMixer, loadTimeline } from 'twopop/audio';
  export { bindScene } from 'twopop/three';`;
const PROGRAMS = {
  'Theatre.js core': "export { getProject, types, onChange, val } from '@theatre/core';",
  'Director and timelineFrom': "export { Director, timelineFrom } from 'twopop';",
  'Director and compileTimeline': "export { compileTimeline, Director } from 'twopop';",
  'All of the core': "export * from 'twopop';",
  "The README's imports": GAME,
  'All of core, audio and three': "export * from 'twopop'; export * from 'twopop/audio'; export * from 'twopop/three';",
};
/** What a lazy chunk is loaded for, by the modules in it. The first that fits counts. */
const LAZY = {
  'other encodings': /other-encodings|jschardet|iconv-lite/,
  'decoders and demuxers': /worker-code|formats\/audio|decoder|wasm-audio|codec-parser|simple-yenc/,
  'other code': /./,
};

const kilobytes = (chunks) => chunks.reduce((sum, { code }) => sum + gzipSync(code, { level: 9 }).length, 0) / 1000;

async function chunksOf(code) {
  const input = join(import.meta.dirname, 'program.js');
  const program = {
    name: 'program',
    resolveId: (id) => (id === input ? id : null),
    load: (id) => (id === input ? code : null),
  };
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    plugins: [program],
    build: {
      write: false,
      modulePreload: false,
      rolldownOptions: { input, preserveEntrySignatures: 'strict', external: /^(rxjs|three|tone)(\/|$)/ },
    },
  });
  const eager = new Set([output[0]]);
  for (const { imports } of eager)
    output.filter(({ fileName }) => imports.includes(fileName)).forEach((chunk) => eager.add(chunk));
  return { eager: [...eager], lazy: output.filter((chunk) => chunk.code && !eager.has(chunk)) };
}

export async function size() {
  const kinds = Object.keys(LAZY);
  heading(
    'Kilobytes, without three.js and RxJS',
    'imports',
    'at once',
    'times Theatre.js',
    ...kinds.map((kind) => `on demand: ${kind}`),
  );
  let peer;
  for (const [name, code] of Object.entries(PROGRAMS)) {
    const { eager, lazy } = await chunksOf(code);
    const kindOf = ({ moduleIds }) => kinds.find((kind) => moduleIds.some((id) => LAZY[kind].test(id)));
    peer ??= kilobytes(eager);
    const later = kinds.map((kind) => kilobytes(lazy.filter((chunk) => kindOf(chunk) === kind)));
    row(name, kilobytes(eager).toFixed(1), kilobytes(eager) / peer, ...later);
  }
}
