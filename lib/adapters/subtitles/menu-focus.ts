/** The controls that the player types into. They keep the focus when a question appears. */
const TEXT_FIELDS =
  'textarea, select, input:not([type=button], [type=submit], [type=checkbox], [type=radio], [type=range], [type=file])';

/** Moves the focus into a menu, and gives it back to the element that had it. */
export class MenuFocus {
  #before: HTMLElement | undefined;

  constructor(private readonly menu: HTMLElement) {}

  /** The element in the menu that has the focus, if there is one. */
  get inside(): Element | undefined {
    const { activeElement } = this.menu.getRootNode() as Partial<DocumentOrShadowRoot>;
    return activeElement && this.menu.contains(activeElement) ? activeElement : undefined;
  }

  /** Whether a key press is meant for the menu: the focus is in it, on a canvas, or on an element that contains it. */
  get hasKeys(): boolean {
    const focused = this.#focused();
    if (this.inside || !focused) return true;
    return focused.matches('body, canvas') || focused.contains(this.menu);
  }

  /** Focuses a button, unless the player is typing. Returns whether the focus is now in the menu. */
  offer(button: HTMLElement): boolean {
    const focused = this.#focused();
    if (!this.inside && !focused?.isContentEditable && !focused?.matches(TEXT_FIELDS)) this.moveTo(button, true);
    return this.inside !== undefined;
  }

  moveTo(button: HTMLElement, preventScroll: boolean): void {
    if (!this.inside) this.#before = this.#focused();
    button.focus({ preventScroll });
  }

  /** Does nothing if the player has moved the focus out of the menu. */
  giveBack(): void {
    const inside = this.inside as HTMLElement | undefined;
    inside?.blur();
    if (inside) this.#before?.focus({ preventScroll: true });
    this.#before = undefined;
  }

  #focused(): HTMLElement | undefined {
    let focused = this.menu.ownerDocument.activeElement;
    while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
    return (focused as HTMLElement | null) ?? undefined;
  }
}
