import { signal, useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { degreesPerUnit } from '../scene/angles.js';
import type { Property } from '../scene/properties.js';
import type { Subject } from '../scene/scene.js';
import { PropertyValue } from './forms/property-value.js';
import { Icon } from './icon.js';
import type { Props } from './props.js';

/** How often the values are read from the scene. */
const REFRESH_MS = 250;
const MOST_FOUND = 100;

/** The scene's objects as a tree, each with its properties. To change a value keys it at the playhead. */
export function ScenePanel({ session }: Props): JSX.Element {
  const search = useSignal('');
  const scene = session.scene.value;
  const words = search.value.trim().toLowerCase();
  const found = scene.objects.filter((name) => name.toLowerCase().includes(words)).slice(0, MOST_FOUND);
  const subjects = words === '' ? scene.subjects : found.map((name) => scene.subject(name)!);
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
        <button
          type="button"
          aria-label="Look for new objects"
          title="Look for new objects"
          onClick={() => session.rescan()}
        >
          <Icon name="loop" />
        </button>
      </div>
      <div class="tree">
        {subjects.map((subject) => (
          <SubjectNode key={subject.name} session={session} subject={subject} />
        ))}
        {subjects.length === 0 && (
          <p class="faint">
            {words === ''
              ? 'Nothing here has a name. Name the objects that you want to key.'
              : 'No object has that in its name.'}
          </p>
        )}
      </div>
    </aside>
  );
}

/** What is inside is made only while it is open. */
function Branch(props: {
  readonly summary: JSX.Element;
  readonly inside: () => JSX.Element | JSX.Element[];
}): JSX.Element {
  const isOpen = useSignal(false);
  return (
    <details onToggle={({ currentTarget }) => (isOpen.value = currentTarget.open)}>
      <summary>{props.summary}</summary>
      {isOpen.value && <div class="inside">{props.inside()}</div>}
    </details>
  );
}

function SubjectNode({ session, subject }: Props & { readonly subject: Subject }): JSX.Element {
  const summary = (
    <>
      <bdi>{subject.name}</bdi>
      <small>{subject.kind}</small>
    </>
  );
  const inside = (): JSX.Element[] => [
    ...subject.children.map((child) => <SubjectNode key={child.name} session={session} subject={child} />),
    <Properties key="" session={session} read={() => session.scene.value.propertiesOf(subject)} />,
  ];
  return <Branch summary={summary} inside={inside} />;
}

/** Those that are keyed most come first, and the rest are folded away. */
function Properties({ session, read }: Props & { readonly read: () => Property[] }): JSX.Element {
  const all = useMemo(() => signal(read()), [session.scene.value]);
  useEffect(() => {
    const refresh = (): void => {
      const now = read();
      if (JSON.stringify(now) !== JSON.stringify(all.peek())) all.value = now;
    };
    const timer = setInterval(refresh, REFRESH_MS);
    // The scene is posed by another subscriber to the same edit, so it is read just afterwards.
    const stop = session.editor.edition.subscribe(() => queueMicrotask(refresh));
    return () => {
      clearInterval(timer);
      stop();
    };
  }, [all]);
  const rows = (properties: Property[]): JSX.Element[] =>
    properties.map((property) => (
      <PropertyRow key={property.target} session={session} property={property} read={read} />
    ));
  const usual = all.value.filter(({ isUsual }) => isUsual);
  const rest = all.value.filter(({ isUsual }) => !isUsual);
  if (usual.length === 0 || rest.length === 0) return <>{rows(all.value)}</>;
  return (
    <>
      {rows(usual)}
      <Branch summary={<span class="faint">{rest.length} more</span>} inside={() => rows(rest)} />
    </>
  );
}

function PropertyRow({
  session,
  property,
  read,
}: Props & { readonly property: Property; readonly read: () => Property[] }): JSX.Element {
  const { label, target, value, parts } = property;
  const isAngle = degreesPerUnit(target) !== undefined;
  const fresh = (): Property => read().find((each) => each.target === target) ?? property;
  const name = <bdi title={target}>{isAngle ? `${label}, °` : label}</bdi>;
  const branch = parts && (
    <Branch summary={name} inside={() => <Properties session={session} read={() => fresh().parts?.() ?? []} />} />
  );
  if (value === undefined) return branch!;
  return (
    <div class={`property ${Array.isArray(value) ? 'wide' : ''}`}>
      {branch ?? name}
      <PropertyValue session={session} target={target} value={value} />
    </div>
  );
}
