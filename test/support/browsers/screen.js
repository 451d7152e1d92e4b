import { startProgram } from '../child-process.js';

/** A private X screen that nobody sees. A program that is given `env` opens its windows on it. */
export async function startScreen({ width, height }) {
  const args = ['-displayfd', 1, '-nolisten', 'tcp', '-screen', 0, `${width}x${height}x24`];
  const number = (output) => /^(\d+)\n/m.exec(output)?.[1];
  const { output, stop } = await startProgram('Xvfb', args, { isReady: number });
  return { env: { DISPLAY: `:${number(output())}` }, stop };
}
