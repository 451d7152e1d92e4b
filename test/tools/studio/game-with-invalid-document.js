/** A game that opens the studio even though its document does not load, as the manual says to. */
import { compileTimeline, Director } from 'twopop';
import { createMixer, loadTimeline } from 'twopop/audio';
import { mountStudio } from 'twopop/studio';

const world = { door: { open: 0 } };
const timeline = await loadTimeline('/scenes/a.json').catch(() => compileTimeline({ version: 1 }));
const director = new Director(timeline, { audio: createMixer(), bind: world });
requestAnimationFrame(function tick(now) {
  requestAnimationFrame(tick);
  director.update(now);
});
await mountStudio(director, '/scenes/a.json');
globalThis.game = { world, mount: (document) => mountStudio(director, document) };
