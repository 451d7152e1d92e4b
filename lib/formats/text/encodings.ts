import { checkEncoding } from '../import-options.js';
import { Remarks } from '../remarks.js';

export function requireDecoder(encoding: string): TextDecoder {
  checkEncoding(encoding, new Remarks());
  return new TextDecoder(encoding);
}
