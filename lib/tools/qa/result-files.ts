/** The files that the overlay and the command hand to a tester. */

export function jsonFile(value: object, name: string): File {
  return new File([JSON.stringify(value), '\n'], name, { type: 'application/json' });
}

export function videoFile(video: Blob, name: string): File {
  return new File([video], name, { type: video.type });
}

export function toDataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () =>
      reject(
        new Error('The browser has no room for the video. Free some disk space or memory.', { cause: reader.error }),
      );
    reader.readAsDataURL(blob);
  });
}
