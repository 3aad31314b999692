/** Work that can be long. It yields wherever its caller may pause to serve others. */
export type Steps<Result> = Generator<void, Result, void>;

/** Runs it with no pause. */
export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** For work that only sometimes has steps. */
export function* inSteps<Result extends object>(work: Result | Steps<Result>): Steps<Result> {
  return 'next' in work ? yield* work : work;
}
