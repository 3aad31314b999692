import { standingFindings } from '../reads/diagnostics';
import { finish } from '../steps';
import { divided, extension, object, text } from '../testing/bodies';
import { code, given, north, rename, save } from '../testing/given';

const findings = ({ catalog }) => finish(standingFindings(catalog, 'north'));
const fieldsOf = ({ catalog }, name) => catalog.served({ type: 'object', name, ...north }).definition.body.fields;
const number = { type: 'number' };

describe.each([
  ['the environment', (body) => save('object', body)],
  ['code', (body) => code({ objects: [body] })],
])('when %s takes a name', (_, define) => {
  it('a field is shadowed until it is renamed', () => {
    const steps = [
      define(divided('deal')),
      save('object_extension', extension('deal', { tier: number }), north),
      define(divided('deal', { tier: text })),
    ];
    expect(findings(given(...steps))).toMatchObject([{ rule: 'organization-shadowed', path: 'fields.tier' }]);
    expect(fieldsOf(given(...steps), 'deal').tier).toEqual(text);
    const renamed = given(...steps, rename('object_extension', 'deal', 'our_tier', { field: 'tier' }, north));
    expect(findings(renamed)).toEqual([]);
    expect(fieldsOf(renamed, 'deal')).toMatchObject({ tier: text, our_tier: number });
  });

  it('an object is shadowed until it is renamed', () => {
    const steps = [save('object', { name: 'visit', fields: { own: text } }, north), define(object('visit'))];
    expect(findings(given(...steps))).toMatchObject([{ rule: 'organization-shadowed', path: '' }]);
    expect(fieldsOf(given(...steps), 'visit')).toEqual(object('visit').fields);
    const renamed = given(...steps, rename('object', 'visit', 'our_visit', undefined, north));
    expect(findings(renamed)).toEqual([]);
    expect(fieldsOf(renamed, 'our_visit')).toEqual({ own: text });
  });
});
