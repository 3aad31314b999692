/** A part of a text, in UTF-16 code units. The end is exclusive. */
export interface Range {
  start: number;
  end: number;
}
