// A page that starts a cinematic once its first click has expired, as after a long load.
import { compileTimeline, Director } from 'twopop';
import { createMixer } from 'twopop/audio';

const { navigator, requestAnimationFrame } = globalThis;
const nextFrame = () => new Promise(requestAnimationFrame);
const seen = (globalThis.seen = { codes: [] });
while (!navigator.userActivation.hasBeenActive || navigator.userActivation.isActive) await nextFrame();

// The timeout is longer than the test, so the picture starts only if the block is recognised.
const director = new Director(compileTimeline({ version: 1, duration: 600 }), {
  audio: createMixer(),
  audioTimeout: 500,
});
director.warning$.subscribe(({ code }) => code === 'audio-stalled' || seen.codes.push(code));
void director.play();
for (;;) {
  const { driver, storyTime } = director.update(await nextFrame());
  if (storyTime > 0) seen.driver = driver;
}
