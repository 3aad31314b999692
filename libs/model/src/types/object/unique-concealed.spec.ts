import { dealWith, extension } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

const indexes = [{ fields: ['title', 'key'], unique: true }];

it.each(['secret', 'password'])('refuses to promise that a %s is unique', (type) => {
  const deal = dealWith({ key: { type } });
  for (const [command, path] of [
    [save('object', dealWith({ key: { type, unique: true } })), 'fields.key.unique'],
    [save('object', { ...deal, indexes }), 'indexes.0.unique'],
    [save('object_extension', extension('deal', {}, { indexes })), 'indexes.0.unique'],
  ])
    given(save('object', deal)).when(command).thenRefused('INVALID_METADATA', { rule: 'unique-concealed', path });
});
