/** An email is only queued by now, and the mail server may yet refuse it. */
export function describeLink(
  email: string,
  expiry: string,
  isMailQueued = false,
): { title: string; description: string } {
  const terms = `The link works once, until ${expiry}.`;
  if (!isMailQueued) return { title: `Send this link to ${email}`, description: terms };
  return {
    title: `The invitation to ${email} is queued`,
    description: `The Email page shows whether the mail server takes it. You can also pass the link on yourself. ${terms}`,
  };
}
