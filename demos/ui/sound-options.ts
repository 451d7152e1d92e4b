import type { GameAudio } from '../game-audio.js';
import { element } from './element.js';

/** The dialogue volume and the headphones switch. Without Web Audio they are disabled. */
export function watchSoundOptions(audio: GameAudio | undefined): void {
  const volume = element('volume') as HTMLInputElement;
  const headphones = element('headphones') as HTMLInputElement;
  volume.disabled = headphones.disabled = !audio;
  volume.addEventListener('input', () => audio?.setDialogueVolume(volume.valueAsNumber / Number(volume.max)));
  headphones.addEventListener('change', () => audio?.setHeadphones(headphones.checked));
}
