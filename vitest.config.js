import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { bundle } from './.ci/embedded-code.js';
import { sourceConfig } from './.ci/source-config.js';
import { launchOptions } from './test/support/chromium.js';
import { testFiles } from './test/support/test-files-plugin.js';

const source = sourceConfig();

/** For a browser test to compare the worklet with. */
async function renderInNode(_context, limiter) {
  const { code } = await bundle('test/audio/reference.js', 'es');
  const { renderReference } = await import(`data:text/javascript;base64,${Buffer.from(code).toString('base64')}`);
  return renderReference(limiter);
}

// The groups run one after another, so that nothing starves a test that listens to a real audio device.
export default defineConfig({
  test: {
    projects: [
      {
        ...source,
        test: {
          name: 'node',
          include: ['test/**/*.test.js'],
          exclude: ['**/*.browser.test.js', '**/*.page.test.js'],
          testTimeout: 60_000,
          restoreMocks: true,
          unstubGlobals: true,
          sequence: { groupOrder: 0 },
        },
      },
      {
        ...source,
        plugins: [...source.plugins, testFiles()],
        optimizeDeps: {
          include: ['rxjs', 'valibot', 'leven', 'jsonc-parser', 'three', 'three/addons/loaders/GLTFLoader.js'],
        },
        test: {
          name: 'browser',
          include: ['test/**/*.browser.test.js'],
          testTimeout: 120_000,
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          provide: { hasCorpus: Boolean(process.env.TWOPOP_CORPUS) },
          browser: {
            enabled: true,
            headless: true,
            commands: { renderInNode },
            screenshotFailures: false,
            instances: [{ browser: 'chromium' }],
            provider: playwright({
              launchOptions: await launchOptions(['--autoplay-policy=no-user-gesture-required']),
            }),
          },
        },
      },
      {
        ...source,
        test: {
          name: 'pages',
          include: ['test/**/*.page.test.js'],
          testTimeout: 120_000,
          hookTimeout: 180_000,
          fileParallelism: false,
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
