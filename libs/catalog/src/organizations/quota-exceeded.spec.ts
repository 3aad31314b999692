import { divided, extension, object, text } from '../testing/bodies';
import { given, north, save, south, types } from '../testing/given';

const fields = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`f${at}`, text]));
const visit = (at, scope = north) => save('object', { name: `visit_${at}`, fields: fields(1) }, scope);

it("limits each organization's objects", () => {
  const { when } = given(...Array.from({ length: types.quotas.objects }, (_, at) => visit(at)));
  when(visit('more')).thenRefused('INVALID_METADATA', { rule: 'quota-exceeded' });
  when(visit('more', south)).thenAdvises();
  when(save('object', { name: 'visit_0', fields: fields(2) }, north)).thenAdvises();
});

it('counts the fields of its objects and of its extensions together', () => {
  const { when } = given(save('object', divided('deal')), save('object', object('visit'), north));
  const adding = (count) => save('object_extension', extension('deal', fields(count)), north);
  when(adding(types.quotas.fields - 2)).thenAdvises();
  when(adding(types.quotas.fields - 1)).thenRefused('INVALID_METADATA', { rule: 'quota-exceeded', path: 'fields' });
});
