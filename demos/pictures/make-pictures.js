/** Remakes the README's pictures in docs/images: `node demos/pictures/make-pictures.js`. It needs ffmpeg. */
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { withSteppedPage } from './stepped-page.js';

const FPS = 16;
/** The excerpt, in English running time: from Otto's threat to the dent in the moon. */
const FROM = 14;
const TO = 31.1;
/** The running time of the still, just after the impact. */
const STILL = 26.3;
/** The still's plot needs ten seconds of play, which start here in the first branch. */
const LEAD_IN = 10.3;

const image = (name) => fileURLToPath(new URL(`../../docs/images/${name}`, import.meta.url));
const position = async (page) => Number(await page.locator('#scrubber').inputValue());

async function playFrom(page, runningTime) {
  await page.locator('#scrubber').fill(String(runningTime), { force: true });
  await page.locator('#scrubber').blur();
  await page.locator('#play').dispatchEvent('click');
}

/** Bypass steps by frame time, which here is exactly one frame of the film. */
async function filmExcerpt(page, step) {
  await page.addStyleTag({ content: '#stage { position: fixed; inset: 0; z-index: 9; max-height: none }' });
  await page.keyboard.press('b');
  await playFrom(page, FROM);
  const frames = [];
  while ((await position(page)) < TO) {
    await step(1000 / FPS);
    if ((await position(page)) > FROM) frames.push(await page.screenshot());
  }
  const options = `-v error -y -framerate ${FPS} -f image2pipe -i - -c:v libwebp -quality 44 -compression_level 5 -loop 0`;
  execFileSync('ffmpeg', [...options.split(' '), image('demo.webp')], { input: Buffer.concat(frames) });
}

/** The page as it plays on the audio clock, with stutter switched on. */
async function photographPage(page, step) {
  await step(0);
  await page.screenshot(); // waits for the shaders
  await playFrom(page, LEAD_IN);
  await page.keyboard.press('s');
  await page.evaluate(async (until) => {
    const { document, stepTo, WebGL2RenderingContext } = globalThis;
    const scrubber = document.getElementById('scrubber');
    const goOn = document.getElementById('go-on');
    // Only the last frame is seen, and on a slow GPU drawing the others would itself be a stall.
    const { prototype } = WebGL2RenderingContext;
    const { drawArrays, drawElements, drawArraysInstanced, clear } = prototype;
    const draws = { drawArrays, drawElements, drawArraysInstanced, clear };
    for (const name of Object.keys(draws)) prototype[name] = () => undefined;
    while (scrubber.valueAsNumber < until) {
      await new Promise((resolve) => setTimeout(resolve, 16));
      stepTo(performance.now());
      if (!goOn.hidden) goOn.click();
    }
    Object.assign(prototype, draws);
    stepTo(performance.now());
  }, STILL);
  await page.screenshot({ path: image('demo.jpg'), quality: 84 });
}

await withSteppedPage({ width: 768, height: 432 }, filmExcerpt);
await withSteppedPage({ width: 1600, height: 900 }, photographPage);
