interface LaneStyle {
  readonly colour: string;
  /** What one of the lane's items is called. */
  readonly noun: string;
  /** What the track is for, as the list of track types shows it. */
  readonly purpose?: string;
}

const STYLES: Readonly<Record<string, LaneStyle>> = {
  dilation: { colour: '#ffb454', noun: 'key' },
  audio: { colour: '#4cc38a', noun: 'clip', purpose: 'Music, effects or a whole recording' },
  dialogue: { colour: '#4fb8d9', noun: 'line', purpose: 'Lines and subtitles' },
  mouth: { colour: '#4fb8d9', noun: 'key', purpose: 'Lip sync' },
  property: { colour: '#a48bfa', noun: 'key', purpose: 'Keys for any value of the scene' },
  animation: { colour: '#6c9cff', noun: 'clip', purpose: "A model's own clips" },
  camera: { colour: '#f283b4', noun: 'cut', purpose: 'Cuts and blends' },
  cue: { colour: '#f0d35a', noun: 'cue', purpose: 'Events for the game' },
  sequence: { colour: '#d9b382', noun: 'shot', purpose: 'Other documents, as shots' },
  marker: { colour: '#8fd06a', noun: 'marker', purpose: 'Names for times' },
  wait: { colour: '#ff8a65', noun: 'wait', purpose: 'Stops until it is released or answered' },
  jump: { colour: '#ffab91', noun: 'jump', purpose: 'Goes on from another time' },
  note: { colour: '#d98cf0', noun: 'note', purpose: 'For a Tone.js instrument' },
  rtpc: { colour: '#56cfc0', noun: 'key', purpose: 'A parameter of the sound' },
};
const OWN_TYPE = { colour: '#a9b2c3', noun: 'item', purpose: "One of the game's own" };

/** How the studio shows a type of lane. */
export function styleOf(type: string): LaneStyle {
  return Object.hasOwn(STYLES, type) ? STYLES[type]! : OWN_TYPE;
}
