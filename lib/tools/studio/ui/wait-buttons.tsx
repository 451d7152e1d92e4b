import type { JSX } from 'preact';
import { useSession } from './contexts.js';

/** Lets the designer release the wait that the story is at, or answer its question. */
export function WaitButtons(): JSX.Element | null {
  const { player } = useSession();
  const wait = player.wait.value;
  if (!wait || player.rate.value <= 0) return null;
  const { name, choices = [] } = wait;
  if (choices.length === 0) {
    return (
      <button class="primary release" onClick={() => player.release()}>
        Release <bdi>{name}</bdi> (E)
      </button>
    );
  }
  return (
    <div class="release group" role="group" aria-label={`Answer ${name}`}>
      {choices.map((choice) => (
        <button
          key={choice.name}
          class={choice === player.defaultChoice ? 'primary' : 'plain'}
          title={choice.name}
          onClick={() => player.director.choose(choice.name)}
        >
          <bdi>{choice.text}</bdi>
          {choice === player.defaultChoice && ' (E)'}
        </button>
      ))}
    </div>
  );
}
