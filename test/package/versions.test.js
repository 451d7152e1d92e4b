import { minVersion, subset } from 'semver';
import { expect, test } from 'vitest';
import lock from '../../package-lock.json' with { type: 'json' };
import manifest from '../../package.json' with { type: 'json' };

test.each(Object.entries(manifest.peerDependencies))(
  'the tests have the oldest %s that the range %s accepts',
  (name, range) => {
    const { version } = minVersion(range);
    expect(manifest.devDependencies[`${name}-oldest`]).toBe(`npm:${name}@${version}`);
    expect(lock.packages[`node_modules/${name}-oldest`]).toMatchObject({ name, version });
  },
);

test('every Node version in "engines" can run the dependencies, and the build that an install from git needs', () => {
  const needed = Object.entries(lock.packages).filter(([path, { dev }]) => !dev || /\/(vite|rolldown)$/.test(path));
  const narrower = needed.filter(([, { engines }]) => !subset(manifest.engines.node, engines?.node ?? '*'));
  expect(narrower.map(([path]) => path)).toEqual([]);
});
