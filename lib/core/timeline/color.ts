/** Colours are written in sRGB and blended in linear light, as three.js does. */
const HEX = /^#([\da-f]{3}|[\da-f]{6})$/i;

export function isHexColor(value: unknown): value is string {
  return typeof value === 'string' && HEX.test(value);
}

/** Red, green and blue in linear light, from 0 to 1. */
export function parseHexColor(hex: string): number[] {
  const digits = hex.length === 4 ? hex.replace(/[^#]/g, '$&$&') : hex;
  return [1, 3, 5].map((start) => decodeChannel(parseInt(digits.slice(start, start + 2), 16) / 255));
}

/** One channel from sRGB to linear light, both from 0 to 1. */
export function decodeChannel(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}

/** One channel from linear light to sRGB, both from 0 to 1. */
export function encodeChannel(light: number): number {
  const clamped = Math.min(1, Math.max(0, light));
  return clamped <= 0.0031308 ? clamped * 12.92 : 1.055 * clamped ** (1 / 2.4) - 0.055;
}

/** A colour in linear light as the number 0xrrggbb. */
export function packColor(light: ArrayLike<number>, at = 0): number {
  let packed = 0;
  for (let channel = 0; channel < 3; channel++)
    packed = packed * 256 + Math.round(encodeChannel(light[at + channel]!) * 255);
  return packed;
}

/** A colour in linear light as the text `#rrggbb`. */
export function formatColor(light: ArrayLike<number>, at = 0): string {
  return `#${packColor(light, at).toString(16).padStart(6, '0')}`;
}
