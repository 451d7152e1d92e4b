import code from 'virtual:worklet-code';

const loaded = new WeakMap<BaseAudioContext, Promise<void>>();

/** Registers the processors on a context, once. With no `url`, the script is the one embedded in this package. */
export function loadWorklet(context: BaseAudioContext, url: string | URL | undefined): Promise<void> {
  const loading = loaded.get(context) ?? addModule(context, url);
  loaded.set(context, loading);
  loading.catch(() => loaded.delete(context));
  return loading;
}

async function addModule(context: BaseAudioContext, url: string | URL | undefined): Promise<void> {
  if (!('audioWorklet' in context))
    throw new Error('AudioWorklet needs a secure context: serve the page over https, or from localhost.');
  const source = url ?? URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  try {
    await context.audioWorklet.addModule(source);
  } catch (cause) {
    const fix = url
      ? `Check that ${String(url)} serves the file twopop/worklet.js.`
      : 'If a Content-Security-Policy forbids blob: scripts, serve the file twopop/worklet.js and pass its address as createMixer({ workletUrl }).';
    throw new Error(`the worklet did not load. ${fix}`, { cause });
  } finally {
    if (!url) URL.revokeObjectURL(String(source));
  }
}
