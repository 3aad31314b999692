/** Quotes a user's text for a message, cut short so that a message stays a message. */
export const quote = (text: string): string => JSON.stringify(text.length > 140 ? `${text.slice(0, 140)}…` : text);
