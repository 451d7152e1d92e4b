/** The files that the overlay and the command hand to a tester. */

export function jsonFile(value: object, name: string): File {
  return new File([JSON.stringify(value), '\n'], name, { type: 'application/json' });
}

export function videoFile(video: Blob, name: string): File {
  return new File([video], name, { type: video.type });
}
