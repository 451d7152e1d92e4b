/** As in any video player: `0.5×` is half as fast. */
export function speedText(speed: number): string {
  return `${Number(speed.toPrecision(3))}×`;
}
