/**
 * Tools for testing cinematics.
 *
 * @module twopop/qa
 */
export type { Dropout, VirtualDeviceOptions } from './device-options.js';
export { VirtualDevice } from './virtual-device.js';
