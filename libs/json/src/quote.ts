/** Quotes a user's text for a message, cut short so that a message stays a message. */
export const quote = (text: string): string => JSON.stringify(text.length > 140 ? `${text.slice(0, 140)}…` : text);

export const escapedCharacter = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Users' text, with whatever a terminal or a page would act on spelt out: control codes, and marks that reorder a line. */
export const spelledOut = (text: string): string =>
  text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, escapedCharacter);
