import { canonicalPathOf } from './compare-paths.js';

/** Environment files, registry and network logins, private keys and certificates. */
const SECRET_FILES = [
  /^\.env(rc|\..*)?$|\.env$/i,
  /^(\.npmrc|\.yarnrc(\.yml)?|[._]netrc|\.git-credentials|\.pgpass)$/i,
  /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$/i,
  /\.(pem|key|crt|cer|der|p8|p12|pfx|ppk|jks|keystore)$/i,
];
const SECRET_FOLDERS = /^\.(git|hg|svn|ssh|gnupg|aws)$/i;

/** Whether a file is of a kind that holds secrets, by the name that was given or by the name that a link leads to. */
export function isSecret(path: string): boolean {
  return [path, canonicalPathOf(path)].some((each) => {
    // On Windows, `key.pem::$DATA` is another name for `key.pem`.
    const steps = each.replace(/::\$data$/i, '').split(/[\\/]/);
    return steps.some((step) => SECRET_FOLDERS.test(step)) || SECRET_FILES.some((kind) => kind.test(steps.at(-1)!));
  });
}
