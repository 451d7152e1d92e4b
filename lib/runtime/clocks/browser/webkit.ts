declare const navigator: { readonly userAgent?: string; readonly vendor?: string } | undefined;

/** Whether the page runs in WebKit: Safari, every browser on iOS, or WebKitGTK. Chromium also says "AppleWebKit". */
export function isWebKit(): boolean {
  if (typeof navigator === 'undefined') return false;
  const { userAgent = '', vendor = '' } = navigator;
  return vendor.startsWith('Apple') || (/AppleWebKit\/|Safari\//.test(userAgent) && !userAgent.includes('Chrome/'));
}

/** Whether the page runs in WebKitGTK or WPE, which use GStreamer for sound and decoding. */
export function isWebKitOnLinux(): boolean {
  return isWebKit() && (navigator?.userAgent ?? '').includes('Linux');
}
