/** The seed of the property tests. `METALEDGER_TEST_SEED` gives another, and `npm run test:seeds` tries random ones. */
export const seed = Number(process.env.METALEDGER_TEST_SEED ?? 20_261_225);
