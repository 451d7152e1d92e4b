/** Keeps a context suspended, as a lost device or a telephone call does, until the returned function is called. */
export function keepSuspended(context: AudioContext): () => void {
  let wasRunning = false;
  // Suspend again after each change of state, because a director resumes its context whenever it is told to play.
  const suspend = (): void => {
    if (context.state !== 'running') return;
    wasRunning = true;
    void context.suspend();
  };
  context.addEventListener('statechange', suspend);
  suspend();
  return () => {
    context.removeEventListener('statechange', suspend);
    if (wasRunning && context.state !== 'closed') void context.resume();
  };
}
