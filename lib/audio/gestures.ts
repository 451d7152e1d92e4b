export { onGesture } from '../sync/gestures.js';
