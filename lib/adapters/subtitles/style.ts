/** The custom properties that style both the lines and the choices. */
export const CUSTOM_PROPERTIES = [
  '--twopop-scale',
  '--twopop-font',
  '--twopop-bottom',
  '--twopop-color',
  '--twopop-background',
  '--twopop-speaker-color',
];

/**
 * The default CSS. Each selector has the specificity of one element name, so it overrides the `*` of a CSS reset, and
 * any class rule of the page overrides it.
 */
const RULES = /* css */ `
div:where(.twopop-subtitles, .twopop-question) {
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
div:where(body > .twopop-subtitles, body > .twopop-question) {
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
  text-align: center;
  text-wrap: balance;
}
p:where(.twopop-line),
div:where(.twopop-choices) {
  color: var(--twopop-color, #fff);
  font-family: var(--twopop-font, system-ui, sans-serif);
  font-size: calc(var(--twopop-scale, 1) * max(1rem, min(4.2cqh, 3.6cqw)));
  line-height: 1.35;
}
p:where(.twopop-line),
span:where(.twopop-choice-text) {
  white-space: pre-line;
  overflow-wrap: anywhere;
  line-break: strict;
}
p:where(.twopop-line:last-child) {
  margin-bottom: var(--twopop-bottom, 7cqh);
}
p:where(.twopop-line:lang(ja)),
span:where(.twopop-choice-text:lang(ja)) {
  word-break: auto-phrase;
}
p:where(.twopop-line:lang(ko)),
span:where(.twopop-choice-text:lang(ko)) {
  word-break: keep-all;
}
bdi:where(.twopop-speaker) {
  margin-inline-end: 0.3em;
  color: var(--twopop-speaker-color, #ffd866);
  font-weight: 600;
}
div:where(.twopop-choices) {
  position: relative;
  display: flex;
  flex-direction: column;
  gap: 0.2em;
  min-width: min(90%, 14em);
  max-width: min(90%, 30em);
  min-height: 0;
  margin: 2cqh 0 calc(0.2em + min(50cqh, var(--twopop-lines-height, var(--twopop-bottom, 7cqh))));
}
div:where([inert] > .twopop-choices) {
  opacity: 0.5;
}
div:where(.twopop-choice-list) {
  display: grid;
  grid-auto-rows: max-content;
  gap: 0.2em;
  /* The scrolling would clip a focus ring that the page draws outside the buttons. */
  margin: -4px;
  padding: 4px;
  overflow-y: auto;
  overscroll-behavior: contain;
  scrollbar-color: currentColor transparent;
  pointer-events: auto;
  touch-action: pan-y pinch-zoom;
}
button:where(.twopop-choice) {
  box-sizing: border-box;
  display: flex;
  align-items: center;
  justify-content: flex-start;
  gap: 0.6em;
  min-height: 44px;
  margin: 0;
  padding: 0.3em 0.7em;
  border: 1px solid rgb(255 255 255 / 0.4);
  border-radius: 0.3em;
  background: var(--twopop-background, rgb(0 0 0 / 0.75));
  color: inherit;
  font: inherit;
  text-align: start;
  cursor: pointer;
  user-select: none;
}
button:where(.twopop-choice:hover, .twopop-choice:focus) {
  border-color: var(--twopop-speaker-color, #ffd866);
}
button:where(.twopop-choice:focus) {
  outline: 3px solid var(--twopop-speaker-color, #ffd866);
  outline-offset: -3px;
}
kbd:where(.twopop-key) {
  flex: none;
  min-width: 1ch;
  margin: 0;
  padding: 0;
  border: 0;
  background: none;
  color: var(--twopop-speaker-color, #ffd866);
  font: inherit;
  font-weight: 600;
}
div:where(.twopop-time-left) {
  display: flex;
  align-items: center;
  gap: 0.6em;
  padding: 0 0.9em;
  direction: ltr;
  border-radius: 0.4em;
  background: var(--twopop-background, rgb(0 0 0 / 0.75));
  font-size: 0.8em;
  font-variant-numeric: tabular-nums;
}
div:where(.twopop-time-left)::before {
  content: '';
  flex: 1;
  border-top: 0.3em solid var(--twopop-speaker-color, #ffd866);
  scale: var(--twopop-time-left) 1;
  transform-origin: left;
}
div:where(.twopop-description) {
  position: absolute;
  width: 1px;
  height: 1px;
  overflow: hidden;
  clip-path: inset(50%);
}
@media (hover: none) {
  kbd:where(.twopop-key) {
    display: none;
  }
}
@media (prefers-contrast: more), (prefers-reduced-transparency: reduce) {
  p:where(.twopop-line),
  button:where(.twopop-choice),
  div:where(.twopop-time-left) {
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
