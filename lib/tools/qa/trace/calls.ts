/** A director's commands as data: heard as the game gives them, and given again. */
import { type Director, watchVisibility } from '../../../runtime/index.js';
import type { Call } from './schema.js';

/** Carries out a call, which has been noted. It may throw. */
type Relay = <Result>(call: Call, carryOut: () => Result) => Result;

/**
 * Sends a director's commands through `relay`. They are wrapped on the instance, so that a game with no QA carries no
 * code for it.
 */
export function overhear(director: Director, relay: Relay): void {
  const wrap = <Args extends unknown[], Result>(
    method: (...args: Args) => Result,
    describe: (...args: Args) => Call,
  ): ((...args: Args) => Result) => {
    return (...args) => relay(describe(...args), () => method(...args));
  };
  for (const name of ['pause', 'resume', 'skip', 'stop'] as const)
    director[name] = wrap(director[name].bind(director), () => ({ name }));
  director.play = wrap(director.play.bind(director), () => ({ name: 'play' }));
  director.seek = wrap(director.seek.bind(director), (seconds) => ({ name: 'seek', seconds }));
  director.release = wrap(director.release.bind(director), (wait) => ({
    name: 'release',
    wait: typeof wait === 'string' ? wait : undefined,
  }));
  director.restore = wrap(director.restore.bind(director), (snapshot) => ({
    name: 'restore',
    snapshot: { ...snapshot },
  }));
  // JSON has no NaN, and 0 is refused just as that is.
  director.setDilation = wrap(director.setDilation.bind(director), (value, { ramp = 0 } = {}) => ({
    name: 'setDilation',
    value: Number.isFinite(value) ? value : 0,
    ramp,
  }));
  const prototype = Object.getPrototypeOf(director) as Director;
  Object.defineProperty(director, 'loop', {
    get: () => Reflect.get(prototype, 'loop', director),
    set: wrap(
      (loop: Director['loop']) => void Reflect.set(prototype, 'loop', loop, director),
      (loop) => ({ name: 'loop', loop: storedLoop(loop) }),
    ),
  });

  if (!director.options.pauseWhenHidden) return;
  const unwatch = watchVisibility((isHidden) => relay({ name: isHidden ? 'hide' : 'show' }, () => undefined));
  director.frame$.subscribe({ complete: unwatch });
}

export function storedLoop(loop: Director['loop'] | undefined): Director['loop'] {
  return loop && loop !== true ? { from: loop.from, to: loop.to } : Boolean(loop);
}

export function give(director: Director, call: Call): void {
  if (call.name === 'seek') director.seek(call.seconds);
  else if (call.name === 'release') director.release(call.wait);
  else if (call.name === 'setDilation') director.setDilation(call.value, { ramp: call.ramp });
  else if (call.name === 'restore') director.restore(call.snapshot);
  else if (call.name === 'loop') director.loop = call.loop;
  else if (call.name === 'hide' || call.name === 'show')
    director.workings.run?.setPaused('hidden', call.name === 'hide');
  else void director[call.name]();
}
