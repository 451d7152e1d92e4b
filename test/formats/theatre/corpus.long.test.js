import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { errorsAgainstTheatre } from './states.js';

const corpus = process.env.TWOPOP_CORPUS;

test.skipIf(!corpus)('the states in the corpus match Theatre.js within 0.1 percent of their range', () => {
  for (const file of readdirSync(join(corpus, 'theatre'))) {
    const text = readFileSync(join(corpus, 'theatre', file), 'utf8');
    expect(Math.max(...errorsAgainstTheatre(JSON.parse(text))), file).toBeLessThan(0.001);
  }
});
