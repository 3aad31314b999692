import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Client, ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { ROOT } from '../support/server';
import { useConsole } from './browser';
import { object } from './fixtures';

const text = { type: 'text' };
const divided = (name: string) => ({ ...object(name, name), tenancy: { enabled: true } });
const extension = (name: string, fields: object) => ({ name, extend: name, fields });
const fieldsOf = async (client: Client, name: string) => Object.keys((await client.read('object', name)).fields);

describeIf(chromium)("organizations' fields, objects and records in the console", () => {
  const world = useConsole();
  let north: Client;
  let tenant: Client;

  /** Only code can hide what an organization has: a stored change that would is refused. */
  async function deploy(body) {
    const { server } = world;
    const definitions = `${server.data}.definitions`;
    cpSync(join(ROOT, 'examples/bike-shop'), definitions, { recursive: true });
    writeFileSync(join(definitions, `object/${body.name}.json`), JSON.stringify(body));
    await server.restart({ port: Number(new URL(server.url).port), definitions });
  }

  beforeAll(async () => {
    north = world.server.inOrganization('north');
    tenant = await world.server.withRoles('tenant', ['publisher', 'data-reader'], { organizationId: 'north' });
  });

  it("adds an organization's field beside the environment's, and says where each came from", async () => {
    const { server } = world;
    await server.save('object', divided('deal'));
    await server.save('object_extension', extension('deal', { stage: text }));
    const tab = await world.signIn(tenant, '/catalog/object/deal');
    await tab.link('Add fields for north').click();
    await tab.sees('"fields": {}', '.cm-content');
    await tab.sees('For the organization north only', 'main');
    await tab.write(extension('deal', { region: text }));
    await tab.button('Publish').click();
    await tab.link('deal').click();
    await tab.sees('stage', 'table');

    const origins = await tab.page.locator('tbody td:last-child').allInnerTexts();
    expect(origins.map((origin) => origin.replace(/\s+/g, ' '))).toEqual([
      'The object',
      'Extension deal environment',
      'Extension deal north',
    ]);
    expect(await fieldsOf(server, 'deal')).toEqual(['title', 'stage']);
  });

  it("keeps an organization's fields out of an edit of the environment's object", async () => {
    const { server } = world;
    await server.save('object', divided('order'));
    await north.save('object_extension', extension('order', { region: text }));
    const tab = await world.signIn(server, '/catalog/object/order?org=north');
    await tab.link('Edit for everyone').click();
    await tab.sees('"title"', '.cm-content');
    expect(await tab.field('Definition').innerText()).not.toMatch(/region|_fieldSources/);
  });

  it('adds a field to an object from code, for everyone', async () => {
    const tab = await world.signIn(world.server, '/catalog/object/bike');
    await tab.link('Add fields for everyone').click();
    await tab.write(extension('bike', { nickname: text }));
    await tab.button('Publish').click();
    await tab.sees('Published bike. For the environment');
    expect(await fieldsOf(north, 'bike')).toContain('nickname');
  });

  it("creates an organization's own object, and brings it back once the environment has shadowed it", async () => {
    const { server } = world;
    const tab = await world.signIn(server, '/catalog/new?org=north&type=object');
    await tab.field('Name').fill('visit');
    await tab.sees('For the organization north only', 'main');
    await tab.button('Open the editor').click();
    await tab.write(object('visit', 'Our visit'));
    await tab.button('Publish').click();
    await tab.sees('Our visit', 'h1');
    expect(await server.names('object')).not.toContain('visit');

    await deploy(object('visit', 'Vendor visit'));
    await tab.page.reload();
    await tab.button('Rename the shadowed object').click();
    await tab.sees('It comes back when it is renamed.', 'main');
    await tab.field('New name').fill('our_visit');
    await tab.button('Show the edits').click();
    await tab.sees('For the organization north only', 'dialog');
    await tab.confirm('Rename');
    await tab.sees('Our visit', 'h1');
    expect((await north.read('object', 'visit')).label).toBe('Vendor visit');
  });

  it('leads from the diagnostics to renaming a shadowed field', async () => {
    const { server } = world;
    await server.save('object', divided('lead'));
    await north.save('object_extension', extension('lead', { score: text }));
    await deploy({ ...divided('lead'), fields: { title: text, score: { type: 'number' } } });
    const tab = await world.signIn(tenant, '/diagnostics');
    await tab.link('lead').last().click();
    await tab.button('Rename').click();
    await tab.field('What to rename').selectOption('field score');
    await tab.field('New name').fill('our_score');
    await tab.button('Show the edits').click();
    await tab.confirm('Rename');
    expect(await fieldsOf(north, 'lead')).toEqual(['title', 'score', 'our_score']);
  });

  it("shows an organization its own records with its own fields, and the environment everyone's", async () => {
    const { server } = world;
    await server.save('object', divided('ticket'));
    await north.save('object_extension', extension('ticket', { desk: text }));
    ok(await north.post('/data/ticket', { title: 'Snow', desk: 'Front' }));
    ok(await server.inOrganization('south').post('/data/ticket', { title: 'Sand' }));
    const tab = await world.signIn(server, '/catalog/object/ticket/records?org=north');
    await tab.sees('Front', 'tbody');
    await tab.sees('1 record');
    await tab.field('Organization').selectOption('');
    await tab.sees('2 records');
    await tab.sees('south', 'tbody');

    const bound = await world.signIn(tenant, '/catalog/object/ticket/records');
    await bound.sees('1 record');
    await bound.go('/catalog/object/customer/records');
    await bound.sees('This could not be loaded');
  });
});
