import { showOverlay } from 'twopop/qa';
import { expect, onTestFinished, test } from 'vitest';
import { ramp } from '../../../support/play.js';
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
