import { replayTrace } from 'twopop/qa';

/** Replays a trace from its JSON text. `errors` has each frame's picture time minus the recorded one. */
export async function replayed(trace, timeline, options) {
  const { director, frames, device } = await replayTrace(JSON.stringify(trace), timeline, options);
  const result = { errors: [], cues: [], codes: [], wrongDrivers: 0, device };
  director.cue$.subscribe(({ name }) => result.cues.push(name));
  director.warning$.subscribe(({ code }) => result.codes.push(code));
  for (const { frame, recorded } of frames) {
    if (!recorded.answer && !['playing', 'waiting', 'paused'].includes(recorded.state)) continue;
    result.errors.push(frame.storyTime - recorded.pictureTime);
    if (frame.driver !== recorded.driver) result.wrongDrivers++;
  }
  return result;
}
