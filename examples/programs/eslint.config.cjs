// The tools are those of the report's tests.
const tool = require("node:module").createRequire(`${__dirname}/../../harness/tests/browser/`);

module.exports = [
  tool("@eslint/js").configs.recommended,
  { languageOptions: { sourceType: "commonjs", globals: tool("globals").node } },
];
