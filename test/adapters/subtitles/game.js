/** A page with a director whose frames the test steps, and with listeners such as a game has. */
import { showSubtitles } from 'twopop/subtitles';
import { rig, timelineOf } from '../../support/play.js';

const heard = [];
addEventListener('keydown', ({ key }) => heard.push(key));
addEventListener('click', () => heard.push('click'));
addEventListener('securitypolicyviolation', ({ violatedDirective }) => heard.push(violatedDirective));

/** Plays a document up to its first question. `options` of null leave the overlay to the test. */
function start(fields, options, focusedId) {
  globalThis.director?.dispose();
  const play = rig(timelineOf(fields));
  const overlay = options && showSubtitles(play.director, options);
  Object.assign(globalThis, { play, overlay, director: play.director });
  document.getElementById(focusedId).focus();
  play.start().run(1.2, 10);
  heard.length = 0;
}

Object.assign(globalThis, { heard, start, showSubtitles });
