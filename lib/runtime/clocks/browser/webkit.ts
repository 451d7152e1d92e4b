declare const navigator: { readonly userAgent?: string; readonly vendor?: string } | undefined;

/** Whether the page runs in WebKit: Safari, every browser on iOS, or WebKitGTK. Chromium also says "AppleWebKit". */
export function isWebKit(): boolean {
  if (typeof navigator === 'undefined') return false;
  const { userAgent = '', vendor = '' } = navigator;
  return vendor.startsWith('Apple') || (/AppleWebKit\/|Safari\//.test(userAgent) && !userAgent.includes('Chrome/'));
}

/** Whether it is WebKitGTK or WPE, whose sound and decoders are GStreamer's rather than Apple's. */
export function isWebKitOnLinux(): boolean {
  return isWebKit() && (navigator?.userAgent ?? '').includes('Linux');
}
