/** The kinds of mail that a member can switch off. */
export const MAIL_TOPICS = ['assignments', 'mentions', 'digest', 'alerts'] as const;
export type MailTopic = (typeof MAIL_TOPICS)[number];
