import { availableParallelism } from 'node:os';
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { bundle } from './.ci/embedded-code.js';
import { findFirefox, HOW_TO_GET_FIREFOX } from './.ci/find-firefox.js';
import { findWebKit, HOW_TO_GET_WEBKIT } from './.ci/find-webkit.js';
import { oldestPeerProjects } from './.ci/oldest-peers.js';
import { sourceConfig } from './.ci/source-config.js';
import { stockFirefox, stockWebKit } from './test/support/browsers/browser-providers.js';
import { launchOptions } from './test/support/browsers/chromium.js';
import { decodeVideo, hasFfmpeg } from './test/support/decoded-video.js';
import { testFiles } from './test/support/test-files-plugin.js';

const IN_ALL_BROWSERS = 'test/**/*.browsers.test.js';
const IN_CHROMIUM = ['test/**/*.browser.test.js', IN_ALL_BROWSERS];
/** The files that are too slow for `npm test`. */
const LONG = 'test/**/*.long.*';
/**
 * The code under these tests keeps no global state, and they mock no module. They can therefore share their imports,
 * which take longer than most tests do.
 */
const STATELESS =
  'test/{core,compiler,runtime,adapters,audio/dsp,audio/renderer,audio/graph,formats/json,formats/markers,formats/merge,formats/subtitles,formats/theatre,tools/qa}/**/*.test.js';
const DECODERS = ['@wasm-audio-decoders/flac', '@wasm-audio-decoders/ogg-vorbis', 'opus-decoder', 'mpg123-decoder'];

const source = sourceConfig();

/** For a browser test to compare the worklet with. */
async function renderInNode(_context, limiter) {
  const { code } = await bundle('test/audio/worklet/reference-soundtrack.js', 'es');
  const { renderReference } = await import(`data:text/javascript;base64,${Buffer.from(code).toString('base64')}`);
  return renderReference(limiter);
}

/** Tests that run inside a browser. `inject('browser')` tells them which: 'chromium', 'firefox' or 'webkit'. */
function browserProject({ name, browser, provider, include, exclude = [], groupOrder }) {
  return {
    ...source,
    plugins: [...source.plugins, testFiles()],
    optimizeDeps: {
      include: [
        'rxjs',
        'valibot',
        'leven',
        'jsonc-parser',
        'jschardet',
        'iconv-lite',
        'entities',
        'papaparse',
        'fast-check',
        'three',
        'three/addons/loaders/GLTFLoader.js',
        'tone',
        'mediabunny',
        ...DECODERS,
      ],
    },
    test: {
      name,
      include,
      exclude,
      testTimeout: 120_000,
      fileParallelism: false,
      sequence: { groupOrder },
      provide: { browser, hasFfmpeg, hasCorpus: Boolean(process.env.TWOPOP_CORPUS) },
      browser: {
        enabled: true,
        headless: true,
        commands: { renderInNode, decodeVideo },
        screenshotFailures: false,
        instances: [{ browser }],
        provider,
      },
    },
  };
}

/** The project of a browser that a computer may lack, in a list that is empty if it does. */
function optionalBrowserProject(name, isInstalled, provide, howToGet, groupOrder) {
  if (!isInstalled) {
    console.warn(`The tests of the project "${name}" are left out. ${howToGet}\n`);
    return [];
  }
  return [browserProject({ name, browser: name, provider: provide(), include: [IN_ALL_BROWSERS], groupOrder })];
}

const inNode = ({ exclude = [], ...settings }) => ({
  ...source,
  test: {
    include: ['test/**/*.test.js'],
    exclude: [...IN_CHROMIUM, '**/*.{page,audible}.test.js', ...exclude],
    testTimeout: 60_000,
    // None of these listens to a device, so no core has to be left free.
    maxWorkers: availableParallelism(),
    restoreMocks: true,
    unstubGlobals: true,
    sequence: { groupOrder: 0 },
    ...settings,
  },
});

const chromiumOptions = { launchOptions: await launchOptions(['--autoplay-policy=no-user-gesture-required']) };
const inChromium = (project) =>
  browserProject({ browser: 'chromium', provider: playwright(chromiumOptions), ...project });

// The groups run one after another, so that nothing starves a test that listens to a real audio device.
export default defineConfig({
  test: {
    // Many tests provoke a director's warnings and do not subscribe to them.
    onConsoleLog: (text) => !text.startsWith('twopop: '),
    projects: [
      inNode({ name: 'node', exclude: [LONG, STATELESS] }),
      inNode({ name: 'node-stateless', include: [STATELESS], exclude: [LONG], isolate: false }),
      inNode({ name: 'long-node', include: ['test/**/*.long.test.js'] }),
      inChromium({ name: 'browser', include: IN_CHROMIUM, exclude: [LONG], groupOrder: 1 }),
      inChromium({ name: 'long-browser', include: ['test/**/*.long.browser{,s}.test.js'], groupOrder: 6 }),
      ...optionalBrowserProject('firefox', findFirefox(), stockFirefox, HOW_TO_GET_FIREFOX, 2),
      ...optionalBrowserProject('webkit', findWebKit(), stockWebKit, HOW_TO_GET_WEBKIT, 3),
      {
        ...source,
        test: {
          name: 'pages',
          include: ['test/**/*.page.test.js'],
          testTimeout: 120_000,
          hookTimeout: 180_000,
          // They spend most of their time listening.
          maxWorkers: 2,
          sequence: { groupOrder: 4 },
        },
      },
      {
        ...source,
        test: {
          name: 'audible',
          include: ['test/**/*.audible.test.js'],
          testTimeout: 240_000,
          hookTimeout: 180_000,
          fileParallelism: false,
          sequence: { groupOrder: 5 },
        },
      },
      ...oldestPeerProjects(inNode({}), inChromium({ groupOrder: 7 })),
    ],
  },
});
