import { Refusal } from '@metaledger/model';
import { eachEdit } from './trial';

it('lets others in after each edit that it checks, and gives the first refusal', () => {
  const seen = [];
  const check = eachEdit(({ ref: { name } }) => {
    seen.push(name);
    return name === 'fine' ? undefined : new Refusal('RESOURCE_CONFLICT', `No ${name}.`);
  });
  const steps = check({ edits: ['fine', 'first', 'second'].map((name) => ({ ref: { name } })) });

  let step;
  while (!(step = steps.next()).done) seen.push('pause');

  expect(seen).toEqual(['fine', 'pause', 'first', 'pause', 'second', 'pause']);
  expect(step.value.message).toBe('No first.');
});
