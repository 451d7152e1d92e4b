/** The sample rates of AAC, by the index in an ADTS header or an AudioSpecificConfig (ISO/IEC 14496-3). */
export const AAC_RATES = [96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000, 7350];

/** HE-AAC decodes to twice the rate in its header. Decoders look for it unannounced only up to this rate. */
export const HIGHEST_CORE_RATE = 24000;
