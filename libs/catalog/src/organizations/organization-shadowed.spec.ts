import { standingFindings } from '../reads/diagnostics';
import { finish } from '../state/steps';
import { divided, extension, formula, lookup, object, script, text } from '../testing/bodies';
import { code, given, north, remove, rename, save } from '../testing/given';

const findings = ({ catalog }) => finish(standingFindings(catalog, 'north'));
const fieldsOf = ({ catalog }, name) => catalog.served({ type: 'object', name, ...north }).definition.body.fields;
const number = { type: 'number' };

const define = (...objects) => code({ objects });

describe('when code takes a name', () => {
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

describe('a shadowed object', () => {
  const steps = [
    save('object', divided('place')),
    save('object', { name: 'visit', fields: { at: lookup('place') } }, north),
    define(object('visit')),
  ];

  it("follows the environment's renames, and can then come back", () => {
    const { catalog } = given(
      ...steps,
      rename('object', 'place', 'site'),
      rename('object', 'visit', 'call', undefined, north),
    );
    expect(fieldsOf({ catalog }, 'call').at.reference).toBe('site');
  });

  it('keeps what it refers to from being deleted', () => {
    given(...steps)
      .when(remove('object', 'place'))
      .thenRefused('ITEM_IN_USE', { item: { name: 'visit', ...north } });
  });
});

it('lists what uses a shadowed field, and protects what its resting rules name', () => {
  const ours = extension(
    'deal',
    { tier: number, twice: formula('record.tier * 2') },
    { validations: [script('record.tier > record.amount')] },
  );
  const inCode = code({ objectExtensions: [extension('deal', { tier: number })] });
  const world = given(save('object', divided('deal')), save('object_extension', ours, north), inCode);
  expect(findings(world).map(({ rule, path }) => `${rule} ${path}`)).toEqual([
    'organization-shadowed fields.tier',
    'uses-shadowed fields.twice.expression',
    'uses-shadowed validations.0.condition',
  ]);
  world
    .when(save('object', { ...divided('deal'), fields: { title: text } }, { force: true }))
    .thenRefused('INVALID_METADATA', { item: { type: 'object_extension' } });
});

it('lets a shadowed object be repaired, and has it renamed before its fields', () => {
  const { when } = given(save('object', object('visit'), north), define(object('visit')));
  when(rename('object', 'visit', 'subject', { field: 'title' }, north)).thenRefused('RESOURCE_CONFLICT');
  when(save('object', object('visit', { label: 'Mended' }), north)).thenAppends('ItemSaved');
});
