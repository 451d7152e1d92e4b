import { test } from 'vitest';
import { playthrough } from './qa/playthrough.js';
import { Witness } from './qa/witness.js';
const d = Witness.prototype.draw;
test.each(process.env.SEED.split(','))('%s', async (seed) => {
  const rows = [];
  let last = '',
    out = '';
  Witness.prototype.draw = function (now) {
    const n = this.faults.length;
    d.call(this, now);
    const c = this.device.recording.channels;
    const f = this.director;
    if (!rows.length) {
      f.warning$.subscribe((w) => rows.push('WARN ' + w.code));
      f.frame$.subscribe((x) => (last = `${x.driver} ${x.sync} ${x.state}`));
    }
    rows.push(
      `${now.toFixed()} ${this.storyTime.toFixed(3)} ${last} ${this.device.state} ct ${this.device.context.currentTime.toFixed(3)} ear ${this.device.heardTime.toFixed(3)} out ${(c[0].at(-1) / c[1].at(-1) - 1).toFixed(3)}`,
    );
    if (this.faults.length > n && n == 0)
      out = rows
        .filter(
          (r, i) =>
            r.startsWith('WARN') ||
            r.split(' ').slice(2, 6).join() != rows[i - 1]?.split(' ').slice(2, 6).join() ||
            i > rows.length - 5,
        )
        .slice(-9)
        .join('\n');
  };
  const w = await playthrough(+seed);
  const x = w.device.context;
  console.log(
    `SEED ${seed} ${w.faults[0]} buf ${x.baseLatency} lat ${w.device.latency} stamps ${x.getOutputTimestamp?.toString().length}\n` +
      out,
  );
});
