// Flash minus beep, measured from outside the page, for twopop and its peers.
import { findCommand } from '../../../.ci/find-program.js';
import { heading, row } from '../table.js';
import { BROWSERS } from './browsers.js';
import { BEEPS, CONDITIONS } from './conditions.js';
import { PLAYERS } from './page/players.js';
import { withScreeningRoom } from './screening-room.js';
import { take } from './take.js';

const MOST_TAKES = 3;
/** Each program, and the Debian package that has it. */
const PROGRAMS = { Xvfb: 'xvfb', pulseaudio: 'pulseaudio', pactl: 'pulseaudio-utils', ffmpeg: 'ffmpeg' };

export const SYNC_FILTERS = [BROWSERS, PLAYERS, CONDITIONS].flatMap(Object.keys);

/** The names in a table that are among the words, or the usual ones if none is. */
function chosen(table, words, leftOut = []) {
  const names = Object.keys(table).filter((name) => words.includes(name));
  return names.length > 0 ? names : Object.keys(table).filter((name) => !leftOut.includes(name));
}

const signed = (ms) => (ms === undefined ? '' : `${ms < 0 ? '' : '+'}${ms.toFixed(1)}`);

/** The first take with clean sound, or else the last; and what spoiled each one. */
async function cleanTake(takeOnce) {
  const glitches = [];
  for (;;) {
    const result = await takeOnce();
    if (result.glitch) glitches.push(result.glitch);
    if (!result.glitch || glitches.length === MOST_TAKES) return { ...result, glitches };
  }
}

function notesOn({ glitch, glitches, warnings }) {
  const notes = warnings.map((code) => `warned ${code}`);
  if (glitches.length > 0) notes.push(`${glitch ? 'NO CLEAN TAKE' : 'retaken'} (${glitches.join('; ')})`);
  return notes.join(', ');
}

async function measureIn(room, name, words) {
  const { open, targetMs, leavesOut } = BROWSERS[name];
  let { browser, page } = await open(room.env);
  async function takeOnce(player, condition) {
    const result = await take(room, page, player, condition);
    if (result.hasHung) {
      await browser.close();
      ({ browser, page } = await open(room.env));
    }
    return result;
  }

  try {
    const version = /[\d.]+$/.exec(await browser.version());
    heading(
      `Flash minus beep in ${name} ${version}, in ms; * misses twopop's target of ${targetMs[0]} to +${targetMs[1]}`,
      ...[
        'condition',
        'player',
        'median',
        'p10 to p90',
        'worst',
        `pairs of ${BEEPS}`,
        'outputLatency',
        'frame to screen',
        'notes',
      ],
    );
    for (const condition of chosen(CONDITIONS, words, leavesOut)) {
      for (const player of chosen(PLAYERS, words)) {
        const result = await cleanTake(() => takeOnce(player, condition));
        const { medianMs, p10Ms, p90Ms, worstMs, pairs, outputLatency } = result;
        const misses = !(medianMs >= targetMs[0] && medianMs <= targetMs[1]);
        row(
          condition,
          player,
          signed(medianMs) + (misses ? '*' : ''),
          pairs > 0 ? `${signed(p10Ms)} to ${signed(p90Ms)}` : '',
          signed(worstMs),
          pairs,
          outputLatency && 1000 * outputLatency,
          result.toScreenMs?.toFixed(0),
          notesOn(result),
        );
      }
    }
  } finally {
    await browser.close();
  }
}

export async function sync(words) {
  const missing = Object.keys(PROGRAMS).filter((name) => !findCommand(name));
  if (missing.length > 0) {
    const packages = missing.map((name) => PROGRAMS[name]).join(' ');
    console.log(`\nSync is left out: it needs Linux with ${missing.join(', ')} (apt install ${packages}).`);
    return;
  }
  console.log(
    `\nAbove 0, the picture is late. A take is made again if its beeps are not spaced as in the file, or its page hangs; there are at most ${MOST_TAKES}.`,
  );
  await withScreeningRoom(async (room) => {
    for (const name of chosen(BROWSERS, words)) {
      if (await BROWSERS[name].find()) await measureIn(room, name, words);
      else console.log(`\nSync in ${name} is left out. ${BROWSERS[name].howToGet}`);
    }
  });
}
