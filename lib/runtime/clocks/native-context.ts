/**
 * The browser's own context behind one that may be a wrapper. Tone.js makes its contexts with
 * standardized-audio-context, which has neither output stamps nor `outputLatency`, and no public way to what it wraps.
 */
export function nativeContext<Context extends object>(context: Context): Context {
  return (context as { readonly _nativeAudioContext?: Context })._nativeAudioContext ?? context;
}
