// Each player loads the score's soundtrack, and gives its AudioContext and a `play` that resolves when the picture ends.
// It calls `flash(index)` in the frame in which it believes that a beep is due. All have their default settings.

/** Unity's default `maximumDeltaTime`. */
const LONGEST_DELTA = 1 / 3;

/** Calls `draw` on each frame until it returns true. */
function eachFrame(draw) {
  return new Promise((resolve) => {
    const frame = (now) => (draw(now) ? resolve() : requestAnimationFrame(frame));
    requestAnimationFrame(frame);
  });
}

/** For a player that has a position and no events. */
function flashesUpTo(beeps, flash) {
  let next = 0;
  return (storyTime) => {
    while (beeps[next] <= storyTime) flash(next++);
  };
}

async function twopop({ src, beeps, duration, dilation, latencyHint }, flash) {
  const { compileTimeline, Director } = await import('twopop');
  const { createMixer } = await import('twopop/audio');
  const context = new AudioContext({ latencyHint });
  const timeline = compileTimeline({
    version: 1,
    duration,
    dilation: [{ at: 0, dilation }],
    tracks: [
      { type: 'audio', clips: [{ src, at: 0 }] },
      { type: 'cue', cues: beeps.map((at, index) => ({ at, name: String(index) })) },
    ],
  });
  const director = new Director(timeline, { audio: createMixer({ context }) });
  const warnings = [];
  director.cue$.subscribe(({ name }) => flash(Number(name)));
  director.warning$.subscribe(({ code }) => warnings.push(code));
  eachFrame((now) => director.update(now).state === 'finished');
  return { context, warnings, play: () => director.play() };
}

/** Starts the sound in the first frame, and adds up frame times from there. Slow motion lowers the pitch. */
async function deltaTime({ src, beeps, duration, dilation, latencyHint }, flash) {
  const context = new AudioContext({ latencyHint });
  const buffer = await context.decodeAudioData(await (await fetch(src)).arrayBuffer());
  const source = new AudioBufferSourceNode(context, { buffer, playbackRate: 1 / dilation });
  source.connect(context.destination);
  const show = flashesUpTo(beeps, flash);
  let storyTime = 0;
  let last;
  function draw(now) {
    if (last === undefined) source.start();
    else storyTime += Math.min((now - last) / 1000, LONGEST_DELTA) / dilation;
    last = now;
    show(storyTime);
    return storyTime >= duration;
  }
  return { context, play: () => eachFrame(draw) };
}

/** A Player synced to the Transport, and Draw for the picture, as Tone's manual has it. Slow motion lowers the pitch. */
async function tone({ src, beeps, duration, dilation, latencyHint }, flash) {
  const Tone = await import('tone');
  Tone.setContext(new Tone.Context({ latencyHint }), true);
  const transport = Tone.getTransport();
  const player = new Tone.Player({ playbackRate: 1 / dilation }).toDestination();
  await player.load(src);
  player.sync().start(0);
  beeps.forEach((at, index) => {
    transport.schedule((time) => Tone.getDraw().schedule(() => flash(index), time), at * dilation);
  });
  const ended = new Promise((resolve) => transport.schedule(resolve, duration * dilation));
  // The manual advises starting a little ahead.
  return { context: Tone.getContext().rawContext, play: () => (transport.start('+0.1'), ended) };
}

/** A sequence with `attachAudio`. Slow motion is its `rate`, which lowers the pitch. */
async function theatre({ src, beeps, duration, dilation, latencyHint }, flash) {
  const { getProject, onChange } = await import('@theatre/core');
  const context = new AudioContext({ latencyHint });
  const scene = {
    staticOverrides: { byObject: {} },
    sequence: { type: 'PositionalSequence', length: duration, subUnitsPerUnit: 60, tracksByObject: {} },
  };
  const project = getProject('Sync', {
    state: { definitionVersion: '0.4.0', revisionHistory: [], sheetsById: { Scene: scene } },
  });
  await project.ready;
  const { sequence } = project.sheet('Scene');
  await sequence.attachAudio({ source: src, audioContext: context });
  onChange(sequence.pointer.position, flashesUpTo(beeps, flash));
  return { context, play: () => sequence.play({ rate: 1 / dilation }) };
}

export const PLAYERS = { twopop, 'delta-time': deltaTime, tone, theatre };
