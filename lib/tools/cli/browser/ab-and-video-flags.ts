import {
  CAST,
  CHOOSE,
  type CommandDefinition,
  DOCUMENT_FLAGS,
  type Flag,
  integerFrom,
  LANGUAGE,
  numberFrom,
  parsedBy,
} from '../command-definition.js';

const ADDRESS = parsedBy(
  (text) => (/^https?:\/\//i.test(text) && URL.canParse(text) ? text : undefined),
  'Write an address that starts with http:// or https://.',
);
/** A game's page has its own document, scene and language. */
const NOT_FOR_A_PAGE = ['scene', 'card', 'cast', 'language', 'subtitleLanguage', 'root', 'trackType', 'animations'];

const PLAY_FLAGS: readonly Flag[] = [
  ['--scene <model>', 'a glTF file to play on, in place of the document\'s "scene"'],
  ['--card', 'play on the test card, as a document with no scene does', { conflicts: ['scene'] }],
  [
    '--page <url>',
    "play in the game's own page, which must call showOverlay",
    { ...ADDRESS, conflicts: NOT_FOR_A_PAGE },
  ],
  ['--height <pixels>', 'the height of the picture', integerFrom(16, 4320, 720)],
  ['--no-subtitles', 'leave the subtitles out of the picture'],
  ['--language <tag>', "the language that is spoken; by default, the document's", LANGUAGE],
  ['--subtitle-language <tag>', 'the language of the subtitles; by default, the one that is spoken', LANGUAGE],
  CHOOSE,
  CAST,
  ['--browser <path>', 'the Chromium, Chrome or Edge to use'],
  [
    '--timeout <seconds>',
    'give up on a page that stands still for this long',
    { ...numberFrom(1, 86400), default: 60 },
  ],
  ...DOCUMENT_FLAGS,
];

const DOCUMENT_OR_PAGE: Pick<CommandDefinition, 'argument' | 'findMisuse'> = {
  argument: ['[document]', 'the document to play; leave it out with --page'],
  findMisuse(file, { page }) {
    if (file === undefined) return page === undefined ? 'name a document, or give --page' : undefined;
    return page === undefined ? undefined : 'a page has its own document; leave out one of them';
  },
};

export const AB: CommandDefinition = {
  name: 'ab',
  summary: 'play in sync and in bypass, and write a side-by-side video and a report',
  description:
    'Plays a cinematic twice in a browser with no window, in real time and under the same stalls: in sync, and in bypass. It writes index.html, ab.webm and report.json, and the video and the trace of each play.',
  ...DOCUMENT_OR_PAGE,
  flags: [
    ['-o, --output <folder>', 'the folder to write the files to', { isRequired: true }],
    ['--max-drift-ms <ms>', 'exit with 1 if the play in sync drifts by more, or loses its sound', numberFrom(0, 1e6)],
    [
      '--seed <number>',
      'decides when the stalls come, and how long they are',
      { ...integerFrom(0, 2 ** 32 - 1, 7), default: 1 },
    ],
    ['--no-stalls', 'inject no stalls'],
    ...PLAY_FLAGS,
  ],
  examples: [
    'intro.json -o report',
    'intro.json -o report --card --max-drift-ms 40',
    "--page 'http://localhost:5173/?qa' -o report",
  ],
  load: async () => (await import('./ab.js')).ab,
};

export const VIDEO: CommandDefinition = {
  name: 'video',
  summary: 'write a frame-perfect video, with the soundtrack and the subtitles',
  description:
    'Draws every frame of a cinematic in a browser with no window, however long each takes, and writes a WebM video. The soundtrack is that of render, with the limiter.',
  ...DOCUMENT_OR_PAGE,
  flags: [
    ['-o, --output <file>', 'the .webm file', { isRequired: true }],
    ['--fps <rate>', "frames a second; by default the document's, or else 60", numberFrom(1, 240)],
    ...PLAY_FLAGS,
  ],
  examples: [
    'intro.json -o intro.webm --scene set.glb --fps 24',
    "--page 'http://localhost:5173/?qa' -o trailer.webm --no-subtitles",
  ],
  load: async () => (await import('./video.js')).video,
};
