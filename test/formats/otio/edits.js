// Builds OpenTimelineIO. Times are in frames.
export const time = (value, rate = 24) => ({ OTIO_SCHEMA: 'RationalTime.1', rate, value });
export const range = (start, frames, rate) => ({
  OTIO_SCHEMA: 'TimeRange.1',
  start_time: time(start, rate),
  duration: time(frames, rate),
});

/** A clip of media that starts at `mediaStart` and is 1000 frames long. */
export const clip = (url, start, frames, { mediaStart = 0, rate, ...fields } = {}) => ({
  OTIO_SCHEMA: 'Clip.2',
  name: url,
  source_range: range(mediaStart + start, frames, rate),
  media_references: {
    DEFAULT_MEDIA: {
      OTIO_SCHEMA: 'ExternalReference.1',
      target_url: url,
      available_range: range(mediaStart, 1000, rate),
    },
  },
  active_media_reference_key: 'DEFAULT_MEDIA',
  ...fields,
});
export const gap = (frames) => ({ OTIO_SCHEMA: 'Gap.1', source_range: range(0, frames) });
export const transition = (before, after) => ({
  OTIO_SCHEMA: 'Transition.1',
  in_offset: time(before),
  out_offset: time(after),
});
export const marker = (name, start, frames = 0) => ({
  OTIO_SCHEMA: 'Marker.2',
  name,
  marked_range: range(start, frames),
});
export const video = (children, fields) => ({
  OTIO_SCHEMA: 'Track.1',
  kind: 'Video',
  source_range: null,
  children,
  ...fields,
});
export const audio = (children, fields) => video(children, { kind: 'Audio', ...fields });
export const stack = (children, fields) => ({ OTIO_SCHEMA: 'Stack.1', source_range: null, children, ...fields });
export const timeline = (tracks, { start = time(86400), ...fields } = {}) =>
  JSON.stringify(
    { OTIO_SCHEMA: 'Timeline.1', name: 'Cut', global_start_time: start, tracks: stack(tracks, fields) },
    undefined,
    2,
  );
