import { test } from 'vitest';
import { playthrough } from './qa/playthrough.js';
import { Witness } from './qa/witness.js';
test('x', async () => {
  const d = Witness.prototype.draw;
  const rows = [];
  let last = '';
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
      console.log(
        rows
          .filter(
            (r, i) =>
              r.startsWith('WARN') ||
              r.split(' ').slice(2, 6).join() != rows[i - 1]?.split(' ').slice(2, 6).join() ||
              i > rows.length - 12,
          )
          .slice(-70)
          .join('\n'),
      );
  };
  const w = await playthrough(+process.env.SEED);
  console.log(
    w.faults,
    w.log,
    JSON.stringify(w.timeline.map.segments),
    w.device.context.baseLatency,
    w.device.latency,
    w.device.context.outputLatency,
  );
});
