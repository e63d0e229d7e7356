import type { Severity } from '@/engine/base/severity';

export interface Link {
  label: string;
  url: string;
}

export interface Item {
  title: string;
  url: string | null;
  severity: Severity | null;
  /** Short facts, for the line above the title. */
  facts: string[];
  paragraphs: string[];
}

export interface List {
  title: string | null;
  items: Item[];
  /** How many more there are than are listed. */
  unlisted: number;
}

/** What an email says, apart from how it looks. Every string in it is plain text. */
export interface Letter {
  subject: string;
  /** The catalog that it is about. */
  context: string | null;
  heading: string;
  paragraphs: string[];
  /** Somebody else's words, with their line breaks. */
  quote?: string;
  lists?: List[];
  action: Link | null;
  /** Why the reader got it. */
  footer: string;
  /** Where they can stop such mail. */
  settingsUrl?: string | null;
}

/** A list in an email is for a first look, and the console has the rest. */
export const MAX_LISTED = 10;

export const TEST_LETTER: Letter = {
  subject: 'A test message from Lineament',
  context: null,
  heading: 'Email works',
  paragraphs: ['Lineament reached its mail server, and the message reached you.'],
  action: null,
  footer: 'You get this because an admin sent a test to this address.',
};

/** An actor's name, as people would say it. */
export const withoutAddress = (actor: string): string => actor.replace(/ \([^\s()]+@[^\s()]+\)$/, '');
