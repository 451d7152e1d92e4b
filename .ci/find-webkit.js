import { findCommand, findProgram } from './find-program.js';

/** Debian's packages for WebKitGTK's driver, for its sound and its decoders, and for a screen and a sound device. */
export const WEBKIT_PACKAGES = [
  'webkit2gtk-driver',
  ...['plugins-base', 'plugins-good', 'plugins-bad', 'pulseaudio', 'libav'].map((name) => `gstreamer1.0-${name}`),
  'libgl1-mesa-dri',
  'libgles2',
  'xvfb',
  'pulseaudio',
  'pulseaudio-utils',
];

export const HOW_TO_GET_WEBKIT = `No WebKitGTK was found, or no Xvfb or PulseAudio for it. They run on Linux. Do one of these:
  - install them with your package manager (apt install ${WEBKIT_PACKAGES.join(' ')});
  - set TWOPOP_WEBKIT to the path of a WebKitWebDriver that you have.`;

/** WebKitGTK's driver, from the setting or else from PATH; undefined without it or the programs that it runs beside. */
export function findWebKit() {
  const driver = findProgram('TWOPOP_WEBKIT', ['WebKitWebDriver'], []);
  return ['Xvfb', 'pulseaudio', 'parec'].every(findCommand) ? driver : undefined;
}
