import { fileURLToPath } from 'node:url';
import { sourceConfig } from '../.ci/source-config.js';

const input = ['index.html', 'slow-motion.html'].map((page) => fileURLToPath(new URL(page, import.meta.url)));

export default { ...sourceConfig(), base: './', build: { target: 'es2022', rolldownOptions: { input } } };
