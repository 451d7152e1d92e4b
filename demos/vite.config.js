import { fileURLToPath } from 'node:url';
import { sourceConfig } from '../.ci/source-config.js';
import { studioPlugin } from '../lib/tools/cli/vite.ts';

const input = ['index.html', 'slow-motion.html'].map((page) => fileURLToPath(new URL(page, import.meta.url)));

const { plugins, resolve } = sourceConfig();

export default {
  plugins: [...plugins, studioPlugin()],
  resolve,
  base: './',
  build: { target: 'es2022', rolldownOptions: { input } },
};
