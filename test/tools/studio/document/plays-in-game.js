import { secondsIn } from '../open-session.js';
import { compileTimeline, Director } from 'twopop';
import * as v from 'valibot';
import { filmSet } from '../film-set.js';

/** A game's own type, whose code trusts its schema too far. */
export const sparks = {
  type: 'sparks',
  schema: v.looseObject({}),
  compile: ({ bursts }, context) => context.times(bursts, ['bursts']),
};
const LANGUAGES = [undefined, 'en', 'de', 'fr'];

/** Whether a game can compile the document and start to play it, in every language. */
export function playsInGame(document) {
  const sources = [...JSON.stringify(document).matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(([, text]) => text);
  const audioLengths = Object.fromEntries(sources.map((src) => [src, secondsIn(src)]));
  return LANGUAGES.every((language) => {
    try {
      const options = { language, audioLengths, animations: filmSet().animations, trackTypes: [sparks] };
      const director = new Director(compileTimeline(document, options));
      void director.play();
      director.update(0);
      director.dispose();
      return true;
    } catch {
      return false;
    }
  });
}
