// The recordings and the scene that the frozen document names.
import { readFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { AnimationClip, NumberKeyframeTrack, Object3D, PerspectiveCamera, Scene } from 'three';
import { loadTimeline } from 'twopop/audio';
import { expect } from 'vitest';
import { tone } from '../support/render.js';
import { named, staged } from '../support/scene.js';

export const RATE = 16000;
const SECONDS = { 'en/ask': 1.5, 'de/ask': 2.5, a: 1, friend: 1, score: 2, bolt: 0.5, wind: 1 };

export const frozen = (name) => parse(readFileSync(new URL(name, import.meta.url), 'utf8'));

export function load(src) {
  const name = src.replace('.wav', '');
  return tone(200 + 100 * Object.keys(SECONDS).indexOf(name), SECONDS[name], RATE, 0.25);
}

export async function gate(language) {
  const timeline = await loadTimeline(frozen('document-1.jsonc'), { load, language });
  const scene = new Scene();
  const [hero, door] = ['Hero', 'Gate'].map((name) => named(new Object3D(), name, scene));
  named(new PerspectiveCamera(60), 'Wide', scene).position.set(0, 2, 8);
  named(new PerspectiveCamera(30), 'Close', scene).position.set(2, 1, 2);
  const animations = [new AnimationClip('Walk', 2, [new NumberKeyframeTrack('.position[x]', [0, 2], [0, 4])])];
  const face = { jaw: 0, wide: 0, hum: 0, mime: 0, tint: '', mood: '' };
  return Object.assign(staged(scene, timeline, { animations, targets: { face } }), { timeline, hero, door, face });
}

/** The same, but for numbers, which need only be near. */
export function nearly(value, digits) {
  if (typeof value === 'number') return expect.closeTo(value, digits);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => nearly(item, digits));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, nearly(item, digits)]));
}
