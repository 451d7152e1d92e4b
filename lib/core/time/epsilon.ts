/**
 * Two times closer than this many seconds are the same instant. It is far above what a day of summed frame times
 * or a trip through the time map loses to rounding, and far below one sample at 192 kHz (5.2e-6 s).
 */
export const EPSILON = 1e-9;
