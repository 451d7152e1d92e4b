import { dirname, relative, resolve, sep } from 'node:path';

const SHARED = ['core', 'compiler', 'runtime', 'audio', 'formats'].map((folder) => `${folder}/index`);
const PUBLIC_ENTRIES = ['index', 'audio/public', 'core/index'];

/**
 * What each folder of lib/ may import besides its own files. An entry is a file or a folder of lib/, or a package after
 * `npm:`. An entry after `lazy:` may be imported only with `import()`, or as a type. A lazy import may name any file of a
 * folder, so that a bundler loads only that file's code.
 */
const LAYERS = {
  core: ['npm:leven'],
  compiler: ['core/index', 'npm:valibot', 'npm:jsonc-parser'],
  runtime: ['core/index', 'npm:rxjs'],
  // The worker is a bundle of its own, which is loaded only for a long file. It names the demuxer directly,
  // because the index of formats must not load Mediabunny.
  'audio/streaming/worker': [
    'audio',
    'core/index',
    'runtime/index',
    'formats/index',
    'formats/audio/containers',
    'npm:mediabunny',
  ],
  audio: ['core/index', 'runtime/index', 'lazy:compiler', 'lazy:formats'],
  // This file is itself imported only lazily.
  'formats/text/other-encodings.ts': ['formats', 'npm:jschardet', 'npm:iconv-lite'],
  formats: [
    'core/index',
    'compiler/index',
    'npm:valibot',
    'npm:jsonc-parser',
    'npm:mediabunny',
    'lazy:npm:@rgrove/parse-xml',
    'lazy:npm:entities',
    'lazy:npm:papaparse',
    'lazy:npm:@wasm-audio-decoders/flac',
    'lazy:npm:@wasm-audio-decoders/ogg-vorbis',
    'lazy:npm:opus-decoder',
    'lazy:npm:mpg123-decoder',
  ],
  'adapters/three': [...PUBLIC_ENTRIES, 'npm:three'],
  'adapters/tone': [...PUBLIC_ENTRIES, 'lazy:audio/index', 'npm:tone'],
  'adapters/subtitles': PUBLIC_ENTRIES,
  'tools/qa': [
    ...SHARED,
    'adapters/subtitles',
    'adapters/tone/context-registry',
    'npm:rxjs',
    'npm:valibot',
    'npm:mediabunny',
  ],
  'tools/viewer': [...SHARED, 'adapters/three', 'tools/qa', 'npm:three', 'npm:valibot'],
  'tools/studio': [
    ...SHARED,
    'lazy:formats',
    'adapters/three',
    'adapters/subtitles',
    'tools/viewer',
    'npm:three',
    'npm:rxjs',
    'npm:valibot',
    'npm:@valibot/to-json-schema',
    'npm:jsonc-parser',
    'npm:idb-keyval',
    'npm:preact',
    'npm:@preact/signals',
  ],
  'tools/cli': [
    ...SHARED,
    'tools/studio/storage',
    'tools/studio/text',
    'tools/viewer/routes',
    'lazy:tools/qa',
    'lazy:tools/viewer',
    'npm:node',
    'npm:commander',
    'npm:leven',
    'npm:valibot',
    'lazy:npm:open',
    'lazy:npm:playwright-core',
  ],
};

const isWithin = (path, entry) => path === entry || path.startsWith(`${entry}/`);

/** The path of an import from lib/, without its extension, or else `npm:` and its name. Node's modules are `npm:node`. */
function targetOf(specifier, file, lib) {
  if (specifier.startsWith('node:')) return 'npm:node';
  if (!specifier.startsWith('.')) return `npm:${specifier}`;
  return relative(lib, resolve(dirname(file), specifier))
    .replace(/\.js$/, '')
    .replaceAll(sep, '/');
}

/** An ESLint rule that keeps imports running one way: static, dynamic, type-only and re-exports alike. */
export const importDirection = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const [, lib, path] = /^(.*[\\/]lib)[\\/](.*)/.exec(context.filename);
    const folder = Object.keys(LAYERS).find((name) => isWithin(path.replaceAll(sep, '/'), name));
    if (!folder) return { Program: (node) => context.report({ node, message: 'Add this folder to .ci/layers.js.' }) };
    const allowed = LAYERS[folder];
    const check = ({ source, type, importKind }) => {
      // A computed name is not a file of this project, and a virtual module is made by the build.
      if (typeof source?.value !== 'string' || source.value.startsWith('virtual:')) return;
      const target = targetOf(source.value, context.filename, lib);
      const isLazy = type === 'ImportExpression' || type === 'TSImportType' || importKind === 'type';
      const allows = (entry) => isWithin(target, entry) || (isLazy && isWithin(`lazy:${target}`, entry));
      if (![folder, ...allowed].some(allows))
        context.report({ node: source, message: `lib/${folder} may import ${allowed.join(', ')}, not "${target}".` });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      TSImportType: check,
    };
  },
};
