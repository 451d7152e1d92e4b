/** A small game with a track type of its own, which mounts the studio. */
import { defineTrack, Director } from 'twopop';
import { createMixer, loadTimeline } from 'twopop/audio';
import { mountStudio } from 'twopop/studio';
import { showSubtitles } from 'twopop/subtitles';
import * as v from 'valibot';

const shake = defineTrack({
  type: 'shake',
  schema: v.strictObject({
    type: v.literal('shake'),
    hits: v.array(
      v.strictObject({
        at: v.union([v.number(), v.string()]),
        size: v.pipe(v.number(), v.maxValue(9, 'A shake goes up to 9.')),
        axis: v.optional(v.picklist(['x', 'y'])),
      }),
    ),
  }),
  compile: ({ hits }, context) => context.times(hits, ['hits']).map((at, index) => ({ ...hits[index], at })),
  bind: (hits, context) => context.bindNumber('view.shake', (time) => hits.findLast(({ at }) => at <= time)?.size ?? 0),
});

const world = { view: { shake: 0 }, door: { open: 0.25 } };
const canvas = Object.assign(document.createElement('canvas'), { width: 1280, height: 720 });
document.body.append(canvas);
const timeline = await loadTimeline('/scenes/a.json', { trackTypes: [shake] });
const director = new Director(timeline, { audio: createMixer(), bind: world });
const game = (globalThis.game = { world, keys: [] });
addEventListener('keydown', ({ key }) => game.keys.push(key));
requestAnimationFrame(function tick(now) {
  requestAnimationFrame(tick);
  director.update(now);
});
showSubtitles(director);
director.loop = true;
director.play().then((outcome) => (game.outcome = outcome));
// With "#object" in its address, it hands over the document itself.
game.studio = await mountStudio(director, location.hash === '#object' ? { version: 1, duration: 2 } : '/scenes/a.json');
game.director = director;
