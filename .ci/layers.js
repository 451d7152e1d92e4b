import { dirname, relative, resolve, sep } from 'node:path';

/**
 * For each folder of lib/, the other folders and the packages that it may import. An `index` is a public entry, and what
 * is marked `lazy:` may come only through `import()`, or as a type.
 */
const LAYERS = {
  time: [],
  dsp: ['virtual:kernel-bytes'],
  timeline: ['time', 'valibot', 'leven'],
  sync: ['time'],
  director: ['time', 'timeline', 'sync', 'rxjs'],
  mixer: ['time', 'dsp'],
  files: ['time', 'dsp', 'timeline', 'jsonc-parser'],
  formats: [
    'time',
    'dsp',
    'timeline',
    'files',
    'valibot',
    'lazy:jsonc-parser',
    'lazy:chardet',
    'lazy:entities',
    'lazy:papaparse',
    'lazy:@wasm-audio-decoders/flac',
    'lazy:@wasm-audio-decoders/ogg-vorbis',
    'lazy:opus-decoder',
    'lazy:mpg123-decoder',
  ],
  audio: [
    'time',
    'dsp',
    'timeline',
    'sync',
    'director',
    'mixer',
    'files',
    'lazy:formats',
    'mediabunny',
    'virtual:worklet-code',
    'virtual:worker-code',
  ],
  three: ['index', 'timeline/clip-choice', 'three'],
  tone: ['index', 'audio/index', 'tone'],
  subtitles: ['index'],
  qa: [
    'time',
    'dsp',
    'timeline',
    'sync',
    'director',
    'mixer',
    'files',
    'audio',
    'subtitles/direction',
    'subtitles/shown',
    'tone/contexts',
    'rxjs',
    'valibot',
    'mediabunny',
  ],
  viewer: ['time', 'timeline', 'director', 'audio', 'three', 'qa', 'valibot'],
  studio: [
    ...['time', 'dsp', 'timeline', 'director', 'mixer', 'files', 'formats', 'audio', 'three', 'subtitles'],
    ...['viewer/set', 'viewer/exposure', 'viewer/model-loader', 'viewer/routes'],
    ...['rxjs', 'valibot', '@valibot/to-json-schema', 'jsonc-parser', 'idb-keyval'],
    ...['preact', '@preact/signals'],
  ],
  cli: [
    'studio/storage/protocol',
    'studio/storage/draft',
    'studio/storage/queue',
    'studio/text/source',
    'lazy:open',
    'virtual:studio-code',
    'time',
    'dsp',
    'timeline',
    'mixer',
    'files',
    'formats',
    'audio',
    'lazy:qa',
    'lazy:viewer',
    'viewer/routes',
    'leven',
    'commander',
    'valibot',
    'node',
    'lazy:playwright-core',
    'virtual:viewer-code',
    'virtual:scene-code',
    'lazy:virtual:outline',
    'lazy:virtual:decoder-files',
  ],
};

/** What an import may be listed as: its folder or its file, or else its package. Node's own modules are `node`. */
function namesOf(specifier, file, lib) {
  if (specifier.startsWith('node:')) return ['node'];
  if (!specifier.startsWith('.')) return [/^(@[^/]+\/)?[^/]+/.exec(specifier)[0]];
  const steps = relative(lib, resolve(dirname(file), specifier))
    .replace(/\.js$/, '')
    .split(sep);
  return [steps[0], steps.join('/')];
}

/** An ESLint rule that keeps imports running one way: static, dynamic, type-only and re-exports alike. */
export const importDirection = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const [, lib, folder] = /^(.*[\\/]lib)[\\/]([^\\/]+)[\\/]/.exec(context.filename) ?? [];
    const allowed = LAYERS[folder];
    const check = ({ source, type, importKind }) => {
      // What is imported by a computed name is not a file of ours.
      if (typeof source?.value !== 'string') return;
      const names = namesOf(source.value, context.filename, lib);
      const isLazy = type === 'ImportExpression' || type === 'TSImportType' || importKind === 'type';
      if (
        names.some((name) => name === folder || allowed.includes(name) || (isLazy && allowed.includes(`lazy:${name}`)))
      )
        return;
      context.report({
        node: source,
        message: `lib/${folder} may import ${allowed.join(', ') || 'nothing'}, not "${names[0]}".`,
      });
    };
    if (!allowed) return { Program: (node) => context.report({ node, message: 'Add this folder to .ci/layers.js.' }) };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      TSImportType: check,
    };
  },
};
