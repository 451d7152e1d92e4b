// Plays by itself and reports through the console, because a script sent by the test would count as a gesture.
import { Object3D, Scene } from 'three';
import { Director } from 'twopop';
import { createMixer, loadTimeline } from 'twopop/audio';
import { bindScene } from 'twopop/three';

const query = new URLSearchParams(location.search);
const scene = new Scene().add(Object.assign(new Object3D(), { name: 'Door' }));
const streaming = { workerUrl: query.get('worker') ?? undefined, streamAbove: query.has('stream') ? 1 : undefined };
const mixer = createMixer({ workletUrl: query.get('worklet') ?? undefined, ...streaming });
const analyser = mixer.output.connect(new AnalyserNode(mixer.context));
const director = new Director(await loadTimeline('/scenes/intro.json', streaming), {
  audio: mixer,
  bind: bindScene(scene),
});
const report = { warnings: [], drivers: [], slowest: 1, peak: 0, loadingMs: 0 };
director.loop = query.has('until-heard');
director.warning$.subscribe((warning) => {
  report.warnings.push(warning);
  console.info('warned');
});

let firstMs;
requestAnimationFrame(function draw(now) {
  const { driver, state, timeScale } = director.update(now);
  const samples = new Float32Array(analyser.fftSize);
  analyser.getFloatTimeDomainData(samples);
  firstMs ??= now;
  if (state === 'loading') report.loadingMs = now - firstMs;
  if (state === 'playing' && report.drivers.at(-1) !== driver) report.drivers.push(driver);
  report.slowest = Math.min(report.slowest, timeScale);
  report.peak = Math.max(report.peak, ...samples);
  if (driver === 'audio' && report.peak > 0.4) director.loop = false;
  requestAnimationFrame(draw);
});
const outcome = await director.play();
console.info(JSON.stringify({ ...report, outcome, doorY: scene.children[0].position.y }));
