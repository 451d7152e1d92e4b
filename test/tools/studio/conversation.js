/** A document with two shots and a question, and the shot that it uses. "yes" plays 2 to 4 s, and "no" 4 to 5 s. */
export const SHOT = {
  version: 1,
  tracks: [
    { type: 'dialogue', speaker: 'Speaker', lines: [{ id: 'warn', at: 0.5, duration: 1, text: 'Down!' }] },
    { type: 'cue', cues: [{ name: 'flinch', at: 1 }] },
    {
      type: 'property',
      target: 'Speaker.position.x',
      keys: [
        { at: 0, value: 0 },
        { at: 2, value: 2 },
      ],
    },
  ],
};

export const CONVERSATION = {
  version: 1,
  tracks: [
    {
      type: 'sequence',
      clips: [
        { id: 's1', src: 'shots/talk.json', at: 0, cast: { Speaker: 'Box' } },
        { id: 's2', src: 'shots/talk.json', at: 's1.end', cast: { Speaker: 'Box' } },
      ],
    },
    {
      type: 'wait',
      waits: [
        {
          name: 'answer',
          at: 's1.end',
          default: 'no',
          choices: [
            { name: 'yes', text: 'I will go.', goTo: 's2' },
            { name: 'no', text: 'Never.', goTo: 'refuse' },
            { name: 'what', goTo: 'answer' },
          ],
        },
      ],
    },
    { type: 'jump', jumps: [{ at: 'refuse', goTo: 'after' }] },
    {
      type: 'marker',
      markers: [
        { name: 'refuse', at: 's2.end' },
        { name: 'after', at: 'refuse+1', duration: 0.5 },
      ],
    },
    { type: 'cue', cues: [{ name: 'blast', at: 's2/warn.end+0.25' }] },
    {
      type: 'property',
      target: 'Box.position.y',
      keys: [
        { at: 0, value: 0, ease: 'step' },
        { at: 'refuse+0.1', value: 3 },
      ],
    },
  ],
};
