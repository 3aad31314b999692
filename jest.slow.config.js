const quick = require('./jest.config');

module.exports = { ...quick, roots: quick.testPathIgnorePatterns, testPathIgnorePatterns: [], testTimeout: 300_000 };
