import { compileTimeline, Director, DocumentError, type Timeline } from 'twopop';
import { createMixer } from 'twopop/audio';
import { bindScene } from 'twopop/three';
import { openDub } from './dub.js';
import { editFilm, loadFilm, type Version } from './film.js';
import { openGameAudio } from './game-audio.js';
import { Game } from './game/game.js';
import { View } from './game/view.js';
import { element } from './ui/element.js';
import { Page } from './ui/page.js';
import { fail, showWarningsOf, warnOfError } from './ui/warnings.js';

const game = new Game();
// `?resolution=full` keeps the view from trading sharpness for speed.
const view = View.open(document.querySelector('canvas')!, { adapts: !location.search.includes('resolution=full') });
const mixer = createMixer({ limiter: true });
const audio = await openGameAudio(mixer).catch(fail);
const page = new Page({ audio, hasPicture: view !== undefined });
const stage = bindScene(game.scene, { gameCamera: game.camera, targets: { letterbox: page.letterbox } });

function direct(timeline: Timeline): Director {
  const director = new Director(timeline, { audio: mixer, bind: stage });
  director.cue$.subscribe(({ name }) => game.trigger(name));
  showWarningsOf(director);
  audio?.accompany(director);
  page.control(director);
  return director;
}

// `?studio` edits the film, and `?studio=swing` one of its shots.
const editedShot = new URLSearchParams(location.search).get('studio');
const hasStudio = editedShot !== null;

/** A faulty film must not keep the studio shut. The studio compiles the document itself, and lists its faults. */
function emptyFilmOrFail(error: unknown): Timeline {
  return hasStudio && error instanceof DocumentError ? compileTimeline({ version: 1 }) : fail(error);
}

let version: Version = { ...page.languages, dub: undefined };
let director = direct(await loadFilm(version).catch(emptyFilmOrFail));
// The page does not wait for the sound. If the visitor presses Play sooner, the sound joins when it is ready.
void mixer.preload(director.timeline).then(() => performance.mark('sound-preloaded'));

requestAnimationFrame(function tick(now) {
  requestAnimationFrame(tick);
  game.step(director.update(now).delta);
  view?.resize(game.camera, now);
  view?.draw(game.scene, stage.camera ?? game.camera);
});

if (hasStudio) editFilm(director, version, element('stage'), editedShot).catch(warnOfError);

/** Changes to another version of the film, at the same place in the same line. The old one plays while it loads. */
async function changeVersion(change: Partial<Version>): Promise<void> {
  const timeline = await loadFilm({ ...version, ...change });
  await mixer.preload(timeline);
  version = { ...version, ...change };

  const old = director;
  const { state } = old;
  const snapshot = old.save();
  old.dispose();
  director = direct(timeline);
  mixer.unload(old.timeline);

  if (snapshot.storyTime < old.timeline.duration) director.restore(snapshot);
  else director.seek(0);
  if (['loading', 'playing', 'waiting', 'paused'].includes(state)) void director.play();
  if (state === 'paused') director.pause();
}

page.listen({
  changeLanguages: changeVersion,
  async restore(snapshot) {
    const { language, subtitleLanguage } = page.languages;
    if (language !== version.language || subtitleLanguage !== version.subtitleLanguage)
      await changeVersion(page.languages);
    director.restore(snapshot);
    void director.play();
  },
  async dub(file) {
    await changeVersion({ dub: await openDub(file) });
    director.seek(0);
    void director.play();
  },
});
