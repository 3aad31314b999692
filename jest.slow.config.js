const quick = require('./jest.config');

module.exports = { ...quick, roots: ['<rootDir>/test/slow'], testPathIgnorePatterns: [], testTimeout: 600_000 };
