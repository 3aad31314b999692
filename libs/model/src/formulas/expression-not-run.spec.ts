import { dealWith, object, script, text } from '../../../catalog/src/testing/bodies';
import { given, save } from '../../../catalog/src/testing/given';

it.each([
  'os.user.id == record.title',
  'pow(record.amount, 2) > 4',
  'amount > 1',
  'parent.title == ""',
  'record.title.matches("(?=a)")',
])('refuses a validation of %s, and warns of such a formula', (source) => {
  const rule = 'expression-not-run';
  const saving = (fields, validations = []) => given().when(save('object', dealWith(fields, { validations })));
  saving({}, [script(source)]).thenRefused('INVALID_METADATA', { rule });
  saving({ note: { ...text, requiredWhen: source } }).thenRefused('INVALID_METADATA', { rule });
  saving({}, [script(source, { active: false })]).thenAdvises({ rule, severity: 'warning' });
  saving({ flag: { type: 'formula', expression: source } }).thenAdvises({ rule, severity: 'warning' });
});

it('refuses to switch on a validation that it cannot run', () => {
  const deal = (active) => save('object', dealWith({}, { validations: [script('pow(2, 2) > 4', { active })] }));
  given(deal(false)).when(deal(true)).thenRefused('INVALID_METADATA', { rule: 'expression-not-run' });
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
