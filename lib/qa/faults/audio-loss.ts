/** Keeps a context suspended, as a lost device or a telephone call does, until the function that it gives is called. */
export function cutAudio(context: AudioContext): () => void {
  let wasRunning = false;
  // A director resumes its context whenever it is told to play.
  const cut = (): void => {
    if (context.state !== 'running') return;
    wasRunning = true;
    void context.suspend();
  };
  context.addEventListener('statechange', cut);
  cut();
  return () => {
    context.removeEventListener('statechange', cut);
    if (wasRunning && context.state !== 'closed') void context.resume();
  };
}
