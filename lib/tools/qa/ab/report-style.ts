export const REPORT_STYLE = /* css */ `
:root { color-scheme: light dark; --ink: #1b1f27; --faint: #5b6472; --rule: #d9dde3; --ground: #fff; --card: #f5f6f8;
  --good: #12733f; --notice: #8a5a00; --bad: #b3261e; --band: 34 160 94; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e8ebf0; --faint: #9aa4b2; --rule: #323944; --ground: #14171c; --card: #1c2128;
    --good: #6ee7a0; --notice: #ffd166; --bad: #ff7b72; }
}
body { max-width: 72rem; margin: 0 auto; padding: 1.5rem; background: var(--ground); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0.2rem 0 0.4rem; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 2rem 0 0.6rem; font-size: 1.1rem; }
h3 { margin: 0 0 0.3rem; font-size: 1rem; }
p { max-width: 56rem; margin: 0.4rem 0; }
small, th, dt, .legend { color: var(--faint); font-weight: 400; }
video, img, svg { display: block; width: 100%; }
video, img { margin: 1.2rem 0 0.4rem; border-radius: 6px; background: #000; }
.good, .holds { color: var(--good); }
.notice, .slow, .fallback, .no-sound { color: var(--notice); }
.bad, .drifts, .void { color: var(--bad); }
.arms { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 24rem), 1fr)); gap: 1rem; }
.arms section { padding: 0.9rem 1rem; border-radius: 6px; background: var(--card); }
dl { display: flex; flex-wrap: wrap; gap: 0.3rem 1.6rem; margin: 0.4rem 0; }
dt { font-size: 0.85rem; }
dd { margin: 0; font-weight: 600; font-variant-numeric: tabular-nums; }
svg text { fill: var(--faint); font-size: 12px; }
.rule { stroke: var(--rule); }
.drift { fill: none; stroke: var(--ink); stroke-width: 2; stroke-linejoin: round; }
.accepted { fill: rgb(var(--band) / 0.12); background: rgb(var(--band) / 0.12); }
.unnoticed { fill: rgb(var(--band) / 0.18); background: rgb(var(--band) / 0.28); }
.r37 { fill: rgb(var(--band) / 0.35); background: rgb(var(--band) / 0.53); }
.stall { fill: rgb(220 60 50 / 0.14); background: rgb(220 60 50 / 0.14); }
.legend { display: flex; flex-wrap: wrap; gap: 0.2rem 1.4rem; max-width: none; font-size: 0.85rem; }
.legend i { display: inline-block; width: 0.9em; height: 0.9em; margin-right: 0.4em; vertical-align: -0.1em; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 0.8rem 0.3rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
:is(th, td):not(.words) { width: 9rem; white-space: nowrap; }
@media (max-width: 40rem) { :is(th, td):not(.words) { width: auto; } td small { display: block; } }
`;
