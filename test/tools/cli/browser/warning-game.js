/** A game whose cinematic keys a property that does not exist, and which handles its warnings itself. With `?stops`, it stops the play at the first one. */
import { compileTimeline, Director } from 'twopop';
import { showOverlay } from 'twopop/qa';

const canvas = document.body.appendChild(document.createElement('canvas'));
const tracks = [{ type: 'property', target: 'door.angel', keys: [{ at: 0, value: 1 }] }];
const director = new Director(compileTimeline({ version: 1, duration: 0.3, tracks }), { bind: { door: { angle: 0 } } });
director.warning$.subscribe(() => location.search === '?stops' && director.stop());
showOverlay(director, { canvas });
requestAnimationFrame(function tick(nowMs) {
  requestAnimationFrame(tick);
  director.update(nowMs);
  canvas.getContext('2d').fillRect(0, 0, 10, 10);
  console.warn('THREE.Material: a warning on every frame.');
  console.warn("The game's own logging.");
});
