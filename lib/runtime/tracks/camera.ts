import { createEase, type Cut, EPSILON } from '../../core/index.js';

/**
 * Makes the function that gives a shot's weight against the shot before it, at a story time. The weight goes from 0
 * to 1 over the blend, and is undefined before the cut.
 */
export function shotWeight({ at, blend, ease }: Cut): (storyTime: number) => number | undefined {
  const eased = createEase(ease);
  return (storyTime) => {
    if (storyTime + EPSILON < at) return undefined;
    return storyTime + EPSILON >= at + blend ? 1 : eased(Math.max(0, storyTime - at) / blend);
  };
}
