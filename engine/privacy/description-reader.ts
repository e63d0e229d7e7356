import { truncate } from '@/engine/base/prose';

const MENTION =
  /\b(?:PII|PHI|personally[ -]identif(?:iable|ying)(?: information| data)?|personal (?:data|information))\b/i;
const DENIED_OR_HEDGED =
  /\b(?:no|not|non|never|none|zero|nor|neither|without|free|exclud\w+|remov\w+|strip\w+|mask\w+|redact\w+|scrub\w+|anonymi[sz]\w+|de-?identified|may|might|could|would|if|whether|potential\w*|possibl\w+)\b|n['’]t\b/i;
/** What follows the mention and takes it back, or shows that it is only a topic. */
const WITHDRAWN =
  /^(?: \(PII\))?\W*(?:(?:data|fields?|columns?) )?(?:(?:is|are|was|were|has been|have been) )?(?:no|not? (?:stored|included|present)|none|false|free|removed|stripped|masked|redacted|scrubbed|excluded|anonymi[sz]ed|polic\w+|rules?|guidelines?|compliance|scan\w*|review|handling)\b(?! (?:not|share))|\?\s*$/i;
const CONTAINMENT =
  /\b(?:contain|includ|hold|stor|carr[yi]|expos)\w*|\b(?:has|have)\b|\b(?:is|are)(?: considered)? $/i;
/** "PII", "Customer PII table", "Tax code (PII)": a label in words, with no verb. */
const CAPTION =
  /^\W*(?:\w+ )?(?:PII|PHI|personal data)\W*(?:yes|true|data|field|column|table)?\W*$|[([]P[IH]I[)\]]\W*$/i;

const MAX_QUOTE_LENGTH = 200;

/** The sentence in which a description says that there is personal data. Denials and hedges do not count. */
export function affirmationIn(description: string): string | null {
  if (!MENTION.test(description)) return null;
  const sentence = description.split(/(?<=[.!?;])\s+|\n+/).find(affirms);
  return sentence === undefined ? null : truncate(sentence.replace(/[*`#]/g, '').trim(), MAX_QUOTE_LENGTH);
}

function affirms(sentence: string): boolean {
  const mention = MENTION.exec(sentence);
  if (!mention) return false;
  const before = sentence.slice(0, mention.index);
  const after = sentence.slice(mention.index + mention[0].length);
  if (DENIED_OR_HEDGED.test(before) || WITHDRAWN.test(after.slice(0, MAX_QUOTE_LENGTH))) return false;
  return CONTAINMENT.test(before) || (sentence.length <= MAX_QUOTE_LENGTH && CAPTION.test(sentence));
}

const MAX_PHRASE_WORDS = 5;

/** What a description says that its column is: "social security number" of "The social security number of the payee." */
export function openingPhraseOf(description: string): string | null {
  const [opening = ''] = description
    .slice(0, MAX_QUOTE_LENGTH)
    .split(/[.,;:(\n]|\s(?:that|which|when|where|used|as|if|to|from|with|by)\s/i);
  const phrase = opening
    .replace(/^\W*(?:(?:contains|holds|stores)\s+)?(?:(?:the|an?|this)\s+)?/i, '')
    .replace(/['’]s\b/g, '');
  // In "date of the email" and "ID of the address", the head comes first.
  const [head = '', ...rest] = phrase.split(/\s(?:of|for)\s(?:the|an?|this)\s/i);
  const isPlain =
    head !== '' &&
    head.split(/\s+/).length <= MAX_PHRASE_WORDS &&
    !/\b(or|whether|number of|type of)\b/i.test(head);
  return isPlain ? `${rest[0]?.split(/\s+/).slice(0, 2).join(' ') ?? ''} ${head}`.trim() : null;
}
