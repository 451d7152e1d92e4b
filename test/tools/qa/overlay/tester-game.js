/** A game with controls of its own, subtitles, a Tone instrument and a sound effect, none of which twopop's mixer plays. */
import * as Tone from 'tone';
import { compileTimeline, Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { showOverlay } from 'twopop/qa';
import { showSubtitles } from 'twopop/subtitles';
import { playNotes, shareContext } from 'twopop/tone';
import { BEEP } from '../flash-and-beep.js';

const { fields, isToneFirst, skipsAt } = JSON.parse(decodeURIComponent(location.hash.slice(1)));
const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
const ctx = add('canvas', { width: 320, height: 180 }).getContext('2d');
const audio = createMixer({ load: () => BEEP, context: isToneFirst ? shareContext({ Tone }) : undefined });
const context = shareContext({ Tone, context: audio.context });
const timeline = compileTimeline({ version: 1, ...fields }, { audioLengths: { 'beep.wav': 0.05 } });
const director = new Director(timeline, { audio });
const subtitles = showSubtitles(director);
const game = (globalThis.game = { director, warnings: [], outcomes: [] });
director.warning$.subscribe(({ message }) => game.warnings.push(message));
if (skipsAt) director.frame$.subscribe(({ storyTime }) => storyTime > skipsAt && director.skip());
playNotes(director, { lead: new Tone.Synth({ envelope: { release: 0.01 }, volume: -6 }).toDestination() });

const effects = context.createGain();
effects.gain.value = 0.5;
effects.connect(context.destination);
director.cue$.subscribe(() => {
  const shot = context.createOscillator();
  shot.connect(effects);
  shot.start();
  shot.stop(context.currentTime + 0.05);
});

let overlay = showOverlay(director);
const button = (textContent, onclick) => add('button', { textContent, onclick });
const checkbox = (ariaLabel, checked, apply) =>
  add('input', { type: 'checkbox', ariaLabel, checked, onchange: ({ target }) => apply(target.checked) });
add('br');
button('Play', () => director.play().then((outcome) => game.outcomes.push(outcome)));
button('Pause', () => director.pause());
add('input', { type: 'range', max: timeline.duration, step: 'any', value: 0 }).oninput = ({ target }) =>
  director.seek(target.valueAsNumber);
checkbox('Game bypass', false, (isOn) => (director.bypass = isOn));
checkbox('Subtitles', true, (isOn) => (subtitles.element.hidden = !isOn));
checkbox('QA', true, (isOn) => (isOn ? (overlay = showOverlay(director)) : overlay.dispose()));

requestAnimationFrame(function tick(nowMs) {
  requestAnimationFrame(tick);
  director.update(nowMs);
  ctx.fillRect(0, 0, 320, 180);
});
