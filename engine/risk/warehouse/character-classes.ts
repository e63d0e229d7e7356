import { once } from '@/engine/base/collections';

// Unicode's classes as plain ranges, since Postgres and Snowflake have no `\p{…}`.

const LAST_BASIC = 0xffff;
/** All beyond the basic plane, which is mostly emoji and rare letters. */
const OTHER_PLANES = '\u{10000}-\u{10fffd}';

/** For use inside brackets. ASCII is left to the caller, since each engine escapes it differently. */
function rangesOf(members: RegExp): string {
  const isMember = (code: number): boolean => code <= LAST_BASIC && members.test(String.fromCharCode(code));
  let ranges = '';
  for (let code = 0x80; code <= LAST_BASIC; code++) {
    if (!isMember(code)) continue;
    const first = code;
    while (isMember(code + 1)) code++;
    ranges += String.fromCharCode(first) + (code > first ? `-${String.fromCharCode(code)}` : '');
  }
  return ranges;
}

/** Made on first use, since that takes a few milliseconds. */
export const characterClasses = once(() => ({
  invisible: `[^!-~${rangesOf(/[^\p{Z}\p{Cc}\p{Cf}\p{Cs}\ufffe\uffff]/u)}${OTHER_PLANES}]`,
  /** In a text in lower case: punctuation, accents, and all that is invisible. */
  noise: `[^$+0-9<->\`-z|~^${rangesOf(/(?![\u0300-\u036f])[^\p{P}\p{Z}\p{Cc}\p{Cf}\p{Cs}\ufffe\uffff]/u)}${OTHER_PLANES}]`,
  currency: `[$${rangesOf(/\p{Sc}/u)}]`,
}));
