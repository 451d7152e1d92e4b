import { chromium } from 'playwright';
import { findChromium, HOW_TO_GET_CHROMIUM } from '../../../.ci/find-chromium.js';

/** Chromium reads only its last `--disable-features`, so ours has to repeat the features that Playwright turns off. */
const OFF_IN_PLAYWRIGHT = [
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'ThirdPartyStoragePartitioning'],
  ...['HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable', 'AvoidCorsURLLoaderRestartOnRedirect', 'PaintHolding'],
  ...['LensOverlay', 'MediaRouter', 'OptimizationHints', 'NetworkTimeServiceQuerying', 'PreconnectToSearch'],
  ...['AimEnabled', 'SuppressFullscreenFromUnfocusedView', 'TcpPortRandomizationWin'],
];
/** Each new profile would load these pages of the address bar, which takes over a second of processor time. */
const ADDRESS_BAR_POPUPS = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup'];

/** Playwright's launch options for the browser on this computer, with software WebGL where there is no GPU. */
export async function launchOptions(extraArgs = []) {
  const executablePath = await findChromium();
  if (!executablePath) throw new Error(HOW_TO_GET_CHROMIUM);
  const features = `--disable-features=${[...OFF_IN_PLAYWRIGHT, ...ADDRESS_BAR_POPUPS].join(',')}`;
  return { executablePath, args: ['--enable-unsafe-swiftshader', '--disable-quic', features, ...extraArgs] };
}

export async function launchChromium(extraArgs = []) {
  return chromium.launch(await launchOptions(extraArgs));
}
