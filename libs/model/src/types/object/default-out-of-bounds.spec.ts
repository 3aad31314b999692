import { dealWith, text } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

it("refuses a default that breaks its own field's bounds", () => {
  const trying = (field) => given().when(save('object', dealWith({ field })));
  trying({ type: 'number', min: 1, defaultValue: 0 }).thenRefused('INVALID_METADATA', {
    rule: 'default-out-of-bounds',
  });
  trying({ ...text, maxLength: 2, defaultValue: 'abc' }).thenRefused('INVALID_METADATA', {
    path: 'fields.field.defaultValue',
  });
  trying({ ...text, maxLength: 2, defaultValue: 'current_user' }).thenAdvises();
});

it.each([
  ['email', 'desk@example.test', 'desk'],
  ['url', 'https://example.test', 'example.test'],
])('refuses a default that is no %s', (type, fitting, unfit) => {
  const trying = (defaultValue) => given().when(save('object', dealWith({ field: { type, defaultValue } })));
  trying(unfit).thenRefused('INVALID_METADATA', { rule: 'default-out-of-bounds' });
  for (const defaultValue of [fitting, '', null]) trying(defaultValue).thenAdvises();
});
