/**
 * Two times closer than this many seconds are the same instant. The value is far above the rounding error of summing a
 * day of frame times or of converting through the time map, and far below one sample at 192 kHz (5.2e-6 s).
 */
export const EPSILON = 1e-9;
