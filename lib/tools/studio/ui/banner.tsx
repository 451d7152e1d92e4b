import type { ComponentChildren, JSX } from 'preact';

/** A message over the picture, with its buttons. */
export function Banner({
  kind,
  text,
  children,
}: {
  readonly kind: 'fault' | 'notice';
  readonly text: string;
  readonly children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class={`banner ${kind}`} role="alert">
      <span class="grows">{text}</span>
      {children}
    </div>
  );
}

export function Action({ run, children }: { readonly run: () => void; readonly children: string }): JSX.Element {
  return (
    <button type="button" class="plain" onClick={run}>
      {children}
    </button>
  );
}
