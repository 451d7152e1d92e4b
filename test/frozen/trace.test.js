/** The traces here were saved by the first release. Never change or remake one: a new version gets files of its own. */
import { readFileSync } from 'node:fs';
import { compileTimeline } from 'twopop';
import { recordTrace, replayTrace } from 'twopop/qa';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { readTrace } from '../../lib/tools/qa/trace/read-trace.ts';
import { traceSchema } from '../../lib/tools/qa/trace/schema.ts';

/** Each file, and the name of its cinematic. The first begins at rest, and the others in a phase of a play. */
const TRACES = [
  ['trace-1-mixer.json', 'intro'],
  ['trace-1-following.json', undefined],
  ['trace-1-detached.json', undefined],
  ['trace-1-joining.json', undefined],
];

const DOCUMENT = {
  version: 1,
  duration: 12,
  dilation: [{ from: 3, to: 3.2, speed: 0.2, ramp: 0.05 }],
  tracks: [
    { type: 'audio', mode: 'varispeed', clips: [{ src: 'voice', at: 0 }] },
    {
      type: 'cue',
      cues: [
        { at: 0.3, name: 'knock' },
        { at: 3.1, name: 'glass' },
        { at: 11.9, name: 'over', kind: 'state' },
      ],
    },
    {
      type: 'wait',
      waits: [
        { name: 'door', at: 1 },
        { name: 'lift', at: 7 },
      ],
    },
  ],
};

const bytesOf = (file) => readFileSync(new URL(file, import.meta.url));
const storedIn = (file) => JSON.parse(bytesOf(file));
const cuesIn = (frames) => frames.map(({ cues = [] }) => cues.map(({ name }) => name));

describe.each(TRACES)('%s', (file, name) => {
  const stored = storedIn(file);
  const timeline = compileTimeline({ ...DOCUMENT, name });

  test('is read with no field lost or changed', () => {
    expect(readTrace(bytesOf(file))).toEqual(stored);
  });

  test('replays to the picture times, states, drivers and cues that the tester had', async () => {
    const { director, frames } = await replayTrace(bytesOf(file), timeline);
    const recorder = recordTrace(director);
    expect(Array.from(frames, ({ recorded }) => recorded)).toEqual(stored.frames);

    const replayed = recorder.save().frames;
    expect(replayed).toMatchObject(
      stored.frames.map(({ pictureTime, dilation, state, driver }) => ({
        pictureTime: expect.closeTo(pictureTime, 9),
        dilation: expect.closeTo(dilation, 9),
        state,
        driver,
      })),
    );
    expect(cuesIn(replayed)).toEqual(cuesIn(stored.frames));
  });

  test('is refused, with what to do, if it says that it is of a later version', async () => {
    await expect(replayTrace({ ...stored, version: 1000 }, timeline)).rejects.toThrow(
      /version 1000.*Update the package/,
    );
  });
});

test("a replay on the real mixer makes a device like the tester's from the stored facts", async () => {
  const timeline = compileTimeline({ ...DOCUMENT, name: 'intro' });
  const { device, frames } = await replayTrace(bytesOf('trace-1-mixer.json'), timeline, {
    load: () => ({ sampleRate: 8000, channels: [new Float32Array(12 * 8000)] }),
  });
  expect([device.context.sampleRate, device.context.baseLatency]).toEqual([8000, 0.016]);
  expect(device.latency).toBeCloseTo(0.06, 1.5);
  expect(new Set(Array.from(frames, () => device.state))).toEqual(
    new Set(['running', 'suspended', 'interrupted', 'closed']),
  );
});

test('between them they hold every field and every word of the format', () => {
  const [possible, found] = [new Set(), new Set()];
  const parts = new Map();
  const note = (schema, values, path) => {
    // A part that the format has in several places counts wherever it is found.
    const mark = (label, isThere) => {
      const part = parts.get(schema) ?? parts.set(schema, path).get(schema);
      possible.add(`${part} ${label}`);
      if (isThere) found.add(`${part} ${label}`);
    };
    if (schema.wrapped) note(schema.wrapped, values, path);
    else if (schema.item) note(schema.item, values.flat(), path);
    else if (schema.entries)
      for (const [key, inner] of Object.entries(schema.entries)) {
        const inside = values.flatMap((value) => (value[key] === undefined ? [] : [value[key]]));
        mark(key, inside.length > 0);
        note(inner, inside, `${path}.${key}`);
      }
    else
      for (const [index, option] of (schema.options ?? []).entries()) {
        const fitting = values.filter((value) => (typeof option === 'string' ? value === option : v.is(option, value)));
        mark(typeof option === 'string' ? option : index, fitting.length > 0);
        if (typeof option !== 'string') note(option, fitting, `${path}|${index}`);
      }
  };
  note(
    traceSchema,
    TRACES.map(([file]) => storedIn(file)),
    'trace',
  );
  expect(possible.size).toBeGreaterThan(100);
  expect([...possible].filter((part) => !found.has(part))).toEqual([]);
});
