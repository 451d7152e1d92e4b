// The notices for other people's code, where the package carries a copy of it, from those packages' own files.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const LICENCES_FILE = 'THIRD-PARTY-LICENCES.md';

/** C libraries that a package holds as WebAssembly, and that its own licence field leaves out. */
const COMPILED_IN = {
  '@wasm-audio-decoders/common': 'puff (Zlib), https://github.com/madler/zlib',
  '@wasm-audio-decoders/flac': 'libFLAC (BSD-3-Clause), https://github.com/xiph/flac',
  '@wasm-audio-decoders/ogg-vorbis': 'libvorbis and libogg (BSD-3-Clause), https://github.com/xiph',
  'mpg123-decoder': 'mpg123 (LGPL-2.1), https://www.mpg123.de',
  'opus-decoder': 'libopus (BSD-3-Clause), https://github.com/xiph/opus',
};

function packagesOf(moduleIds) {
  const folders = moduleIds.flatMap((id) => /^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []);
  return [...new Set(folders)].sort().map((folder) => {
    const { name, version, license, author, repository } = JSON.parse(
      readFileSync(join(folder, 'package.json'), 'utf8'),
    );
    const holds = COMPILED_IN[name] ? `, with ${COMPILED_IN[name]}` : '';
    const source = repository?.url ?? repository;
    return { folder, source, author: author?.name ?? author, title: `${name} ${version} (${license})${holds}` };
  });
}

/** A comment to head a script with; nothing if all of its code is ours. */
export function bannerOf(moduleIds) {
  const titles = packagesOf(moduleIds).map(({ title }) => title);
  if (titles.length === 0) return '';
  return `/*! Contains, unmodified: ${titles.join('; ')}. See twopop/dist/${LICENCES_FILE}. */`;
}

export function licencesOf(moduleIds) {
  const sections = packagesOf(moduleIds).map(({ folder, source, author, title }) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const text = file ? `\`\`\`text\n${readFileSync(join(folder, file), 'utf8').trim()}\n\`\`\`` : `By ${author}.`;
    return `## ${title}\n\nSource: ${source}\n\n${text}\n`;
  });
  const head =
    "# Other people's code in twopop\n\nThe worker, the command's pages and `standalone/` hold these, unmodified.\n";
  return [head, ...sections].join('\n');
}
