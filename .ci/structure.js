// Fails if the source folder has an import cycle, too many folders, or a folder with too many files.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';

const MOST_FOLDERS = 8;
const MOST_FILES_IN_FOLDER = 25;

const root = process.argv[2] ?? 'lib';
const entries = readdirSync(root, { recursive: true, withFileTypes: true });
const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
const problems = [];

const folders = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
if (folders.length > MOST_FOLDERS)
  problems.push(`${root} has ${folders.length} folders. The limit is ${MOST_FOLDERS}.`);

for (const folder of new Set(files.map(dirname))) {
  const count = files.filter((file) => dirname(file) === folder).length;
  if (count > MOST_FILES_IN_FOLDER)
    problems.push(`${folder} has ${count} files. The limit is ${MOST_FILES_IN_FOLDER}, so give it subfolders.`);
}

/** The source files that a file imports in any way, including lazily and for their types. */
function importsOf(file) {
  return ts
    .preProcessFile(readFileSync(file, 'utf8'))
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .flatMap(({ fileName }) => ['.ts', '.tsx'].map((ending) => join(dirname(file), fileName.replace(/\.js$/, ending))))
    .filter((path) => existsSync(path));
}

const visited = new Set();
function findCycles(file, importers) {
  const start = importers.indexOf(file);
  if (start >= 0) problems.push(`Import cycle: ${[...importers.slice(start), file].join(' > ')}`);
  if (visited.has(file)) return;
  visited.add(file);
  for (const imported of new Set(importsOf(file))) findCycles(imported, [...importers, file]);
}
for (const file of files) if (/\.tsx?$/.test(file)) findCycles(file, []);

for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
