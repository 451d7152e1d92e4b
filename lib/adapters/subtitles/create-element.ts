/** Makes an element whose content is plain text. */
export function createElement(page: Document, tag: string, className: string, textContent = ''): HTMLElement {
  return Object.assign(page.createElement(tag), { className, textContent });
}
