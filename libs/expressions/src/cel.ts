/**
 * The CEL library ships only as an ES module, which a host's Jest could not load. The build therefore replaces this
 * file with a bundle of it.
 */
export { Environment } from '@marcbachmann/cel-js';
