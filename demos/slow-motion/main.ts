import { element, setText } from '../ui/element.js';
import { watchKeys } from '../ui/shortcuts.js';
import { Transport } from '../ui/transport.js';
import { showWarningsOf, warn } from '../ui/warnings.js';
import { Audition } from './audition.js';
import { DilationControl } from './dilation-control.js';
import { shownDocument, stemName } from './documents.js';
import { Meters } from './meters.js';
import { settingKeys, type Settings, watchSettings } from './settings.js';
import { watchForSounds } from './sound-picker.js';
import { Spectrogram } from './spectrogram.js';
import { Spectrum } from './spectrum.js';
import { drawWaveform } from './waveform.js';

function start(): void {
  const audition = new Audition();
  const spectrum = new Spectrum(audition.mixer.output);
  const spectrogram = new Spectrogram(spectrum);
  const meters = new Meters(spectrum);
  const transport = new Transport();
  let settings: Settings;
  let src = '';

  const describe = (): void => {
    const { treatment, isMuffled } = settings;
    setText(element('document'), shownDocument(src, treatment, isMuffled));
    spectrogram.mark(`${stemName(treatment)}${isMuffled ? ', muffled' : ''}`);
  };

  watchSettings((changed) => {
    settings = changed;
    audition.solo(settings.treatment);
    audition.isMuffled = settings.isMuffled;
    describe();
  });

  new DilationControl((dilation, ramp) => {
    audition.setDilation(dilation, ramp);
    const options = ramp > 0 ? `, { ramp: ${ramp} }` : '';
    setText(element('calls'), `director.loop = true; director.setDilation(${dilation}${options});`);
  });

  watchForSounds((sound, isAskedFor) => {
    const director = audition.open(sound);
    const { timeline } = director;
    showWarningsOf(director);
    director.frame$.subscribe((frame) => {
      const nowMs = performance.now();
      spectrum.update();
      if (frame.state === 'playing') spectrogram.draw(nowMs);
      transport.show(frame, timeline);
      meters.show(frame, settings.treatment.mode === 'trigger' ? timeline.duration : undefined, nowMs);
    });
    transport.control(director);
    drawWaveform(sound.audio, timeline.duration);
    src = sound.name;
    describe();
    if (isAskedFor) transport.toggle();
  });

  watchKeys(transport, settingKeys());
  requestAnimationFrame(function tick(now) {
    requestAnimationFrame(tick);
    audition.update(now);
  });
}

if (typeof AudioContext === 'undefined') {
  warn('There is nothing to hear, because this browser has no Web Audio. Try another browser.');
  setText(element('state'), 'no audio');
  for (const control of document.querySelectorAll<HTMLInputElement>('input, button')) control.disabled = true;
} else start();
