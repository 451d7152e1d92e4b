import type { Timeline, Warning } from '../../core/index.js';
import type { ClockSource } from '../../runtime/index.js';
import type { OutputDevice } from '../device/output-device.js';
import type { MixGraph } from '../graph/mix-graph.js';
import type { CachedFile } from '../loading/cached-file.js';
import type { SpatialMix } from '../spatial/spatial-mix.js';
import type { PlayKeys } from '../worklet/worklet-protocol.js';
import type { CarriedSounds } from './carried-sounds.js';

/** What a mixer gives to one play. The playback, its loader, its plan and its worklet client all share this. */
export interface PlaybackSettings {
  readonly id: number;
  readonly keys: PlayKeys;
  readonly timeline: Timeline;
  /** Where the play starts. */
  readonly runningTime: number;
  readonly mixer: Pick<ClockSource, 'audioOffset'>;
  readonly device: OutputDevice;
  readonly graph: MixGraph;
  readonly space: SpatialMix | undefined;
  readonly files: ReadonlyMap<string, CachedFile>;
  /** The AudioParams that the RTPCs move, by name. */
  readonly params: ReadonlyMap<string, AudioParam>;
  readonly warn: (warning: Warning) => void;
  readonly carried: CarriedSounds;
  readonly onClose: () => void;
  /** Is called when the play needs its files and panners no more. That is after `onClose` if sound carries on. */
  readonly onSilent: () => void;
}
