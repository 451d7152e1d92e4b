export function requireDecoder(encoding: string): TextDecoder {
  return new TextDecoder(encoding);
}
