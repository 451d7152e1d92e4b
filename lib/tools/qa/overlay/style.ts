import { GRADE_COLOURS } from '../drift-limits.js';
import { MARGIN } from './drag-placement.js';

/** The style of the overlay's shadow tree, which none of the page's rules reach into. */
export const overlayStyle = (): string => /* css */ `
:host { all: initial; position: fixed; inset: ${MARGIN}px ${MARGIN}px auto auto; z-index: 2147483647; }
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; }
details { width: 292px; max-width: calc(100vw - ${2 * MARGIN}px); max-height: calc(100vh - ${2 * MARGIN}px);
  overflow: auto; overscroll-behavior: contain; scroll-padding-top: 40px; color-scheme: dark;
  border: 1px solid #39414d; border-radius: 8px; background: rgb(16 19 24 / 0.94); color: #e8ebf0; direction: ltr;
  font: 12px/1.4 system-ui, sans-serif; font-variant-numeric: tabular-nums; scrollbar-width: thin; }
summary { position: sticky; top: 0; z-index: 1; display: flex; gap: 8px; align-items: center; height: 35px;
  padding: 0 10px 0 32px; background: #101318; cursor: pointer; list-style: none; white-space: nowrap; }
summary, #grip { touch-action: none; -webkit-user-select: none; user-select: none; outline-offset: -2px; }
#grip { position: absolute; z-index: 2; top: 1px; left: 1px; width: 30px; height: 35px; padding: 10px; border: 0;
  border-radius: 7px; background: radial-gradient(#9aa4b2 1.2px, transparent 1.7px) 0 0 / 5px 5px content-box; cursor: move; }
summary::after { content: '▾'; margin-left: auto; color: #9aa4b2; }
details:not([open]) summary::after { content: '▸'; }
section { display: grid; gap: 6px; padding: 8px 10px; border-top: 1px solid #2a303a; grid-template-columns: minmax(0, 1fr); }
section:not(:has(> :not([hidden], :empty))) { display: none; }
#timecode { font: 600 15px ui-monospace, monospace; }
#driver { font-weight: 700; }
.good { color: ${GRADE_COLOURS.good}; }
.notice { color: ${GRADE_COLOURS.notice}; }
.bad, [role=alert] { color: ${GRADE_COLOURS.bad}; }
dl { display: grid; grid-template-columns: 1.45fr 1fr 1fr 1.2fr; gap: 4px; margin: 0; }
dt, small, kbd, #state { color: #9aa4b2; font: inherit; }
dd { margin: 0; font-weight: 600; white-space: nowrap; }
canvas { width: 100%; height: 72px; border-radius: 4px; background: #0b0d11; }
.meter { display: grid; grid-template-columns: 72px 1fr 50px; gap: 6px; align-items: center; }
.meter > :last-child { text-align: right; white-space: nowrap; }
.meter bdi, li, #line { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
meter, progress { width: 100%; height: 12px; }
ul, p { margin: 0; padding: 0; list-style: none; overflow-wrap: anywhere; }
ul:empty, p:empty { display: none; }
#warnings li { margin-top: 4px; white-space: normal; color: ${GRADE_COLOURS.notice}; }
#meters { max-height: 150px; overflow: auto; gap: 1px; }
label { display: flex; gap: 6px; align-items: center; cursor: pointer; }
label:has(:disabled), button:disabled { opacity: 0.45; cursor: default; }
input { margin: 0; }
kbd { margin-left: auto; padding: 0 4px; border: 1px solid #39414d; border-radius: 3px; }
.row { display: flex; flex-wrap: wrap; gap: 4px 10px; align-items: center; }
.row.buttons { gap: 4px; }
.row progress { flex: 1; width: 0; }
button { padding: 3px 7px; border: 1px solid #4a5362; border-radius: 4px; background: #242a33; color: inherit;
  font: inherit; cursor: pointer; }
.buttons button { flex: auto; }
button:enabled:hover { background: #313946; }
button.recording { border-color: ${GRADE_COLOURS.bad}; color: ${GRADE_COLOURS.bad}; }
a { color: #8cc2ff; overflow-wrap: anywhere; }
a.downloaded { opacity: 0.6; }
:focus-visible { outline: 2px solid #8cc2ff; outline-offset: 1px; }
`;
