import { chromium } from 'playwright';
import { findChromium, HOW_TO_GET_CHROMIUM } from '../../../.ci/find-chromium.js';

/** Playwright's launch options for the browser on this computer, with software WebGL where there is no GPU. */
export async function launchOptions(extraArgs = []) {
  const executablePath = await findChromium();
  if (!executablePath) throw new Error(HOW_TO_GET_CHROMIUM);
  return { executablePath, args: ['--enable-unsafe-swiftshader', '--disable-quic', ...extraArgs] };
}

export async function launchChromium(extraArgs = []) {
  return chromium.launch(await launchOptions(extraArgs));
}
