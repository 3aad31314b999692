/** A request that this node cannot serve now, but may soon. Its message is shown to the caller. */
export class Unavailable extends Error {}

/** This node has no room for the request now. Nothing was written. */
export class Overloaded extends Unavailable {}
