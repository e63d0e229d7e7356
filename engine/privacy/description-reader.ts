import { truncate } from '@/engine/util/prose';

const MENTION = /\b(?:PII|PHI|personally[ -]identif(?:iable|ying)|personal (?:data|information))\b/i;
const DENIED_OR_HEDGED =
  /\b(?:no|not|non|never|none|nor|neither|without|free|exclud\w+|remov\w+|strip\w+|mask\w+|redact\w+|scrub\w+|anonymi[sz]\w+|de-?identified|may|might|could|would|if|whether|potential\w*|possibl\w+|false)\b|n['’]t\b|\?/i;
const CONTAINMENT = /\b(?:contain|includ|hold|stor|carr[yi]|expos)\w*|\b(?:has|have|is|are|with)\b/i;
/** "PII", "(PII)", "PII: yes": too short to be about anything else. */
const BARE_MENTION =
  /^\W*(?:PII|PHI|personal data)\W*(?:yes|true|data|field|column|table)?\W*$|[([]P[IH]I[)\]]\W*$/i;

const LONGEST_QUOTE = 200;

/** The sentence in which a description says that there is personal data. Denials and hedges do not count. */
export function affirmationIn(description: string): string | null {
  if (!MENTION.test(description)) return null;
  const sentence = description.split(/(?<=[.!?;])\s+|\n+/).find(affirms);
  return sentence === undefined ? null : truncate(sentence.replace(/[*`#]/g, '').trim(), LONGEST_QUOTE);
}

function affirms(sentence: string): boolean {
  const at = sentence.search(MENTION);
  if (at === -1) return false;
  // What follows a comma or a dash is advice, as in "Contains PII, do not share".
  const clauseEnd = sentence.slice(at).search(/,|\s[-–—]\s|\s(?:and|so|that|which)\s/);
  const clause = clauseEnd === -1 ? sentence : sentence.slice(0, at + clauseEnd);
  if (DENIED_OR_HEDGED.test(clause)) return false;
  return (
    CONTAINMENT.test(clause.slice(0, at)) || (clause.length <= LONGEST_QUOTE && BARE_MENTION.test(clause))
  );
}
