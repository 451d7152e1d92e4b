/** Makes an element. Strings among its children are shown as text, even if they hold markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Sets an element's text and class. Text that is the same is left alone, so that the user can select and copy it. */
export function setText(element: HTMLElement, text: string, className = ''): void {
  if (element.textContent !== text) element.textContent = text;
  element.className = className;
}

export function button(label: string, title: string, onclick: () => void): HTMLButtonElement {
  return make('button', { type: 'button', title, onclick }, label);
}
