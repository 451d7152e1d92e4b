/** A relative path, with `/` between its steps, as a URL. Only what a URL would take for something else is escaped. */
export function toSrc(path: string): string {
  const src = path.replace(/[%#?\\\t\n\r]|^ | $/g, encodeURIComponent);
  // What comes before a colon would be read as a scheme.
  return /^[^/]*:/.test(src) ? `./${src}` : src;
}
