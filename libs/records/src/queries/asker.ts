/** Who reads, and when. */
export interface Asker {
  name: string;
  now: Date;
  timezone: string;
  /** Set for a request to `/data`, which an object's `enable` holds for. A host's own code is no API. */
  usesApi?: boolean;
}
