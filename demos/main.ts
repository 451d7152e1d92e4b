import { Director, type Timeline } from 'twopop';
import { createMixer, loadTimeline } from 'twopop/audio';
import { bindScene } from 'twopop/three';
import { dub } from './dub.js';
import { Game } from './game/game.js';
import { View } from './game/view.js';
import { LipSync } from './lip-sync.js';
import { Page } from './ui/page.js';
import { fail, warn } from './ui/warnings.js';

const DOCUMENT_URL = new URL('sync-test.jsonc', document.baseURI).href;

const game = new Game();
// `?resolution=full` keeps the view from trading sharpness for speed.
const view = View.open(document.querySelector('canvas')!, { adapts: !location.search.includes('resolution=full') });
const mixer = createMixer({ limiter: true });
// Without Web Audio a mixer has no context, and the director falls back to frame time.
const context = typeof AudioContext === 'undefined' ? undefined : mixer.context;
const page = new Page({ context, hasPicture: view !== undefined, onJump: () => game.sparks.clear() });
const stage = bindScene(game.scene, { gameCamera: game.camera, targets: { letterbox: page.letterbox } });

function direct(timeline: Timeline): Director {
  const director = new Director(timeline, { audio: mixer, bind: stage });
  director.cue$.subscribe(({ name }) => game.trigger(name));
  director.warning$.subscribe(({ message }) => warn(message));
  page.control(director);
  return director;
}

const timeline = await loadTimeline(DOCUMENT_URL).catch(fail);
const lips = new LipSync(timeline.lines, DOCUMENT_URL);
let director = direct(timeline);

requestAnimationFrame(function tick(now) {
  requestAnimationFrame(tick);
  const frame = director.update(now);
  game.step(frame.delta);
  lips.move(game.robots, frame.storyTime);
  view?.resize(game.camera, now);
  view?.draw(game.scene, stage.camera ?? game.camera);
});

page.onFile(async (file) => {
  const dubbed = await dub(DOCUMENT_URL, file);
  director.dispose();
  director = direct(dubbed.timeline);
  lips.follow(dubbed.audio, dubbed.at);
});
