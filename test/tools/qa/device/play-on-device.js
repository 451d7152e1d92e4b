import { Director } from 'twopop';
import { createMixer } from 'twopop/audio';
import { VirtualDevice } from 'twopop/qa';

/** Loads a timeline and starts to play it on a new virtual device. */
export async function playOnDevice(timeline, load, options) {
  const device = new VirtualDevice(options);
  const mixer = createMixer({ context: device.context, load });
  await mixer.preload(timeline);
  const director = new Director(timeline, { audio: mixer, displayLead: 0 });
  void director.play();
  return { device, director };
}
