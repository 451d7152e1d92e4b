/**
 * Stand-ins for Wwise and FMOD Studio. As in both engines, a command waits in a queue until the engine's next update,
 * and a query tells the state as of the last one. `heard()` gives the position in ms of each sound that is audible.
 */

export function wwise() {
  const queue = [];
  const voices = new Map();
  let lastId = 0;
  let stretch = 100;
  const [Stop, Pause, Resume] = [0, 1, 2];
  const SoundEngine = {
    PostEvent() {
      const id = ++lastId;
      queue.push(() => voices.set(id, { ms: 0, isPaused: false }));
      return id;
    },
    ExecuteActionOnPlayingID(action, id) {
      queue.push(() => {
        if (action === Stop) voices.delete(id);
        else if (voices.has(id)) voices.get(id).isPaused = action === Pause;
      });
    },
    SeekOnEvent(_event, _object, ms, _toMarker, id) {
      queue.push(() => voices.forEach((voice, key) => (id === 0 || id === key) && (voice.ms = ms)));
    },
    SetRTPCValue: (_name, value) => void queue.push(() => (stretch = value)),
    GetSourcePlayPosition(id, out) {
      if (!voices.has(id)) return 2;
      out.value = Math.floor(voices.get(id).ms);
      return 1;
    },
  };
  const AK = {
    SoundEngine,
    AK_Success: 1,
    AK_EnableGetSourcePlayPosition: 0x100000,
    AkActionOnEventType_Stop: Stop,
    AkActionOnEventType_Pause: Pause,
    AkActionOnEventType_Resume: Resume,
  };
  const audible = () => [...voices.values()].filter((voice) => !voice.isPaused);
  return {
    globals: { AK },
    heard: () => audible().map((voice) => voice.ms),
    update(ms) {
      for (const command of queue.splice(0)) command();
      for (const voice of audible()) voice.ms += (ms * 100) / stretch;
    },
  };
}

export function fmod() {
  const FMOD = { OK: 0, STUDIO_PLAYBACK_PLAYING: 0, STUDIO_PLAYBACK_STOPPED: 2, STUDIO_STOP_IMMEDIATE: 1 };
  const queue = [];
  const event = { ms: 0, isPlaying: false, isPaused: false, pitch: 1 };
  const later = (change) => (queue.push(change), FMOD.OK);
  const answer = (out, value) => ((out.val = value), FMOD.OK);
  const instance = {
    start: () => later({ isPlaying: true, ms: 0 }),
    stop: () => later({ isPlaying: false }),
    setPaused: (isPaused) => later({ isPaused }),
    setPitch: (pitch) => later({ pitch }),
    setTimelinePosition: (ms) => later({ ms }),
    getTimelinePosition: (out) => answer(out, Math.floor(event.ms)),
    getPlaybackState: (out) =>
      answer(out, event.isPlaying ? FMOD.STUDIO_PLAYBACK_PLAYING : FMOD.STUDIO_PLAYBACK_STOPPED),
  };
  const isAudible = () => event.isPlaying && !event.isPaused;
  return {
    globals: { FMOD, instance },
    heard: () => (isAudible() ? [event.ms] : []),
    update(ms) {
      Object.assign(event, ...queue.splice(0));
      if (isAudible()) event.ms += ms * event.pitch;
    },
  };
}
