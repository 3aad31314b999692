/** Something wrong at a place in a definition file. */
export interface FileFlaw {
  file: string;
  line: number;
  message: string;
}

export const describeFileFlaw = ({ file, line, message }: FileFlaw): string => `${file}:${line}: ${message}`;

/** Definitions that cannot be used. It lists every problem, one to a line. */
export class DefinitionsError extends Error {
  constructor(readonly problems: readonly FileFlaw[]) {
    super(problems.map(describeFileFlaw).join('\n'));
  }
}

/** A text that cannot be parsed. A parser's quotation of it is left out, since it may hold a credential. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly line = 1,
  ) {
    super(message);
  }
}
