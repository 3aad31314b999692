/** The time of day, for all that is stamped or expires. A test can replace it with `overrideProvider(Clock)`. */
export class Clock {
  now(): Date {
    return new Date();
  }
}
