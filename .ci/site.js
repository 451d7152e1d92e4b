/**
 * Builds the README, the manual, the API reference and the demos into one static site: `node .ci/site.js [FOLDER]`.
 * The folder is emptied first. It fails on an undocumented export, a broken link, or a page that is not listed here.
 */
import { readdirSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import * as pagefind from 'pagefind';
import { Application, Converter, KindRouter, PageEvent } from 'typedoc';
import { build } from 'vite';

/** The navigation: each section's pages under docs/, in order. It is here so that they need no front matter. */
const SECTIONS = {
  Start: ['install', 'recipes', 'glossary'],
  Guides: ['guides/dialogue', 'guides/slow-motion', 'guides/ab-capture'],
  Reference: [
    ...['document', 'playing', 'dialogue', 'shots', 'roles', 'choices', 'joining', 'saving', 'own-tracks'],
    ...['audio', 'slow-motion', 'space', 'rtpcs'],
    ...['studio', 'command', 'formats', 'audio-files', 'qa', 'testing'],
  ],
  Integrations: ['three', 'react', 'tone', 'other-renderers', 'engines', 'ink', 'theatre', 'unity'],
  API: [],
  About: ['limits', 'figures', 'architecture', 'development'],
};

const out = process.argv[2] ? resolve(process.argv[2]) : join(import.meta.dirname, '../docs/site');
process.chdir(join(import.meta.dirname, '..'));

const pages = Object.entries(SECTIONS).flatMap(([section, names]) =>
  names.map((name) => ({ section, name, file: `docs/${name}.md` })),
);

/** Gives a page the address of its file, which a new title does not change. */
class ManualRouter extends KindRouter {
  getIdealBaseName(reflection) {
    return reflection.isDocument() ? `manual/${reflection.frontmatter.name}` : super.getIdealBaseName(reflection);
  }
}

function describePage(_context, document) {
  const path = document.project.files.getReflectionPath(document);
  const { section, name } = pages.find(({ file }) => path.endsWith(`/${file}`));
  document.name = /^# (.*)/.exec(document.content[0].text)[1];
  Object.assign(document.frontmatter, { category: section, name });
}

/** TypeDoc writes `navigationLinks` as they are given, however deep the page is. */
function linkDemos(page) {
  const demos = posix.relative(posix.dirname(page.url), 'demos');
  page.contents = page.contents.replaceAll('href="demos/', `href="${demos}/`);
}

/** Puts Pagefind's search, which shows excerpts, into TypeDoc's dialog. Only a page's own content is indexed. */
function addSearch(page) {
  const folder = posix.relative(posix.dirname(page.url), 'pagefind');
  const files = `<link rel="stylesheet" href="${folder}/pagefind-ui.css"/><script defer src="${folder}/pagefind-ui.js"></script>`;
  // In a ranking by word counts, the short pages of the API reference would come before the manual's answer.
  const weight = page.model.isDocument() || page.url === 'index.html' ? '' : ' data-pagefind-weight="0.3"';
  page.contents = page.contents
    .replace('</head>', `${files}</head>`)
    .replace(/<dialog id="tsd-search"[^>]*>/, '$&<div id="site-search"></div>')
    .replace('<div class="col-content"', `$& data-pagefind-body${weight}`);
}

async function writeSearchIndex() {
  const { index } = await pagefind.createIndex();
  const added = await index.addDirectory({ path: out });
  const written = await index.writeFiles({ outputPath: join(out, 'pagefind') });
  await pagefind.close();
  for (const error of [...added.errors, ...written.errors]) app.logger.error(error);
}

const app = await Application.bootstrapWithPlugins({
  projectDocuments: pages.map(({ file }) => file),
  categoryOrder: Object.keys(SECTIONS),
  router: 'manual',
});
app.renderer.defineRouter('manual', ManualRouter);
app.converter.on(Converter.EVENT_CREATE_DOCUMENT, describePage);
app.renderer.on(PageEvent.END, linkDemos);
app.renderer.on(PageEvent.END, addSearch);

for (const path of readdirSync('docs', { recursive: true })) {
  const file = `docs/${path.replaceAll('\\', '/')}`;
  if (file.endsWith('.md') && !file.startsWith('docs/site/') && !pages.some((page) => page.file === file))
    app.logger.error(`${file} is in no section of the site. Add it to SECTIONS in .ci/site.js.`);
}

const project = await app.convert();
if (project) {
  app.validate(project);
  await app.generateDocs(project, out);
  await writeSearchIndex();
}
if (!project || app.logger.hasErrors() || app.logger.hasWarnings()) process.exit(1);

await build({ root: 'demos', logLevel: 'error', build: { outDir: join(out, 'demos'), reportCompressedSize: false } });
