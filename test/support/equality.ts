// Jest would compare two buffers key by key, which takes seconds for each megabyte.
expect.addEqualityTesters([
  (left, right) => (Buffer.isBuffer(left) && Buffer.isBuffer(right) ? left.equals(right) : undefined),
]);
