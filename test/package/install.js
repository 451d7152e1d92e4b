import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };

export const project = join(import.meta.dirname, '../..');
export const run = (command, args, cwd) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** Packs the project into a folder, and gives the tarball's path. */
export function pack(folder) {
  run('npm', ['pack', '--pack-destination', folder], project);
  return join(folder, `twopop-${manifest.version}.tgz`);
}

/**
 * Installs the package and some others into a folder. By default the tarball is unpacked beside links to just the
 * packages that it declares, so no network is needed. TWOPOP_INSTALL has npm do it: `tarball`, or `git` for the last commit.
 */
export function install(folder, tarball, others) {
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  const way = process.env.TWOPOP_INSTALL;
  if (way) {
    const source = { tarball, git: `git+${pathToFileURL(project)}` }[way];
    if (!source) throw new Error(`TWOPOP_INSTALL is "${way}". Set it to "tarball" or "git", or unset it.`);
    run('npm', ['install', source, ...others.map((name) => `${name}@${manifest.devDependencies[name]}`)], folder);
    return;
  }
  const modules = join(folder, 'node_modules');
  mkdirSync(join(modules, 'twopop'), { recursive: true });
  run('tar', ['-xzf', tarball, '-C', join(modules, 'twopop'), '--strip-components=1']);
  for (const name of [...Object.keys(manifest.dependencies), ...others]) {
    mkdirSync(dirname(join(modules, name)), { recursive: true });
    symlinkSync(join(project, 'node_modules', name), join(modules, name), 'junction');
  }
}

/** The fenced blocks of one language in a page, or in the README and all of the manual. */
export function examples(language, page) {
  const manual = readdirSync(join(project, 'docs'), { recursive: true }).filter((file) =>
    /^(?!site).*\.md$/.test(file),
  );
  const pages = page ? [page] : ['README.md', ...manual.map((file) => `docs/${file}`)];
  const fence = new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm');
  return pages.flatMap((name) =>
    [...readFileSync(join(project, name), 'utf8').matchAll(fence)].map((match) => match[1]),
  );
}
