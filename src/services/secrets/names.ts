/** Secret at the end of any word, as in PGPASSWORD. */
const SECRET_ENDING = /(TOKEN|SECRETS?|PASS(WORD|WD|PHRASE)S?|CREDENTIALS?|(API|ACCESS|PRIVATE|SECRET)KEYS?)\d*$/;
/** Secret only as a whole word: KEYBOARD, BYPASS, PATH and AUTHOR are not. */
const SECRET_WORD = /^(KEYS?|PASS|SSHPASS|PWD?|PAT|AUTH|AUTHORIZATION|CREDS|COOKIE|JWT|BEARER|SALT|MNEMONIC)\d*$/;
/** Addresses that let in whoever knows them, and other secrets that the rules below would let through. */
const ALWAYS = /(^|_)(WEBHOOK(_URL)?|SECRET_ID|(OP|BW)_SESSION(_\w+)?)$/;
/** A last word that makes the variable a fact about a secret, as in TOKEN_FILE. */
const ABOUT =
  /_(FILE|PATH|DIR|HOME|SOCK|SOCKET|ID|NAME|USER|USERNAME|EMAIL|URL|URI|ENDPOINT|HOST|PORT|DOMAIN|TYPE|METHOD|MODE|PROVIDER|HELPER|BACKEND|ALGORITHM|ENABLED|TTL|TIMEOUT|EXPIRY|EXPIRATION|LIMIT|LENGTH|SIZE)$/;
const NEVER = /^PWD$|^GIT_CONFIG_KEY_\d+$|(^|_)(PUBLIC|CACHE|SORT|PARTITION)_KEYS?$/;

/** Whether a variable or parameter of this name looks as if it holds a secret. */
export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toUpperCase()
    .split(/[^A-Z\d]+/);
  const normal = words.join('_');
  if (ALWAYS.test(normal)) return true;
  if (ABOUT.test(normal) || NEVER.test(normal)) return false;
  return words.some((word) => SECRET_ENDING.test(word) || SECRET_WORD.test(word));
}
