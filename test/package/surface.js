import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { publint } from 'publint';
import { describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { install, project, run } from './install.js';

/** `twopop/audio` and the like, each with its file of types. */
const ENTRIES = Object.entries(manifest.exports).flatMap(([path, { types }]) =>
  types ? [[join('twopop', path), types]] : [],
);

/** The types that the public ones mention, and that no entry exports on purpose. */
const NOT_EXPORTED = [
  // The document's fields have a report of their own.
  ...['BUILT_IN_TRACKS', 'headFields'],
  // The layout of a compiled timeline may change in any release.
  ...['AudioTrack', 'CompiledRtpc', 'CompiledTrack', 'DilationSegment', 'Landmark', 'MouthLevels', 'Note'],
  ...['Branches', 'Cast', 'NotACopy', 'Path', 'PosedTrack', 'ReverbZone', 'SpokenLine', 'TimeMap'],
  // The names of the eases are in the document's report too.
  ...['CSS_EASES', 'DIRECTIONS', 'FAMILIES'],
  // A game stores a snapshot whole, and does not read these parts.
  ...['Digest', 'RelativePosition'],
];

/** The public names of each entry, and their types, by a name for its file. */
function apiReports(game) {
  // Under node_modules, the extractor would take each file for another package's, and list only its names.
  const folder = join(game, 'api');
  cpSync(join(game, 'node_modules/twopop'), folder, { recursive: true, filter: (path) => !path.endsWith('.js') });
  const files = ENTRIES.map(([, types]) => join(folder, types));
  const compilerOptions = { module: 'nodenext', target: 'es2022', strict: true, types: [] };
  const configs = ENTRIES.map(([name], index) =>
    ExtractorConfig.prepare({
      packageJsonFullPath: join(folder, 'package.json'),
      configObject: {
        projectFolder: folder,
        mainEntryPointFilePath: files[index],
        newlineKind: 'lf',
        messages: { extractorMessageReporting: { 'ae-forgotten-export': { logLevel: 'warning' } } },
        compiler: { overrideTsconfig: { compilerOptions, files } },
        apiReport: {
          enabled: true,
          reportFileName: name.replace('/', '-'),
          reportFolder: folder,
          reportTempFolder: folder,
        },
      },
    }),
  );
  const compilerState = CompilerState.create(configs[0], { additionalEntryPoints: files });
  const { program } = compilerState;
  const ours = program.getSourceFiles().filter(({ fileName }) => fileName.startsWith(folder));
  const faults = ours.flatMap((file) => program.getSemanticDiagnostics(file));
  expect(faults.map(({ file, messageText }) => [file.fileName, messageText])).toEqual([]);
  const borrowed = new Set();
  const messageCallback = (message) => {
    message.handled = true;
    if (message.messageId === 'ae-forgotten-export') borrowed.add(/"(\w+?)(_\d)?"/.exec(message.text)[1]);
  };
  const reports = configs.map((config) => {
    Extractor.invoke(config, { compilerState, localBuild: true, messageCallback });
    const { fileName } = config.reportConfigs[0];
    const [, declarations] = /```ts\n+([^]*?)\n*```/.exec(readFileSync(join(folder, fileName), 'utf8'));
    return [fileName.replace('.api.md', '.txt'), `${declarations.replace(/^ *\/\/( .*)?(\n|$)/gm, '').trim()}\n`];
  });
  // A type that no entry exports would be in no report.
  const isExported = (name) => reports.some(([, report]) => new RegExp(`^export \\w+ ${name}\\b`, 'm').test(report));
  expect([...borrowed].filter((name) => !isExported(name)).sort()).toEqual(NOT_EXPORTED.toSorted());
  return reports;
}

/** What the package promises to programs, as it is installed in the folder `game`. */
export function describeSurface(game, tarball) {
  describe('the package', () => {
    test('has the API of its reports, and types that hold together; after a change that is meant, `npm run api` writes them again', async () => {
      for (const [name, report] of apiReports(game)) await expect.soft(report).toMatchFileSnapshot(`api/${name}`);
      const schema = JSON.parse(readFileSync(join(game, 'node_modules/twopop/dist/schema.json'), 'utf8'));
      await expect(`${fieldsOf(schema, schema).join('\n')}\n`).toMatchFileSnapshot('api/document.txt');
    });

    test('gives publint and are-the-types-wrong nothing to say', async () => {
      const { buffer } = new Uint8Array(readFileSync(tarball()));
      expect((await publint({ pack: { tarball: buffer }, strict: true })).messages).toEqual([]);
      const flags = ['--no-definitely-typed', '--entrypoints', ...ENTRIES.map(([name]) => name.replace('twopop', '.'))];
      const { stdout, status } = spawnSync('npx', ['attw', tarball(), ...flags], { cwd: project, encoding: 'utf8' });
      expect(status, stdout).toBe(0);
    });

    test('loads MPL and LGPL code only through import(), each part with its notice', () => {
      const folder = join(game, 'node_modules/twopop/dist/standalone');
      const codeOf = (file) => readFileSync(join(folder, file), 'utf8');
      const scripts = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.js'));
      const copyleft = scripts.filter((file) => /Contains, unmodified: [^*]*\((MPL|LGPL)/.test(codeOf(file)));
      const loadedAtOnce = new Set(scripts.filter((file) => dirname(file) === '.'));
      for (const file of loadedAtOnce)
        for (const [, path] of codeOf(file).matchAll(/\b(?:from|import) ?"(\.\.?\/[^"]+)"/g))
          loadedAtOnce.add(join(dirname(file), path));
      expect([...loadedAtOnce]).toContain(join('shared', 'director.js'));
      expect(copyleft.map((file) => basename(file, '.js'))).toEqual(
        expect.arrayContaining(['codec-parser', 'mpg123-decoder', 'webm-writer', 'worker-code']),
      );
      expect(copyleft.filter((file) => loadedAtOnce.has(file))).toEqual([]);
    });

    test('imports every entry in plain Node with no side effect, and renders', () => {
      const script = `
        const before = Object.keys(globalThis).length;
        const [core, audio] = await Promise.all(${JSON.stringify(ENTRIES.map(([name]) => name))}.map((name) => import(name)));
        const timeline = core.compileTimeline({ version: 1, duration: 1, dilation: [{ at: 0, dilation: 2 }] });
        console.log([Object.keys(globalThis).length - before, (await audio.renderAudio(timeline)).channels[0].length].join());`;
      expect(run(process.execPath, ['--input-type=module', '-e', script], game)).toBe('0,96000\n');
    });

    test('plays with neither three.js nor Tone.js installed', () => {
      const bare = mkdtempSync(join(tmpdir(), 'twopop-bare-'));
      onTestFinished(() => rmSync(bare, { recursive: true, force: true }));
      install(bare, tarball(), []);
      const script = `
        import { compileTimeline, Director } from 'twopop';
        import { createMixer } from 'twopop/audio';
        const peers = await Promise.allSettled([import('three'), import('tone')]);
        const keys = [{ at: 0, value: 0 }, { at: 1, value: 8 }];
        const timeline = compileTimeline({ version: 1, tracks: [{ type: 'property', target: 'x', keys }] });
        const bind = { x: 0 };
        const director = new Director(timeline, { bind, audio: createMixer() });
        const outcome = director.play();
        for (let ms = 0; ms < 2000; ms += 16) director.update(ms);
        console.log([...peers.map(({ reason }) => reason?.code), await outcome, bind.x].join());`;
      const printed = run(process.execPath, ['--input-type=module', '-e', script], bare);
      expect(printed).toBe('ERR_MODULE_NOT_FOUND,ERR_MODULE_NOT_FOUND,finished,8\n');
    });
  });
}

/** A line for each field of a JSON Schema, with what it may hold. */
function fieldsOf(schema, root, path = '') {
  const { $ref, anyOf, oneOf, properties, required = [], items, additionalProperties: others, ...limits } = schema;
  if ($ref) return fieldsOf(root.$defs[$ref.split('/').at(-1)], root, path);
  if (anyOf ?? oneOf)
    return (anyOf ?? oneOf).flatMap((option) =>
      fieldsOf(option, root, path + (option.properties?.type ? `<${option.properties.type.const}>` : '')),
    );
  if (properties)
    return Object.entries(properties).flatMap(([name, field]) =>
      fieldsOf(field, root, `${path}.${name}${required.includes(name) ? '' : '?'}`),
    );
  if (items)
    return [items]
      .flat()
      .flatMap((item, index) => fieldsOf(item, root, `${path}[${Array.isArray(items) ? index : ''}]`));
  if (others) return fieldsOf(others, root, `${path}.*`);
  return [`${path} ${JSON.stringify(limits)}`];
}
