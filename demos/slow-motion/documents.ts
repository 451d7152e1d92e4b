import type { CinematicDocument } from 'twopop';

const OTHER_MODES = ['varispeed', 'trigger', 'realtime'] as const;
const HINTS = [undefined, 'speech', 'music', 'effects'] as const;

/** How a track takes the dilation. Only `stretch` has a hint. */
export interface Treatment {
  readonly mode: 'stretch' | (typeof OTHER_MODES)[number];
  readonly content?: (typeof HINTS)[number];
}

export const TREATMENTS: readonly Treatment[] = [
  ...HINTS.map((content) => ({ mode: 'stretch' as const, content })),
  ...OTHER_MODES.map((mode) => ({ mode })),
];

/** The built-in RTPC cannot be switched off, so the filters follow this one, which copies it while the switch is on. */
export const MUFFLE_RTPC = 'muffle';
/** From dilation to cutoff, in hertz. */
const MUFFLE_CURVE = [
  { x: 1, y: 20000, shape: 'log' as const },
  { x: 10, y: 600 },
];

export function stemName({ mode, content }: Treatment): string {
  return content ? `${mode} ${content}` : mode;
}

/** The sound under every treatment at once. The stems run side by side, so a solo changes between them with no gap. */
export function playedDocument(src: string, duration: number): CinematicDocument {
  const controls = TREATMENTS.map((each) => ({ target: `${stemName(each)}.lowpassHz`, curve: MUFFLE_CURVE }));
  return {
    version: 1,
    duration,
    tracks: TREATMENTS.map((each) => ({ type: 'audio', name: stemName(each), ...each, clips: [{ src, at: 0 }] })),
    rtpcs: [{ name: MUFFLE_RTPC, min: 1, max: 16, default: 1, controls }],
  };
}

/** The text of the shortest document that sounds like the stem that is solo. */
export function shownDocument(src: string, { mode, content }: Treatment, isMuffled: boolean): string {
  const hint = content ? ` "content": "${content}",` : '';
  const curve = JSON.stringify(MUFFLE_CURVE, undefined, 1).replace(/\s+/g, ' ').slice(2, -2);
  const rtpcs = `,
  "rtpcs": [{ "name": "dilation", "controls": [{ "target": "sound.lowpassHz",
    "curve": [${curve}] }] }]`;
  return `{ "version": 1,
  "tracks": [{ "type": "audio", "name": "sound", "mode": "${mode}",${hint}
    "clips": [{ "src": ${JSON.stringify(src)}, "at": 0 }] }]${isMuffled ? rtpcs : ''} }`;
}
