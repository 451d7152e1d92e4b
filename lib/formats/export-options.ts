/** Settings for {@link exportTimeline}. */
export interface ExportOptions {
  /** Subtitles of the timeline's lines, or a list of its markers and cues. */
  readonly format: 'vtt' | 'srt' | 'audacity' | 'reaper';
  /** Use `running`, the default, for a render that includes the slow motion. Use `story` for the unstretched audio. */
  readonly time?: 'story' | 'running';
}

export const EXPORT_FORMATS: readonly ExportOptions['format'][] = ['vtt', 'srt', 'audacity', 'reaper'];
export const TIME_KINDS: readonly NonNullable<ExportOptions['time']>[] = ['story', 'running'];
