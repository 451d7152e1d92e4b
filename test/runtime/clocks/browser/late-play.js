// A page that starts a cinematic once its first click has expired, as after a long load.
import { compileTimeline, Director } from 'twopop';
import { createMixer } from 'twopop/audio';

const { navigator, requestAnimationFrame } = globalThis;
const nextFrame = () => new Promise(requestAnimationFrame);
const seen = (globalThis.seen = { codes: [] });
while (!navigator.userActivation.hasBeenActive || navigator.userActivation.isActive) await nextFrame();

const audio = createMixer();
const realNow = performance.now.bind(performance);
let [pageMs, lastMs, lastTime] = [realNow(), realNow(), 0];
// While the device runs, the page's clock follows it. A busy machine can then starve the device without making a stall.
performance.now = () => {
  const [ms, time] = [realNow(), audio.context.currentTime];
  pageMs += audio.context.state === 'running' ? (time - lastTime) * 1000 : ms - lastMs;
  [lastMs, lastTime] = [ms, time];
  return pageMs;
};

// The timeout is longer than the test, so the picture starts only if the block is recognised.
const director = new Director(compileTimeline({ version: 1, duration: 600 }), { audio, audioTimeout: 500 });
director.warning$.subscribe(({ code }) => seen.codes.push(code));
void director.play();
for (;;) {
  await nextFrame();
  const { driver, storyTime } = director.update(performance.now());
  if (storyTime > 0) seen.driver = driver;
}
