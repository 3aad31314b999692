/** Where a host application has put our routes. */
export class Mount {
  /** Empty, or like `/metadata`. */
  path = '';
}
