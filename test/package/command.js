import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { fixture as modelFixture } from '../tools/cli/models.js';
import { tone, wavBytes } from '../support/render.js';

const fixture = (name) => readFileSync(join(import.meta.dirname, '../support/audio-files', name));

/** What only a real process shows of the command, as it is installed in the folder `game`. */
export function describeCommand(game) {
  const bin = join(game, 'node_modules/twopop', manifest.bin.twopop);

  function folderWith(clips, duration) {
    const cwd = mkdtempSync(join(game, 'work-'));
    const document = { version: 1, duration, tracks: [{ type: 'audio', clips }] };
    writeFileSync(join(cwd, 'a.json'), JSON.stringify(document));
    writeFileSync(join(cwd, 'a.wav'), wavBytes(tone(440, 1)));
    writeFileSync(join(cwd, 'out.wav'), 'yesterday');
    const twopop = (line, options) =>
      spawnSync(process.execPath, [bin, ...line.split(' ')], { cwd, encoding: 'utf8', ...options });
    const isUntouched = () =>
      readdirSync(cwd).join() === 'a.json,a.wav,out.wav' && readFileSync(join(cwd, 'out.wav'), 'utf8') === 'yesterday';
    return { cwd, twopop, isUntouched };
  }
  const LOOP = [{ src: 'a.wav', at: 0, loop: true }];

  describe('the installed command', () => {
    test('imports from a pipe, and checks and renders every kind of audio, printing only its own words', () => {
      const names = ['gapless.mp3', 'gapless.m4a', 'opus.ogg', 'vorbis.ogg', 'sound.flac'];
      const { cwd, twopop } = folderWith(names.map((src, at) => ({ src, at, gainDb: -12 })));
      for (const name of names) writeFileSync(join(cwd, name), fixture(name));
      expect(readFileSync(bin, 'utf8')).toMatch(/^#!\/usr\/bin\/env node\n/);
      expect(
        JSON.parse(twopop('import -', { input: '#,Name,Start\nM1,glass,1.500\n' }).stdout).tracks[0].markers,
      ).toEqual([{ name: 'glass', at: 1.5 }]);
      for (const line of ['check a.json --json', 'render a.json -o out.wav --json']) {
        const { stdout, stderr, status } = twopop(`${line} --quiet`);
        expect([status, stderr, JSON.parse(stdout).ok]).toEqual([0, '', true]);
      }
    });

    test('makes a video on the test card, with the page that it carries', () => {
      const { cwd, twopop } = folderWith(LOOP, 0.25);
      const { status, stderr } = twopop('video a.json -o out.webm --height 90 --quiet');
      expect([status, stderr]).toEqual([0, '']);
      expect(readFileSync(join(cwd, 'out.webm'), 'latin1')).toMatch(/V_VP9[^]*A_OPUS/);
    });

    test('checks and draws a compressed scene', () => {
      const { cwd, twopop } = folderWith([], 1);
      const tracks = [{ type: 'property', target: 'Crate.positon.x', keys: [{ at: 0, value: 1 }] }];
      writeFileSync(join(cwd, 'a.json'), JSON.stringify({ version: 1, scene: 'set.glb', duration: 0.25, tracks }));
      writeFileSync(join(cwd, 'set.glb'), modelFixture('draco.glb'));
      const runs = ['check a.json --strict', 'video a.json -o out.webm --height 90 --fps 4'].map((line) =>
        twopop(line),
      );
      expect(runs).toMatchObject([1, 0].map((status) => ({ status, stderr: expect.stringContaining('"positon"') })));
    });

    test('refuses M4A by name where there is no ffmpeg', () => {
      const { cwd, twopop } = folderWith([{ src: 'a.m4a', at: 0 }]);
      writeFileSync(join(cwd, 'a.m4a'), fixture('gapless.m4a'));
      const { status, stderr } = twopop('check a.json', { env: { PATH: cwd } });
      expect([status, stderr]).toEqual([
        1,
        expect.stringMatching(/^a\.json:1:\d+: error: .*AAC.*ffmpeg.*\n.*fails.*\n$/),
      ]);
    });

    test.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGTERM', 'SIGKILL'])(
      'leaves the old output when it gets %s',
      async (signal) => {
        const { cwd, isUntouched } = folderWith(LOOP, 3600);
        const child = spawn(process.execPath, [bin, ...'render a.json -o out.wav --depth 16'.split(' ')], {
          cwd,
          stdio: 'ignore',
        });
        await vi.waitUntil(() => readdirSync(cwd).length > 3, { timeout: 30_000, interval: 5 });
        child.kill(signal);
        expect((await once(child, 'exit'))[1]).toBe(signal);
        // Nothing can clear up after the last, so its draft stays.
        expect([readFileSync(join(cwd, 'out.wav'), 'utf8'), isUntouched()]).toEqual([
          'yesterday',
          signal !== 'SIGKILL',
        ]);
      },
    );

    test('leaves a whole document and its draft when the studio is killed in the middle of a save', async () => {
      const { cwd } = folderWith(LOOP, 1);
      const child = spawn(process.execPath, [bin, 'studio', 'a.json', '--port', '0'], { cwd });
      const api = `${String(await once(child.stdout, 'data')).trim()}.twopop/api/`;
      const { id, text: base } = await (await fetch(`${api}file`)).json();
      const text = `${base}\n// ${'x'.repeat(15e6)}`;
      await fetch(`${api}draft?id=${id}`, { method: 'PUT', body: text });

      // At the first sign of writing, whether to the file itself or beside it.
      const watcher = watch(cwd, () => child.kill('SIGKILL'));
      const saved = fetch(`${api}file?id=${id}`, { method: 'PUT', body: JSON.stringify({ base, text }) }).catch(String);
      expect((await once(child, 'exit'))[1]).toBe('SIGKILL');
      watcher.close();
      await saved;
      const [file, draft] = ['a.json', '.a.json.draft'].map((name) => readFileSync(join(cwd, name), 'utf8'));
      console.info(`killed ${file === base ? 'before' : 'after'} the file was moved into place`);
      expect([file === base || file === text, draft === text]).toEqual([true, true]);
    });

    test.skipIf(process.platform === 'win32')('leaves the old output when the disk takes no more', () => {
      const { cwd, isUntouched } = folderWith(LOOP, 60);
      const script = 'ulimit -f 1000; exec "$0" "$1" render a.json -o out.wav';
      const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, bin], { cwd, encoding: 'utf8' });
      expect([status, stderr, isUntouched()]).toEqual([
        1,
        expect.stringMatching(/^twopop: error: out\.wav cannot be written: .*\n$/),
        true,
      ]);
    });
  });
}
