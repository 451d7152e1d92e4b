/**
 * The default CSS. Each selector has the specificity of one element name, so it overrides the `*` of a CSS reset, and
 * any class rule of the page overrides it.
 */
const RULES = /* css */ `
div:where(.twopop-subtitles) {
  position: absolute;
  inset: 0;
  z-index: 1;
  display: flex;
  flex-direction: column;
  align-items: center;
  justify-content: flex-end;
  container-type: size;
  overflow: hidden;
  pointer-events: none;
}
div:where(body > .twopop-subtitles) {
  position: fixed;
}
div:where(.twopop-subtitles[hidden]) {
  display: none;
}
p:where(.twopop-line) {
  box-sizing: border-box;
  max-width: min(90%, 30em);
  margin: 0.2em 0 0;
  padding: 0.15em 0.55em;
  border-radius: 0.2em;
  background: var(--twopop-background, rgb(0 0 0 / 0.75));
  color: var(--twopop-color, #fff);
  font-family: var(--twopop-font, system-ui, sans-serif);
  font-size: calc(var(--twopop-scale, 1) * max(1rem, min(4.2cqh, 3.6cqw)));
  line-height: 1.35;
  text-align: center;
  text-wrap: balance;
  white-space: pre-line;
  overflow-wrap: anywhere;
  line-break: strict;
}
p:where(.twopop-line:last-child) {
  margin-bottom: var(--twopop-bottom, 7cqh);
}
p:where(.twopop-line:lang(ja)) {
  word-break: auto-phrase;
}
p:where(.twopop-line:lang(ko)) {
  word-break: keep-all;
}
bdi:where(.twopop-speaker) {
  margin-inline-end: 0.3em;
  color: var(--twopop-speaker-color, #ffd866);
  font-weight: 600;
}
@media (prefers-contrast: more), (prefers-reduced-transparency: reduce) {
  p:where(.twopop-line) {
    background: var(--twopop-background, #000);
  }
}`;

const sheetsByRoot = new WeakMap<Node, CSSStyleSheet>();

/** Adds the rules to an element's document or shadow tree. An adopted sheet works under any Content Security Policy. */
export function addStyle(element: Element): void {
  const { ownerDocument } = element;
  const node = element.getRootNode();
  const root = 'adoptedStyleSheets' in node ? (node as Document | ShadowRoot) : ownerDocument;
  const view = ownerDocument.defaultView;
  if (!view || root.adoptedStyleSheets.includes(sheetsByRoot.get(root)!)) return;
  const sheet = new view.CSSStyleSheet();
  sheet.replaceSync(RULES);
  sheetsByRoot.set(root, sheet);
  root.adoptedStyleSheets = [sheet, ...root.adoptedStyleSheets];
}
