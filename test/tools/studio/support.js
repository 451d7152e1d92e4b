import { Compiler } from '../../../lib/tools/studio/document/incremental-compiler.ts';
import { Editor } from '../../../lib/tools/studio/editor.ts';
import { DocumentSource } from '../../../lib/formats/json/document-source.ts';
import { memoryBrowser, memoryServer, openPage } from './storage/memory-pages.js';

export const SCENE_CONTENTS = { cameras: ['Wide', 'Close'], objects: ['Door'], clips: ['Run'], read: () => 1 };

/** An editor in which every audio file lasts 4 s, and the clip "Run" 2 s. */
export async function editorOf(document, options) {
  const text = typeof document === 'string' ? document : JSON.stringify({ version: 1, ...document }, undefined, 2);
  const compiler = new Compiler({
    address: (src) => src,
    lengthOf: () => 4,
    options: () => ({ animations: [{ name: 'Run', duration: 2 }], ...options }),
  });
  return new Editor(DocumentSource.open(text, 'a.json'), compiler);
}

export const itemsOf = (editor, lane) => editor.state.value.lanes[lane].items;
export const documentIn = (editor) => editor.source.value.document;
export const textIn = (editor) => editor.source.value.text;

/** Somewhere in memory to keep a draft. */
export const placeOf = (draft) => ({ draft });

/**
 * A studio on a disk in memory, under fake timers, with a server that has just been started. The last of `disk.places`
 * holds the server's draft, and the one before it the browser's. Another on the same `disk` is the same page after a crash.
 */
export async function openSaving(disk) {
  const [server, browser] = disk.places.toReversed();
  const page = await openPage(memoryServer(disk, server), memoryBrowser(browser), editorOf);
  return { disk, ...page };
}

/** Every type of track and every form of time, as a person would write them, with things that no schema knows. */
export const WRITTEN = `// The opening.
{
  "version": 1, "fps": 30,
  "x-studio": { "pinned": [1.0, 2e3] }, // somebody's tool
  "dilation": [
    { "from": "240f", "to": "00:00:09:00", "speed": 0.10, "ramp": ["3f", 0.2] }, // the impact
    /* a long way down */
    { "at": "bye.end+2", "dilation": 2.0, },
  ],
  "tracks": [
    // Sound
    { "type": "audio", "name": "music",
      "clips": [{ "src": "m.ogg", "at": 0, "fadeIn": "10f" }, { "src": "m.ogg", "at": 5, "offset": 1, "to": 7 }] },
    { "type": "audio", "name": "wind", "mode": "realtime", "clips": [{ "src": "w.ogg", "at": 8, "duration": 3 }] },
    {
      "type": "dialogue",
      "lines": [ // in order
        { "id": "hi", "at": 1, "text": { "en": "Hi // there", "de": "Tag \\u00e4" }, "audio": "hi.ogg" },
        // The answer.
        { "id": "bye", "at": "hi.end+0.5", "duration": "45f", "text": "Bye", "mood": "sad" } // quietly
      ]
    },
    { "type": "marker", "markers": [{ "name": "beat", "at": { "en": "hi+50%", "de": "hi+10f" }, "to": "bye" }] },

    // Picture
    { "type": "property", "target": "Door.position", "keys": [
      { "at": 0,   "value": [0, 0, 0] },   // shut
      { "at": 2.5, "value": [0, 3.0, 0], "ease": [0.1, 0, 0.9, 1] },
      { "at": "beat.end+1", "value": [1, 3, 0] }
    ] },
    { "type": "animation", "clips": [{ "clip": "Run", "at": 1, "speed": 2 }] },
    { "type": "camera", "cuts": [{ "at": 0, "camera": "Wide" }, { "at": "bye-4f", "camera": null, "blend": 1 }] },
    { "type": "cue", "cues": [] },
    { "type": "wait", "waits": [{ "name": "door", "at": 10 }] },
    { "type": "note", "instrument": "lead", "notes": [{ "at": 3, "note": "C4" }] },
    { "type": "sparks", "bursts": [{ "at": 4, "count": 1e2 }] },
  ],
}
// The end.
`;
