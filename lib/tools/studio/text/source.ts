import { Source, startingText } from '../../../formats/index.js';

export { Source, startingText };
