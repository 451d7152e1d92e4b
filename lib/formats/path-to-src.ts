/** Makes a URL of a relative path that has `/` between its steps. It escapes only what a URL would misread. */
export function toSrc(path: string): string {
  const src = path.replace(/[%#?\\\t\n\r]|^ | $/g, encodeURIComponent);
  // What comes before a colon would be read as a scheme.
  return /^[^/]*:/.test(src) ? `./${src}` : src;
}
