export default async function tearDown() {
  await globalThis.postgres?.destroy();
  for (const what of globalThis.skipped) console.log(`Skipped ${what}.`);
}
