import { Director } from 'twopop';
import { driveTransport, playNotes, shareContext, transportClock } from 'twopop/tone';
import { expect, test } from 'vitest';
import { timelineOf } from '../../support/play.js';

const timeline = timelineOf({ duration: 1 });
const director = new Director(timeline);
const synth = { triggerAttack() {}, toFrequency() {} };
const toneOnAServer = { setContext() {}, getContext: () => ({ rawContext: {} }) };

test.each([
  ['a timeline for a director', () => playNotes(timeline, {}), /needs a Director/],
  ['an instrument with no name', () => playNotes(director, synth), /by name/],
  ['a Map of instruments', () => playNotes(director, new Map()), /by name/],
  ['a look-ahead in milliseconds', () => playNotes(director, {}, { lookAhead: 500 }), /from 0.1 to 10 seconds/],
  ['no Transport to drive', () => driveTransport(director), /Tone\.getTransport\(\)/],
  ['the module for the Transport', () => transportClock(toneOnAServer), /Tone\.getTransport\(\)/],
  ['sharing with no Web Audio', () => shareContext({ Tone: toneOnAServer }), /no Web Audio/],
])('%s is refused with the fix', (_, call, message) => {
  expect(call).toThrow(message);
});
