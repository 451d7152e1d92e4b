// Only the projects of .ci/oldest-peers.js run this file.
import { REVISION } from 'three';
import { version } from 'tone';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };

test('this project imports the oldest peers', () => {
  expect(manifest.devDependencies).toMatchObject({
    'three-oldest': `npm:three@0.${REVISION}.0`,
    'tone-oldest': `npm:tone@${version}`,
  });
});
