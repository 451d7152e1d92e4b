import { sourceConfig } from '../.ci/source-config.js';

export default { ...sourceConfig(), base: './', build: { target: 'es2022' } };
