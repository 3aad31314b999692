import { standingFindings } from '../reads/diagnostics';
import { finish } from '../state/steps';
import { divided, extension, formula, listView, lookup, object, text } from '../testing/bodies';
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

describe('a rename by the environment', () => {
  const own = ({ catalog }, type, name) => catalog.slot({ type, name, ...north }).active.body;
  const visit = save('object', { name: 'visit', fields: { at: lookup('place') } }, north);
  const shadowed = [save('object', divided('place')), visit];

  it('is followed by a shadowed object, which can then come back', () => {
    const steps = [...shadowed, save('object', object('visit')), rename('object', 'place', 'site')];
    const back = given(...steps, rename('object', 'visit', 'call', undefined, north));
    expect(own(back, 'object', 'call').fields.at.reference).toBe('site');
  });

  it("gives an object's name back to the organization, with all that named it", () => {
    const after = given(
      ...shadowed,
      save('object', { name: 'note', fields: { about: lookup('visit') } }, north),
      save('view', listView('visit', 'all', { columns: ['id'] }), north),
      save('object', divided('visit')),
      rename('object', 'visit', 'call'),
    );
    expect([own(after, 'object', 'note').fields.about.reference, own(after, 'view', 'visit.all').object]).toEqual([
      'visit',
      'visit',
    ]);
    expect(findings(after)).toEqual([]);
  });

  it("gives a field's name back in the same way", () => {
    const fields = { tier: number, twice: formula('record.tier * 2') };
    const after = given(
      save('object', divided('deal')),
      save('object_extension', extension('deal', fields), north),
      save('object', divided('deal', { tier: number })),
      rename('object', 'deal', 'level', { field: 'tier' }),
    );
    expect(own(after, 'object_extension', 'deal').fields).toEqual(fields);
  });
});

it('lets a shadowed object be repaired, and has it renamed before its fields', () => {
  const { when } = given(save('object', object('visit'), north), save('object', object('visit')));
  when(rename('object', 'visit', 'subject', { field: 'title' }, north)).thenRefused('RESOURCE_CONFLICT');
  when(save('object', object('visit', { label: 'Mended' }), north)).thenAppends('ItemSaved');
});
