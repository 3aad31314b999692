const TOKEN = /^ml_([0-9a-f]{16})_[\w-]{43}$/;

/** The id in a token that has the form of ours. */
export const idOfToken = (token: string): string | undefined => TOKEN.exec(token)?.[1];
