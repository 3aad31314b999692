import { dealWith, object, script, text } from '../../../catalog/src/testing/bodies';
import { given, save } from '../../../catalog/src/testing/given';

it.each([
  'os.user.id == record.title',
  'pow(record.amount, 2) > 4',
  'amount > 1',
  'parent.title == ""',
  'record.title.matches("(?=a)")',
])('warns that %s is not run', (source) => {
  given()
    .when(save('object', dealWith({}, { validations: [script(source)] })))
    .thenAdvises({ rule: 'expression-not-run', severity: 'warning' });
});

it('says nothing where only a host would run it', () => {
  given()
    .when(save('object', dealWith({ note: { ...text, visibleWhen: 'can(os.user, "see")' } })))
    .thenAdvises();
});

it("knows `parent` as the one master, and judges that one's fields", () => {
  const line = (source) =>
    object('line', {
      fields: { deal: { type: 'master_detail', reference: 'deal' }, note: { ...text, readonlyWhen: source } },
    });
  const { when } = given(save('object', object('deal')));
  when(save('object', line('parent.amount > 0'))).thenAdvises();
  when(save('object', line('parent.nope > 0'))).thenRefused('INVALID_METADATA', { rule: 'expression-field-unknown' });
});
