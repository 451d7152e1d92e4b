/** Formats a speed as a video player does: `0.5×` is half as fast. */
export function speedText(speed: number): string {
  return `${Number(speed.toPrecision(3))}×`;
}
