import { dialogue, waitTrack } from '../../support/scripts.js';

/**
 * A question at 1 s. `more` plays from 2 to 3 s, stops at the wait `nod`, and returns to the question. `leave`, which is
 * the default, plays from 5 s to the end at 6 s. `again` asks again at once.
 */
export const hub = (question) => ({
  name: 'hub',
  duration: 6,
  dilation: [{ from: 2.1, to: 2.3, speed: 0.5 }],
  tracks: [
    waitTrack(
      {
        name: 'topic',
        at: 1,
        default: 'leave',
        choices: [
          { name: 'more', goTo: 2 },
          { name: 'leave', goTo: 5 },
          { name: 'again', goTo: 'topic' },
        ],
        ...question,
      },
      { name: 'nod', at: 2.8 },
    ),
    { type: 'jump', jumps: [{ at: 3, goTo: 'topic' }] },
    {
      type: 'cue',
      cues: Object.entries({ a: 0.5, m: 2.5, z: 5.5 }).map(([name, at]) => ({ name, at, kind: 'state' })),
    },
    dialogue(Object.entries({ Well: 0.1, More: 2.05, Bye: 5.05 }).map(([text, at]) => ({ text, at, duration: 0.6 }))),
  ],
});
