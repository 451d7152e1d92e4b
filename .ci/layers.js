/** For each folder of lib/, the other folders and the packages that it may import. An `index` is a public entry. */
const LAYERS = {
  time: [],
  dsp: ['virtual:kernel-bytes'],
  timeline: ['time', 'valibot', 'leven'],
  sync: ['time'],
  director: ['time', 'timeline', 'sync', 'rxjs'],
  mixer: ['time', 'dsp'],
  audio: [
    'time',
    'dsp',
    'timeline',
    'sync',
    'director',
    'mixer',
    'jsonc-parser',
    'mediabunny',
    'virtual:worklet-code',
    'virtual:worker-code',
  ],
  three: ['index', 'three'],
  tone: ['index', 'audio/index', 'tone'],
  subtitles: ['index'],
  qa: ['time', 'dsp', 'timeline', 'sync', 'director', 'mixer', 'audio'],
};

/** An ESLint rule that keeps imports running one way: static, dynamic, type-only and re-exports alike. */
export const importDirection = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const folder = /[\\/]lib[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(context.filename)?.[1];
    const allowed = LAYERS[folder];
    const check = ({ source }) => {
      if (!source || /^\.\/[^/]+$/.test(source.value)) return;
      const target = /^\.\.\/([\w-]+)(\/[^/]+|\.js)$/.exec(source.value)?.[1] ?? source.value;
      if (allowed.includes(target) || (source.value === `../${target}/index.js` && allowed.includes(`${target}/index`)))
        return;
      context.report({
        node: source,
        message: `lib/${folder} may import ${allowed.join(', ') || 'nothing'}, not "${target}".`,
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
