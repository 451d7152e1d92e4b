import { signal, useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { degreesPerUnit } from '../scene/angle-conversions.js';
import type { Property } from '../scene/keyable-properties.js';
import type { SceneNode } from '../scene/scene-tree.js';
import type { Session } from '../session.js';
import { Button } from './buttons.js';
import { useSession } from './contexts.js';
import { Foldout } from './foldout.js';
import { ScenePropertyInput } from './forms/scene-property-input.js';

/** How often the values are read from the scene. */
const REFRESH_MS = 250;
const MOST_FOUND = 100;

/** The scene's objects as a tree, each with its properties. Changing a value keys it at the playhead. */
export function ScenePanel(): JSX.Element {
  const session = useSession();
  const search = useSignal('');
  const scene = session.scene.value;
  const words = search.value.trim().toLowerCase();
  const found = scene.objects.filter((name) => name.toLowerCase().includes(words)).slice(0, MOST_FOUND);
  const nodes = words === '' ? scene.roots : found.map((name) => scene.nodes.get(name)!);
  const hint =
    words === ''
      ? 'Nothing here has a name. Name the objects that you want to key.'
      : 'No object has that in its name.';
  return (
    <aside class="panel scene" aria-label="Scene">
      <div class="bar title">
        <h2>scene</h2>
        <input
          id="scene"
          type="search"
          aria-label="Find an object"
          placeholder="Find an object"
          value={search}
          onInput={({ currentTarget }) => (search.value = currentTarget.value)}
        />
        <Button
          icon="loop"
          label="Look for new objects"
          title="Look for new objects"
          onClick={() => session.rescan()}
        />
      </div>
      <div class="tree">{nodes.length > 0 ? branchesOf(session, nodes) : <p class="faint">{hint}</p>}</div>
    </aside>
  );
}

function branchesOf(session: Session, nodes: readonly SceneNode[]): JSX.Element[] {
  return nodes.map((node) => (
    <Foldout
      key={node.name}
      summary={[<bdi>{node.name}</bdi>, <small>{node.kind}</small>]}
      content={() => [
        branchesOf(session, node.children),
        <Properties read={() => session.scene.value.propertiesOf(node)} />,
      ]}
    />
  ));
}

/** The properties that are keyed most often come first, and the rest are folded away. */
function Properties({ read }: { read: () => Property[] }): JSX.Element {
  const { scene, editor } = useSession();
  const all = useMemo(() => signal(read()), [scene.value]);
  useEffect(() => {
    const refresh = (): void => {
      const now = read();
      if (JSON.stringify(now) !== JSON.stringify(all.peek())) all.value = now;
    };
    const timer = setInterval(refresh, REFRESH_MS);
    // Another subscriber to the same edit poses the scene, so the values are read just afterwards.
    const stop = editor.state.subscribe(() => queueMicrotask(refresh));
    return () => {
      clearInterval(timer);
      stop();
    };
  }, [all]);
  const rows = (properties: Property[]): JSX.Element[] =>
    properties.map((property) => <PropertyRow key={property.target} property={property} read={read} />);
  const usual = all.value.filter(({ isUsual }) => isUsual);
  const rest = all.value.filter(({ isUsual }) => !isUsual);
  if (usual.length === 0 || rest.length === 0) return <>{rows(all.value)}</>;
  return (
    <>
      {rows(usual)}
      <Foldout summary={<span class="faint">{rest.length} more</span>} content={() => rows(rest)} />
    </>
  );
}

function PropertyRow({ property, read }: { property: Property; read: () => Property[] }): JSX.Element {
  const { label, target, value, parts } = property;
  const readParts = (): Property[] => (read().find((each) => each.target === target) ?? property).parts?.() ?? [];
  const name = <bdi title={target}>{degreesPerUnit(target) === undefined ? label : `${label}, °`}</bdi>;
  const branch = parts && <Foldout summary={name} content={() => <Properties read={readParts} />} />;
  if (value === undefined) return branch!;
  return (
    <div class={`property ${Array.isArray(value) ? 'wide' : ''}`}>
      {branch ?? name}
      <ScenePropertyInput target={target} value={value} />
    </div>
  );
}
