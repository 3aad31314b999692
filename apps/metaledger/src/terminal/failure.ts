export const EXIT = { failed: 1, wrongCall: 2 };

/** Ends a command with a message and no stack trace. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode = EXIT.failed,
  ) {
    super(message);
  }
}

export const wrongCall = (message: string): Failure => new Failure(message, EXIT.wrongCall);
