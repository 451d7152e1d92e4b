import type { Director, Line } from '../../index.js';
import { type ChoiceLabels, ChoiceMenu } from './choice-menu.js';
import { createElement } from './create-element.js';
import { directionOf } from './text-direction.js';
import { registerOverlay } from './overlay-registry.js';
import { addStyle } from './style.js';

/** Settings for {@link showSubtitles}. All are optional. */
export interface SubtitleOptions {
  /** The element to cover, such as the canvas's parent. It must be positioned. By default, the window. */
  readonly parent?: HTMLElement | null | undefined;
  /** Whether to show who is speaking. True by default. */
  readonly speakers?: boolean | undefined;
  /** The name to show for a `speaker`, in place of the document's. Use it for a role: `{ Speaker: 'Ada' }`. */
  readonly speakerNames?: Readonly<Record<string, string | undefined>> | undefined;
  /** What a screen reader calls the overlay, in the player's language. By default, "Subtitles". */
  readonly label?: string | undefined;
  /** Whether to show the choices of a question, and take the player's answer. True by default. */
  readonly choices?: boolean | undefined;
  /** The words of the menu of choices, in the player's language. */
  readonly choiceLabels?: ChoiceLabels | undefined;
}

/** Subtitles on the page. */
export interface SubtitleOverlay {
  /** Set its `hidden` to turn subtitles off, and its custom properties to style them. Choices are never hidden with it. */
  readonly element: HTMLElement;
  /** Removes the overlay. Disposing of the director also removes it. */
  dispose(): void;
}

/**
 * Shows a director's subtitles over the picture, as plain text in a live region, and a menu at each question.
 *
 * @example
 * ```ts
 * const subtitles = showSubtitles(director, { parent: canvas.parentElement });
 * subtitles.element.style.setProperty('--twopop-scale', '1.5');
 * ```
 */
export function showSubtitles(director: Director, options: SubtitleOptions = {}): SubtitleOverlay {
  if (!(director as Partial<Director> | undefined)?.subtitles$) throw new TypeError('showSubtitles needs a Director.');
  if (typeof document === 'undefined')
    throw new Error('showSubtitles needs a page. Without one, subscribe to director.subtitles$.');
  const { speakers = true, speakerNames = {}, label = 'Subtitles', choices = true, choiceLabels = {} } = options;
  const parent = options.parent ?? document.body;
  const element = createElement(parent.ownerDocument, 'div', 'twopop-subtitles');
  element.setAttribute('role', 'log');
  element.setAttribute('aria-live', 'polite');
  element.setAttribute('aria-label', label);
  parent.append(element);
  addStyle(element);
  const nameOf = ({ speaker, speakerName }: Line): string | undefined => {
    const given = speaker !== undefined && Object.hasOwn(speakerNames, speaker) ? speakerNames[speaker] : undefined;
    const name = given ?? speakerName;
    return speakers && name !== '' ? name : undefined;
  };
  registerOverlay(director, { element, nameOf });

  // A line keeps its element while it is shown. Otherwise a screen reader would repeat it when another line appears.
  const shown = new Map<Line, HTMLElement>();
  const show = (lines: readonly Line[]): void => {
    for (const [line, paragraph] of shown) {
      if (lines.includes(line)) continue;
      paragraph.remove();
      shown.delete(line);
    }
    lines.forEach((line, index) => {
      if (shown.has(line)) return;
      shown.set(line, createParagraph(line, nameOf(line), element.ownerDocument));
      element.insertBefore(shown.get(line)!, element.children[index] ?? null);
    });
  };
  const subscription = director.subtitles$.subscribe(show);
  if (choices) new ChoiceMenu(director, element, choiceLabels, subscription);
  subscription.add(() => element.remove());
  return { element, dispose: () => subscription.unsubscribe() };
}

function createParagraph(line: Line, speakerName: string | undefined, page: Document): HTMLElement {
  const { id, speaker, text, language } = line;
  const paragraph = Object.assign(createElement(page, 'p', 'twopop-line'), { dir: directionOf(language) });
  if (language !== undefined) paragraph.lang = language;
  if (id !== undefined) paragraph.dataset.line = id;
  if (speaker !== undefined) paragraph.dataset.speaker = speaker;
  // `<bdi>` isolates the name, so that a name in another writing system does not reverse the line's direction.
  if (speakerName !== undefined) paragraph.append(createElement(page, 'bdi', 'twopop-speaker', speakerName), ' ');
  paragraph.append(createElement(page, 'span', 'twopop-text', text));
  return paragraph;
}
