export const STYLE = /* css */ `
:host { all: initial; position: fixed; inset: 0; z-index: 2147483000; pointer-events: none; color-scheme: dark;
  --lanes: #15171c; --panel: #1c1f26; --raised: #272b34; --edge: #0d0e11; --text: #dfe3ea; --faint: #949cab;
  --accent: #5aa9ff; --warning: #ffb454; --error: #ff7b72;
  font: 12px/1.35 system-ui, sans-serif; color: var(--text); direction: ltr; }
* { box-sizing: border-box; scrollbar-width: thin; scrollbar-color: #454b58 transparent; }
[hidden] { display: none !important; }
h2, h3, p, dl, dd { margin: 0; font-size: inherit; }
small, .faint { color: var(--faint); font-size: 11px; }
.error { color: var(--error); }
.warning { color: var(--warning); }
.grows { flex: 1; min-width: 0; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
.app:focus-visible, .inspector:focus-visible { outline: 0; }

button, input, select, textarea { font: inherit; color: inherit; }
button { display: inline-flex; align-items: center; justify-content: center; gap: 5px; flex: none; min-width: 26px; height: 26px;
  padding: 0 6px; border: 0; border-radius: 5px; background: none; cursor: pointer; white-space: nowrap; }
button:hover:enabled { background: rgb(255 255 255 / 0.09); }
button:disabled { opacity: 0.45; cursor: default; }
button[aria-pressed=true] { color: var(--accent); background: rgb(90 169 255 / 0.14); }
button.plain { background: #323743; padding: 0 11px; }
button.primary, button.primary:hover:enabled { background: var(--accent); color: #06121f; font-weight: 600; padding: 0 11px; }
input, select, textarea { min-width: 0; height: 24px; padding: 0 6px; border: 1px solid #323743; border-radius: 4px; background: var(--lanes); }
textarea { height: auto; padding: 4px 6px; resize: vertical; field-sizing: content; max-height: 220px; }
input[type=checkbox] { width: 14px; height: 14px; margin: 5px 0; justify-self: start; accent-color: var(--accent); }
input[type=color] { flex: none !important; width: 26px; padding: 1px 2px; }
::placeholder { color: #727a89; }
.icon { width: 15px; height: 15px; flex: none; fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round; }
.icon.play, .keyed .icon { fill: currentColor; }
.icon.pause { stroke-width: 2.5; }
.keyed { color: #a48bfa; }
kbd { padding: 0 5px; margin-left: 3px; border-radius: 4px; background: #323743; font: inherit; }

.app { display: grid; height: 100%; user-select: none;
  grid-template: 'top top top' 42px 'scene picture inspector' minmax(0, 1fr) 'splitter splitter inspector' 4px
    'timeline timeline inspector' var(--share) 'status status status' 26px / clamp(230px, 17vw, 310px) minmax(0, 1fr) clamp(260px, 18vw, 330px); }
.app > :not(.window), .banner, .reopen { pointer-events: auto; }
.app.over::after { content: ''; position: absolute; inset: 0; border: 2px solid var(--accent); background: rgb(90 169 255 / 0.07); }
.reopen { position: absolute; right: 10px; bottom: 10px; }
.bar, .group { display: flex; align-items: center; gap: 4px; }
.bar { padding: 0 8px; background: var(--panel); white-space: nowrap; }
.bar hr { height: 16px; margin: 0 4px; border: 0; border-left: 1px solid #363b47; }
.bar > span, .bar > bdi, .name { overflow: hidden; text-overflow: ellipsis; }
.top { grid-area: top; padding: 0 10px 0 12px; border-bottom: 1px solid var(--edge); }
.ends { justify-content: end; }
.brand { margin-right: 8px; color: var(--warning); font-size: 14px; letter-spacing: -0.2px; }
.pill { margin-left: 4px; padding: 1px 8px; border-radius: 9px; background: var(--raised); color: var(--faint); font-size: 11px; }
.pill.unsaved { color: var(--warning); }
.clock { display: flex; align-items: center; gap: 10px; margin-left: 8px; font-variant-numeric: tabular-nums; }
.clock input { width: 128px; height: 30px; font: 600 16px ui-monospace, monospace; text-align: center; }
.clock dl { display: grid; grid-template-columns: auto 76px; column-gap: 6px; font-size: 11px; line-height: 1.25; }
.clock dt { color: var(--faint); }
.status { grid-area: status; padding-left: 12px; border-top: 1px solid var(--edge); color: var(--faint); }
.status button { height: 20px; }
.status button:disabled { opacity: 1; }

.panel { display: flex; flex-direction: column; min-height: 0; background: var(--panel); }
.title { flex: none; height: 34px; gap: 6px; padding-left: 12px; border-bottom: 1px solid var(--raised); }
.title h2::first-letter, .choices b::first-letter { text-transform: uppercase; }
.title i, .choices i { flex: none; width: 9px; height: 9px; border-radius: 2px; }
.title input { flex: 1; margin-left: 4px; }
.scene { grid-area: scene; border-right: 1px solid var(--edge); }
.tree { padding: 4px 6px 8px; overflow: auto; }
.tree p { padding: 6px; }
.tree summary { display: flex; align-items: center; gap: 6px; height: 24px; padding-left: 4px; border-radius: 4px; cursor: pointer; white-space: nowrap; }
.tree summary:hover { background: var(--raised); }
.tree summary::before { content: ''; flex: none; border: 4px solid transparent; border-left: 5px solid var(--faint); border-right: 0; }
.tree [open] > summary::before { rotate: 90deg; }
.tree bdi { overflow: hidden; text-overflow: ellipsis; }
.tree .inside { min-width: 170px; margin-left: 6px; padding-left: 4px; border-left: 1px solid var(--raised); }
.property { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 0.8fr) 24px; align-items: start; column-gap: 2px; margin: 1px 0; }
.property input { font-size: 11px; }
.property > bdi { padding: 4px 0 0 15px; }
.property > button { grid-area: 1 / 3; min-width: 0; height: 24px; padding: 0; }
.property.wide > :first-child, .property:has(> [open]) > :first-child { grid-area: 1 / 1 / 2 / 3; }
.property.wide > .parts { grid-area: 2 / 1 / 3 / 4; margin: 0 2px 2px 15px; }
.property:has(> [open]) > .parts { display: none; }
.parts { display: flex; gap: 3px; min-width: 0; }
.parts input { flex: 1; width: 0; padding: 0 4px; }

.picture, .window { grid-area: picture; position: relative; min-height: 0; }
.picture { background: #0d0e11; }
.viewport { position: absolute; inset: 0; display: grid; place-items: center; container-type: size; overflow: hidden; }
.hole { box-shadow: 0 0 0 100vmax #0d0e11; }
.frame { position: relative; width: min(100cqw, 177.7cqh); aspect-ratio: 16 / 9; }
.frame canvas { position: absolute; width: 100%; height: 100%; touch-action: none; cursor: grab; }
.viewport .group { position: absolute; inset: 6px 6px auto; }
.viewport .pill { margin: 0 auto 0 0; padding: 3px 9px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.banners { position: absolute; inset: 38px 10px 0; z-index: 1; display: grid; grid-template-columns: 100%; align-content: start; justify-items: center; gap: 6px; pointer-events: none; }
.banner { display: flex; flex-wrap: wrap; align-items: center; justify-content: end; gap: 6px; width: max-content; max-width: min(720px, 100%); padding: 7px 8px 7px 12px;
  border-left: 3px solid; border-radius: 6px; background: #2b303b; box-shadow: 0 4px 18px rgb(0 0 0 / 0.5); user-select: text; }
.banner > * { color: var(--text); }
.banner > span { flex: 1 1 auto; overflow-wrap: anywhere; }
.banner .differences { flex: 1 1 100%; max-height: 30vh; overflow: auto; margin: 0; padding: 0; list-style: none; }
.differences li { display: flex; align-items: center; gap: 6px; padding: 6px 0; border-top: 1px solid #fff2; overflow-wrap: anywhere; }

.splitter { grid-area: splitter; background: var(--edge); cursor: row-resize; touch-action: none; }
.splitter:hover { background: var(--accent); }
.timeline { grid-area: timeline; display: grid; min-height: 0; background: var(--lanes);
  grid-template: 'tools tools' 34px 'headers lanes' minmax(0, 1fr) 'headers scrollbar' 12px / clamp(230px, 17vw, 310px) minmax(0, 1fr); }
.tools { grid-area: tools; border-bottom: 1px solid var(--edge); overflow: hidden; }
.chips { display: flex; gap: 2px; }
.chips button { height: 20px; font-size: 11px; color: var(--faint); }
.chips [aria-pressed=true] { color: var(--text); background: var(--raised); }
.headers { grid-area: headers; display: flex; flex-direction: column; min-height: 0; padding-bottom: 12px; border-right: 1px solid var(--edge); background: var(--panel); }
.ruler { display: grid; flex: none; grid-template-columns: auto 1fr; align-items: center; padding: 0 8px; border-bottom: 1px solid var(--raised); font-size: 11px; text-align: right; }
.ruler select { grid-row: 1 / 3; }
.ruler span:last-child { color: var(--faint); }
.list { flex: 1; overflow: hidden auto; outline: 0; }
.list > div { position: relative; }
.list .header { position: absolute; width: 100%; }
.header { display: flex; flex: none; align-items: center; padding-right: 4px; border-left: 3px solid; border-bottom: 1px solid var(--raised); }
.header[data-type=dilation] { position: relative; padding-right: 46px; }
.scale { position: absolute; right: 6px; translate: 0 -50%; font-size: 10px; line-height: 1; }
.header.current { background: #283042; }
.header button { min-width: 22px; height: 22px; padding: 0; color: var(--faint); font-size: 11px; }
.header button.label { flex: 1; justify-content: start; min-width: 0; height: 100%; padding-left: 9px; background: none !important; color: var(--text); font-size: 12px; }
.header button.error { color: var(--error); }
.header bdi { overflow: hidden; text-overflow: ellipsis; }
.header button[aria-pressed=true] { color: #15171c; background: var(--warning); }
.lanes { grid-area: lanes; position: relative; overflow: hidden; }
.lanes canvas { position: absolute; width: 100%; height: 100%; touch-action: none; }
.lanes canvas:focus-visible { outline: 1px solid rgb(90 169 255 / 0.45); outline-offset: -1px; }
.playhead { position: absolute; height: 100%; width: 1px; background: #ff5d5d; pointer-events: none; will-change: transform; }
.playhead::before { content: ''; position: absolute; left: -5px; width: 11px; height: 11px; background: inherit; clip-path: polygon(0 0, 100% 0, 100% 50%, 50% 100%, 0 50%); }
.release { position: absolute; bottom: 10px; right: 10px; max-width: calc(100% - 20px); flex-wrap: wrap; justify-content: end; }
.scrollbar { grid-area: scrollbar; position: relative; overflow: hidden; background: var(--panel); touch-action: none; }
.scrollbar div { position: absolute; top: 3px; min-width: 16px; height: 6px; border-radius: 3px; background: #454b58; }
.welcome { grid-area: lanes; z-index: 1; display: grid; place-content: center; justify-items: center; gap: 8px; padding: 0 20px; text-align: center; pointer-events: none; }
.welcome h2 { font-size: 15px; }
.welcome p { max-width: 430px; color: var(--faint); }
.welcome .group { gap: 8px; margin-top: 4px; pointer-events: auto; }

.inspector { grid-area: inspector; border-left: 1px solid var(--edge); }
.fields { padding: 10px 12px; overflow: auto; }
.renames { margin-top: 8px; }
.renames summary { padding: 4px 0; color: var(--faint); cursor: pointer; }
.renames label::first-letter { text-transform: uppercase; }
.missing label, .missing ::placeholder { color: var(--warning) !important; }
[aria-invalid=true] { border-color: var(--error); }
.unentered { flex: none; max-height: 45%; margin-top: auto; overflow: auto; }
.unentered > div { display: grid; gap: 5px; padding: 8px 12px; border-top: 1px solid #363b47; overflow-wrap: anywhere; }
#no-field { position: absolute; outline: 0; }
.form { display: grid; gap: 5px; align-content: start; }
.field { display: grid; grid-template-columns: 86px minmax(0, 1fr); column-gap: 6px; align-items: start; }
.field label { padding-top: 4px; color: var(--faint); overflow-wrap: anywhere; }
.field .link { grid-column: 2; justify-self: end; height: 18px; color: var(--faint); font-size: 11px; }
.field small { grid-column: 2; padding-left: 7px; }
.form [role=alert] { grid-column: 1 / -1; padding: 3px 0; color: var(--error); overflow-wrap: anywhere; }
fieldset { position: relative; display: grid; gap: 5px; min-width: 0; margin: 0; padding: 0; border: 0; }
legend { float: left; padding: 4px 0; color: var(--faint); }
fieldset > button { position: absolute; right: 0; height: 24px; }
fieldset > .form { padding-left: 8px; border-left: 1px solid #363b47; }
fieldset .field { grid-template-columns: minmax(0, 1fr) minmax(0, 1.6fr); }
fieldset .field.entry { grid-template-columns: minmax(22px, auto) minmax(50%, 1fr); }
.ease { display: contents; }
.ease svg, .ease .parts { grid-column: 1 / -1; margin-top: 5px; }
.ease svg { width: 100%; max-height: 170px; border-radius: 5px; background: var(--lanes); fill: none; touch-action: none; }
.ease rect { stroke: #323743; }
.ease polyline { stroke: var(--text); stroke-width: 1.6; stroke-linejoin: round; }
.ease line { stroke: var(--accent); }
.ease circle { fill: var(--accent); cursor: grab; }
.ease .faded { opacity: 0.4; }

dialog { max-width: min(1140px, 96vw); max-height: 94vh; padding: 0; border: 1px solid #363b47; border-radius: 8px; background: var(--panel); color: inherit; box-shadow: 0 12px 40px rgb(0 0 0 / 0.6); }
dialog::backdrop { background: rgb(0 0 0 / 0.5); }
dialog form { display: grid; gap: 10px; width: 340px; padding: 12px; white-space: normal; }
form label { display: flex; align-items: center; justify-content: space-between; gap: 12px; }
.shortcuts { width: 1100px; max-width: 100%; padding: 12px 16px 6px; columns: 4 240px; column-gap: 26px; }
.shortcuts section { margin-bottom: 12px; break-inside: avoid; }
.shortcuts h3 { margin-bottom: 4px; color: var(--warning); }
.shortcuts dl div { display: flex; justify-content: space-between; gap: 8px; padding: 2.5px 0; }
.shortcuts dd { white-space: nowrap; color: #b9c0cc; }
.choices { display: grid; min-width: 360px; max-width: 720px; padding: 6px; }
.choices button { justify-content: start; gap: 9px; height: auto; padding: 7px 8px; text-align: left; white-space: normal; overflow-wrap: anywhere; }
.choices b { flex: none; min-width: 70px; }
.problems > button { align-items: start; }
.problems .bar { flex-wrap: wrap; padding: 0 8px 8px 87px; white-space: normal; }
.problems input { flex: 1; }
.problems .bar button { padding: 3px 11px; }
.problems [role=alert] { flex: 1 1 100%; color: var(--error); }
`;
