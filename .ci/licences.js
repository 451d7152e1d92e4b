// The notices for other people's code, where the package carries a copy of it. The build fails if a text is missing.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const LICENCES_FILE = 'THIRD-PARTY-LICENCES.md';

/** Code inside a package that the package's own licence file leaves out. Each has its text in licence-texts/. */
const LIBRARIES = {
  'Basis-Universal': ['Apache-2.0', 'https://github.com/BinomialLLC/basis_universal'],
  Draco: ['Apache-2.0', 'https://github.com/google/draco'],
  Emscripten: ['MIT', 'https://github.com/emscripten-core/emscripten'],
  'ktx-parse': ['MIT', 'https://github.com/donmccurdy/KTX-Parse'],
  libFLAC: ['BSD-3-Clause', 'https://github.com/xiph/flac'],
  libogg: ['BSD-3-Clause', 'https://github.com/xiph/ogg'],
  libopus: ['BSD-3-Clause', 'https://github.com/xiph/opus'],
  libvorbis: ['BSD-3-Clause', 'https://github.com/xiph/vorbis'],
  meshoptimizer: ['MIT', 'https://github.com/zeux/meshoptimizer'],
  mpg123: ['LGPL-2.1', 'https://www.mpg123.de'],
  musl: ['MIT', 'https://musl.libc.org'],
  puff: ['Zlib', 'https://github.com/madler/zlib'],
  Zstandard: ['BSD-3-Clause', 'https://github.com/facebook/zstd'],
  zstddec: ['MIT', 'https://github.com/donmccurdy/zstddec-wasm'],
};

/** Emscripten links its own runtime and a C library into whatever it compiles. */
const RUNTIME = ['Emscripten', 'musl'];

/** The libraries in each file, by the start of its path under node_modules. */
const LIBRARIES_IN = {
  '@wasm-audio-decoders/common/': ['puff'],
  '@wasm-audio-decoders/flac/': ['libFLAC', ...RUNTIME],
  '@wasm-audio-decoders/ogg-vorbis/': ['libvorbis', 'libogg', ...RUNTIME],
  'mpg123-decoder/': ['mpg123', ...RUNTIME],
  'opus-decoder/': ['libopus', ...RUNTIME],
  'three/examples/jsm/libs/basis/': ['Basis-Universal', 'Zstandard', ...RUNTIME],
  'three/examples/jsm/libs/draco/': ['Draco', ...RUNTIME],
  'three/examples/jsm/libs/ktx-parse': ['ktx-parse'],
  'three/examples/jsm/libs/meshopt_': ['meshoptimizer'],
  'three/examples/jsm/libs/zstddec': ['zstddec', 'Zstandard', ...RUNTIME],
};

/** Files that hold compiled or copied libraries, and so must be listed above. */
const HOLDS_LIBRARIES = /wasm|^three\/examples\/jsm\/libs\//i;

/** Texts in licence-texts/ for packages that are published with no licence file, or with no copyright notice in it. */
const SUPPLIED_TEXTS = {
  '@wasm-audio-decoders/common': 'wasm-audio-decoders',
  '@wasm-audio-decoders/flac': 'wasm-audio-decoders',
  '@wasm-audio-decoders/ogg-vorbis': 'wasm-audio-decoders',
  'codec-parser': 'codec-parser',
  'mpg123-decoder': 'wasm-audio-decoders',
  'opus-decoder': 'wasm-audio-decoders',
};

/** Long licences that a notice may only refer to. Version 3 of the LGPL is a set of additions to the GPL. */
const REFERRED_TEXTS = { 'Apache-2.0': 'Apache-2.0', 'LGPL-2.1': 'LGPL-2.1', 'LGPL-3.0-or-later': 'GPL-3.0' };

const suppliedText = (name) => readFileSync(new URL(`licence-texts/${name}.txt`, import.meta.url), 'utf8');

/** The packages that some modules belong to, and then the libraries inside those modules. */
function componentsOf(moduleIds) {
  const folders = new Set();
  const libraries = new Set();
  for (const id of moduleIds) {
    const [, modules, file, name] =
      /^([^\0]*\/node_modules\/)(((?:@[^/]+\/)?[^/]+).*)/.exec(id.replaceAll('\\', '/')) ?? [];
    if (!file) continue;
    folders.add(modules + name);
    const [, inside] = Object.entries(LIBRARIES_IN).find(([start]) => file.startsWith(start)) ?? [];
    if (!inside && HOLDS_LIBRARIES.test(file))
      throw new Error(`${file} holds libraries whose licences are not known. List them in .ci/licences.js.`);
    for (const library of inside ?? []) libraries.add(library);
  }
  return [...[...folders].sort().map(packageAt), ...[...libraries].sort().map(libraryNamed)];
}

function packageAt(folder) {
  const { name, version, license, repository } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying)/i.test(file));
  const notices = readdirSync(folder).filter((file) => /^(copyright)?notice/i.test(file));
  if (files.length === 0 && !SUPPLIED_TEXTS[name])
    throw new Error(`${name} is bundled, and has no licence text. Supply one in .ci/licences.js.`);
  const texts = [...notices, ...files].map((file) => readFileSync(join(folder, file), 'utf8'));
  if (SUPPLIED_TEXTS[name]) texts.unshift(suppliedText(SUPPLIED_TEXTS[name]));
  const source = repository?.url ?? repository ?? `https://www.npmjs.com/package/${name}`;
  return { title: `${name} ${version} (${license})`, license, source, texts };
}

function libraryNamed(name) {
  const [license, source] = LIBRARIES[name];
  return { title: `${name} (${license})`, license, source, texts: [suppliedText(name)] };
}

/** A comment to head a script with; nothing if all of its code is ours. */
export function bannerOf(moduleIds) {
  const titles = componentsOf(moduleIds).map(({ title }) => title);
  if (titles.length === 0) return '';
  return `/*! Contains, unmodified: ${titles.join('; ')}. See twopop/dist/${LICENCES_FILE}. */`;
}

export function licencesOf(moduleIds) {
  const fenced = (text) => `\`\`\`text\n${text.replaceAll('\r', '').replace(/^\n+|\s+$/g, '')}\n\`\`\``;
  const components = componentsOf(moduleIds);
  const referred = new Set(components.flatMap(({ license }) => REFERRED_TEXTS[license] ?? []));
  const blocks = [
    "# Other people's code in twopop",
    "The worker, the command's pages and `standalone/` hold these packages and libraries, unmodified.",
    ...components.flatMap(({ title, source, texts }) => [`## ${title}`, `Source: ${source}`, ...texts.map(fenced)]),
    '# Licences that the notices above refer to',
    ...[...referred].sort().flatMap((name) => [`## ${name}`, fenced(suppliedText(name))]),
  ];
  return `${blocks.join('\n\n')}\n`;
}
