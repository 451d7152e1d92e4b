import { showOverlay } from 'twopop/qa';
import { expect, onTestFinished, test } from 'vitest';
import { cueTrack, ramp, rig } from '../../../support/play.js';
import { engineRig } from '../../../runtime/clocks/engine-rig.js';

test('the overlay keeps a missing target after the play, drops missing sound, and starts afresh at the next play', () => {
  const bind = {};
  const play = engineRig({ tracks: [ramp('height', 30)] }, { bind });
  const overlay = showOverlay(play.director);
  onTestFinished(() => overlay.dispose());
  const shown = () => Array.from(overlay.element.shadowRoot.querySelectorAll('#warnings li'), (li) => li.textContent);
  const [noPosition, noTarget] = [expect.stringContaining('no position'), expect.stringContaining('"height"')];

  play.start().run(0.5);
  play.engine.report = () => -1;
  play.run(0.5);
  expect(shown()).toEqual([noPosition, noTarget]);
  play.director.stop();
  expect(shown()).toEqual([noTarget]);
  bind.height = 0;
  play.start();
  expect(shown()).toEqual([]);
});

test("the overlay's trace has the calls of methods that the game kept in variables before showOverlay", async () => {
  const { director } = rig({ duration: 10 });
  const [play, seek, update] = ['play', 'seek', 'update'].map((name) => director[name].bind(director));
  const overlay = showOverlay(director);
  onTestFinished(() => overlay.dispose());
  play();
  update(0);
  seek(5);
  update(16);

  const root = overlay.element.shadowRoot;
  // The file is read from its link, and is not downloaded.
  root.addEventListener('click', (event) => event.preventDefault());
  [...root.querySelectorAll('button')].find(({ textContent }) => textContent === 'Save trace').click();
  const { frames } = await (await fetch(root.querySelector('#files a').href)).json();
  expect(frames).toMatchObject([
    { pictureTime: 0, commands: [{ call: { name: 'play' } }] },
    { pictureTime: 5, commands: [{ call: { name: 'seek', seconds: 5 } }] },
  ]);
});

test("the overlay's export takes the choices that the tester has made", async () => {
  const choices = [{ name: 'long' }, { name: 'short', goTo: 0.8 }];
  const tracks = [{ type: 'wait', waits: [{ name: 'ask', at: 0.2, choices }] }, cueTrack(0.5, 0.9)];
  const play = rig({ duration: 1, tracks });
  const { director } = play;
  const canvas = Object.assign(document.createElement('canvas'), { width: 32, height: 32 });
  const overlay = showOverlay(director, { canvas, fps: 10 });
  play.start().run(0.3);
  director.choose('short');
  play.finish();
  let request = requestAnimationFrame(function tick() {
    request = requestAnimationFrame(tick);
    play.step();
  });
  onTestFinished(() => (cancelAnimationFrame(request), overlay.dispose()));

  const root = overlay.element.shadowRoot;
  [...root.querySelectorAll('button')].find(({ textContent }) => textContent === 'Export').click();
  await expect.poll(() => root.querySelector('#files a[download$=".webm"]'), { timeout: 60_000 }).not.toBeNull();
  expect([play.names, director.choices]).toEqual(['bb', ['short']]);
  root.querySelector('#files button').click();
});
