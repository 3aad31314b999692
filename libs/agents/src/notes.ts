const FILTER =
  'A filter maps a field to a value, or to {"$ne": 1}, with $eq $ne $gt $gte $lt $lte $in $nin $null. $and and $or take lists of filters.';

/** What an agent has to know of a type, and cannot read from its schema. */
export const NOTES: Record<string, string[]> = {
  object: [
    'Without "datasource", it is on the datasource "default". Give it the datasource of the objects that it looks up, since a dataset cannot join two.',
    "A validation's condition describes the violation: a record is refused when it is true.",
    'Expressions are CEL, with the fields under "record".',
    'A summary adds up the records that look this one up. To count them, give "id" as its field.',
  ],
  object_extension: ['It adds fields, validations and indexes to an object, also to one that code defines.'],
  view: [
    'Name a view OBJECT.KEY, with "viewKind" as list or form.',
    'The config of a form is like {"sections": [{"label": "Main", "fields": ["title", "status"]}]}.',
    "A list's filter operators are equals, not_equals, contains, greater_than, less_than, in, not_in, between, is_empty and is_not_empty.",
  ],
  dataset: ['List in "include" each lookup that a dimension or a measure goes through.', FILTER],
  dashboard: ['"dimensions" and "values" name the dimensions and measures of the dataset, not fields.', FILTER],
  app: [
    '"viewName" is the KEY of a view OBJECT.KEY. A wrong one gives no finding, since the platform may have views of its own, so check it with search_items.',
  ],
};
