import { expect, test } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { documentOf, json, twopop, workIn } from './folder.js';

const COMMANDS = ['check', 'import', 'render', 'export'];

test('the help names every command, and every example in any help is understood', async () => {
  workIn({});
  const helps = await Promise.all(['', ...COMMANDS].map((command) => twopop(`${command} --help`)));
  for (const command of COMMANDS) expect(helps[0].out).toMatch(new RegExp(`^  ${command} `, 'm'));
  for (const { out, status } of helps) {
    const examples = [...out.matchAll(/^ {2}twopop (.*)$/gm)].map(([, example]) => example);
    expect([status, examples.length > 1]).toEqual([0, true]);
    // Their files are not here, which is a failure but no misuse.
    for (const example of examples) expect([example, (await twopop(example)).status]).not.toEqual([example, 2]);
  }
  expect((await twopop('--version')).out).toBe(`${manifest.version}\n`);
});

test.each([
  ['', 'Usage: twopop'],
  ['chekc a.json', 'Did you mean check?'],
  ['check', "missing required argument 'document'"],
  ['check a.json b.json', 'too many arguments'],
  ['render a.json', '--output'],
  ['render a.json -o a.wav --depth 8', 'Write 16, 24 or float.'],
  ['render a.json -o a.wav --sample-rate 44.1', 'such as 44100'],
  ['render a.json -o a.wav --stems --limiter', 'cannot be used with'],
  ['import a.csv --bpm fast', 'Write a number from 1 to 1000'],
  ['import a.csv --beats-per-bar 3.5', 'Write a whole number from 1 to 99'],
  ['import a.json --line warn', 'Name it with --into'],
  ['import a.json --into b.json --line warn --at 1', 'Leave out --at, or --line'],
  ['export a.json --language __proto__', 'Write a language tag'],
])('"twopop %s" is a misuse, and says why', async (line, reason) => {
  expect(await twopop(line)).toEqual({ status: 2, out: '', err: expect.stringContaining(reason) });
});

test.each(['check', 'import', 'render -o a.wav', 'export'])(
  '%s names a file that it cannot read, in text or JSON',
  async (line) => {
    workIn({ 'sub/x': '' });
    expect(await twopop(`${line} gone`)).toEqual({
      status: 1,
      out: '',
      err: 'twopop: error: gone cannot be read: there is no such file or folder. Check the path.\n',
    });
    const problems = [{ message: 'sub cannot be read: it is a folder. Name a file.' }];
    expect(await json(`${line} sub`)).toMatchObject({ status: 1, ok: false, err: '', problems });
    expect(await json(`${line} --nonsense`)).toMatchObject({ status: 2, ok: false, problems: [{ code: 'usage' }] });
  },
);

test.each(['export a.json', 'render a.json -o a.mp3', 'video a.json -o a.mp4'])(
  '"twopop %s" is a misuse too, since no document would mend it',
  async (line) => {
    workIn({ 'a.json': documentOf({ duration: 1 }) });
    expect(await json(line)).toMatchObject({ status: 2, ok: false, problems: [{ code: 'usage' }] });
  },
);

test('--json lists the files that were written in one way, whatever the command', async () => {
  workIn({ 'x.txt': '0.5\t0.5\tglass\n', 'b.json': documentOf({}) });
  const expected = [
    ['import x.txt', []],
    ['import x.txt -o a.json', ['a.json']],
    ['import x.txt --into b.json', ['b.json']],
    ['import x.txt --into b.json', []],
    ['export a.json --format reaper', []],
    ['export a.json -o a.csv', ['a.csv']],
    ['render a.json -o a.wav', ['a.wav']],
  ];
  for (const [line, names] of expected)
    expect((await json(line)).files, line).toMatchObject(names.map((file) => ({ file })));
});
