import { checkSampleRate as check } from '../../core/index.js';

export const checkSampleRate = check;
