import { readFileSync } from 'node:fs';
import * as THREE from 'three';
import { Director } from 'twopop';
import { createMixer, loadTimeline } from 'twopop/audio';
import { bindScene } from 'twopop/three';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { slide } from '../../support/actors.js';
import { settle, TestDevice } from '../../support/virtual-device.js';
import { character } from './characters.js';

const manual = readFileSync(new URL('../../../docs/roles.md', import.meta.url), 'utf8');
const sample = (language) => new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'm').exec(manual)[1];

/** Runs the manual's own code and document, and gives its function `greet`. */
function runRecipe(game) {
  const code = sample('ts').replace(/^import .*|^export /gm, '');
  const script = ts.transpile(code, { target: ts.ScriptTarget.ES2022 });
  const load = () => loadTimeline(JSON.parse(sample('jsonc')));
  const scope = { ...game, Director, bindScene, PerspectiveCamera: THREE.PerspectiveCamera, loadTimeline: load };
  return new Function(...Object.keys(scope), `return (async () => {${script}; return greet;})()`)(
    ...Object.values(scope),
  );
}

test("the manual's scene is played by each NPC where it stands, and looks the same", async () => {
  const scene = new THREE.Scene();
  const npcs = [0, 1].map(() => character('Villager', scene));
  npcs[0].root.position.set(20, 0, -5);
  npcs[1].root.position.set(-8, 3, 40);
  npcs[1].root.rotation.y = 2.5;
  const device = new TestDevice({ sampleRate: 8000 });
  const gltf = { animations: [slide('Wave', 'Hips', 0.2)] };
  const mixer = createMixer({ context: device.context });
  const labels = [];
  const showSubtitles = (director, { speakerNames }) => labels.push(speakerNames[director.timeline.lines[0].speaker]);
  const greet = await runRecipe({ scene, showSubtitles, gltf, mixer, gameCamera: new THREE.PerspectiveCamera() });

  for (const [npc, other] of [npcs, [...npcs].reverse()]) {
    const home = npc.root.position.clone();
    const { director, stage } = greet(npc.root);
    const warnings = [];
    director.warning$.subscribe(({ message }) => warnings.push(message));
    await settle();
    let widest = 0;
    while (director.update(device.advance(50)).storyTime < 2.5)
      widest = Math.max(widest, npc.head.morphTargetInfluences[0]);

    const inView = stage.camera.worldToLocal(npc.head.getWorldPosition(new THREE.Vector3()));
    expect([...inView]).toEqual([0, 0, -Math.hypot(0.2, 0.1, 2)].map((part) => expect.closeTo(part, 6)));
    expect(npc.root.position.distanceTo(home)).toBeCloseTo(0.5, 6);
    expect([widest > 0.3, other.hips.position.x, warnings]).toEqual([true, 0, []]);

    while (director.state === 'playing') director.update(device.advance(50));
    expect(npc.root.position).toEqual(home);
    await settle();
  }
  expect(labels).toEqual(['Villager', 'Villager']);
});
