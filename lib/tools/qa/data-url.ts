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
