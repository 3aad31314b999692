import { join } from 'node:path';
import { page } from '../../libs/catalog/src/testing/bodies';
import { chromium, describeIf } from '../support/programs';
import { eventually, useSandbox } from '../support/server';
import { useConsole } from './browser';

const sandbox = useSandbox();

describeIf(chromium)('erasure and proofs in the console', () => {
  const world = useConsole();

  it('erases a version for a reason, and says so wherever it was shown', async () => {
    const { server } = world;
    const { seq } = await server.save('page', page('help', { description: 'a pasted key' }));
    await server.save('page', page('help'));
    const tab = await world.signIn(server, '/catalog/page/help/history');
    await tab.button('Changes').last().click();
    await tab.sees('a pasted key');
    await tab.button('Erase v1').click();
    await tab.sees('This erases v1');
    expect(await tab.barriers()).toEqual([]);
    await tab.field('Reason').fill('It held a key');
    await tab.button('Erase for good').click();
    await tab.sees('was erased', '.entries');
    await eventually(async () =>
      expect(await tab.page.locator('main').innerText()).not.toMatch(/a pasted key|Roll back to v1/),
    );

    await tab.go(`/timeline/${seq + 2}`);
    await tab.sees('It held a key');
    await tab.go(`/timeline/${seq}`);
    await tab.sees('A body was erased');
    await tab.go(`/catalog/page/help?at=${seq}`);
    await tab.sees('Erased', '.empty');
  });

  it("offers a commit's proof as a file", async () => {
    const { server } = world;
    const tab = await world.signIn(await server.withRoles('outsider', ['auditor']), '/timeline/1');
    const [download] = await Promise.all([tab.page.waitForEvent('download'), tab.button('Download its proof').click()]);
    const file = join(sandbox.folder(), download.suggestedFilename());
    await download.saveAs(file);
    const { stdout } = await sandbox.cli(['verify', '--proof', file, '--key', (await server.get('/log/key')).text]);
    expect([file, stdout]).toEqual([expect.stringMatching(/commit-1\.tlog-proof$/), expect.stringMatching(/^Proven/)]);
  });
});
