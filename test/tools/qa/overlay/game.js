/** A small game with the overlay. It draws with WebGL, in a callback of its own, and keeps no drawing buffer. */
import { compileTimeline, Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { showOverlay } from 'twopop/qa';
import { BEEP } from '../flash-and-beep.js';

const {
  fields,
  drawMs = 0,
  disposes,
  slips,
  cueSeeksTo,
  startsInJob,
  options,
} = JSON.parse(decodeURIComponent(location.hash.slice(1)));
const canvas = document.body.appendChild(Object.assign(document.createElement('canvas'), { width: 320, height: 180 }));
const gl = canvas.getContext('webgl2');
const card = { flash: 0 };
const audio = createMixer({ load: () => BEEP });
const timeline = compileTimeline({ version: 1, ...fields }, { audioLengths: { 'beep.wav': 0.05 } });
const director = new Director(timeline, { audio, bind: { card } });
const game = (globalThis.game = { director, cues: [], events: [], overlay: showOverlay(director, options) });
director.cue$.subscribe(({ name }) => game.cues.push(name));
if (cueSeeksTo) director.cue$.subscribe(() => director.seek(cueSeeksTo));
if (slips) director.frame$.subscribe(({ storyTime }) => (audio.audioOffset = storyTime > 0.5 ? slips : 0));
for (const type of ['click', 'visibilitychange'])
  document.addEventListener(type, () => game.events.push(`${type} ${document.hidden}`));

requestAnimationFrame(function update(now) {
  requestAnimationFrame(update);
  director.update(now);
});
requestAnimationFrame(function draw() {
  requestAnimationFrame(draw);
  for (const endMs = performance.now() + drawMs * Math.random(); performance.now() < endMs;);
  gl.clearColor(card.flash, card.flash, card.flash, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
});

if (startsInJob)
  await new Promise((resolve) => director.frame$.subscribe(({ state }) => state === 'playing' && resolve()));
game.outcome = await director.play();
if (disposes) director.dispose();
