import { ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';
import { object } from './fixtures';

describeIf(chromium)('changes in the console', () => {
  const world = useConsole();

  it('takes two people from an edit, through a conflict and an approval, to a merge', async () => {
    const { server } = world;
    await server.save('object', object('saddle', 'Saddle'));
    const writer = await world.signIn(await server.withRoles('writer', ['author']), '/changes');
    await writer.button('New change').click();
    await writer.field('Name').fill('seats');
    await writer.field('Title').fill('Call them seats');
    await writer.button('Open the change').click();
    await writer.sees('Inside the change seats');
    await writer.link('saddle').click();
    await writer.link('Edit').click();
    await writer.write(object('saddle', 'Seat'));
    await writer.button('Save to the change').click();
    await writer.sees('Seat', 'h1');
    expect((await server.read('object', 'saddle')).label).toBe('Saddle');

    await server.save('object', object('saddle', 'Perch'));
    ok(await server.put('/policy', { requiredApprovals: 1 }));
    await writer.link('Review it').click();
    await writer.sees('It has 1 conflict. It needs 1 more approval.');
    await writer.sees('"Perch"', '.side-by-side');
    expect(await writer.barriers()).toEqual([]);
    await writer.button("Take the change's value").click();
    await writer.sees('resolved: change');
    await writer.field('Your comment').fill('<b>Customers</b> say seat');
    await writer.link('Go inside').click();
    await writer.link('Review it').click();
    await writer.button('Comment').click();
    await writer.sees('<b>Customers</b> say seat', '.entries');

    const lead = await world.signIn(await server.withRoles('lead', ['publisher']), '/changes/seats');
    await lead.sees('Call them seats', 'h1');
    expect(await lead.button('Merge').count()).toBe(0);
    await lead.button('Approve').click();
    await lead.confirm('Approve', 'Agreed');
    await lead.sees('Ready to merge');
    await lead.button('Merge').click();
    await lead.confirm('Merge');
    await lead.sees('Merged by lead');
    expect((await server.read('object', 'saddle')).label).toBe('Seat');
    await writer.sees('The change "seats" is merged already.');
  });
});
