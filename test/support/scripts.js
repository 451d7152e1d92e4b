/** Dialogue for tests. */

export const dialogue = (lines, track) => ({ type: 'dialogue', lines, ...track });

export const waitTrack = (...waits) => ({ type: 'wait', waits });

export const cuesAt = (times) => ({ type: 'cue', cues: Object.entries(times).map(([name, at]) => ({ name, at })) });

/** A line with text and a recording in English and in German. The files are `en/<id>` and `de/<id>`. */
export const bilingual = (id, at, fields) => ({
  id,
  at,
  text: { en: `${id} in English`, de: `${id} auf Deutsch` },
  audio: { en: `en/${id}`, de: `de/${id}` },
  ...fields,
});

/** A file that holds one value. */
export const steady = (seconds, value = 1, sampleRate = 8000) => ({
  sampleRate,
  channels: [new Float32Array(Math.round(seconds * sampleRate)).fill(value)],
});
