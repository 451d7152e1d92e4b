import type { CinematicDocument } from '../../../compiler/index.js';
import { animationsIn, type Reference, targetsIn } from './document-parts.js';

/** Finds the place in a document that a warning of the play is about, by the first name that the warning quotes. */
export class WarningPlaces {
  readonly #references = new Map<string, Reference[]>();

  constructor(document: CinematicDocument) {
    const clips = animationsIn(document).map(({ clip, path }) => ({ name: clip, path }));
    for (const reference of [...targetsIn(document), ...clips]) {
      const namesakes = this.#references.get(reference.name) ?? [];
      this.#references.set(reference.name, namesakes);
      namesakes.push(reference);
    }
  }

  /** Where a name is written several times, each warning about it gets the next of those places. */
  next(message: string): Reference | undefined {
    for (const [, name] of message.matchAll(/"([^"]*)"/g)) {
      const references = this.#references.get(name!);
      if (references) return references.length > 1 ? references.shift() : references[0];
    }
    return undefined;
  }
}
