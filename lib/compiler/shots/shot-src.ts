/** Matches an address that does not depend on the document that it is written in. */
const ABSOLUTE = /^([a-z][a-z\d+.-]*:|[/\\])/i;

/** Matches the part of an address that `..` cannot leave: its scheme and host, or its first slash. */
const ROOT = /^([a-z][a-z\d+.-]*:\/\/[^/]*|\/\/[^/]*)?\/?/i;

/**
 * Makes a `src` that is written in a shot relative to the main document, as the shot's own `src` is. `new URL` cannot do
 * this, because the main document may have no address, and because it would escape the names of files on disk.
 */
export function srcFrom(shotSrc: string | undefined, src: string): string {
  if (shotSrc === undefined) return src;
  const root = ROOT.exec(shotSrc)![0];
  if (ABSOLUTE.test(src)) return /^\/[^/]/.test(src) ? root.replace(/\/$/, '') + src : src;
  const steps: string[] = [];
  const folders = shotSrc
    .slice(root.length)
    .replace(/[?#].*/, '')
    .split(/[/\\]/)
    .slice(0, -1);
  for (const step of [...folders, ...src.split('/')]) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.') steps.push(step);
  }
  return root + steps.join('/');
}
