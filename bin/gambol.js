#!/usr/bin/env node
// This file is committed, so that the command exists, and can say what to do, even where npm has skipped the build.
// Without it, npx would look for a package of the same name on the registry.
const main = new URL('../dist/cli/main.js', import.meta.url).href;

await import(main).catch((error) => {
  if (error.code !== 'ERR_MODULE_NOT_FOUND' || error.url !== main) throw error;
  console.error(
    'error: Gambol has not been built, as happens when npm is set to skip scripts.\n' +
      'In a clone, run "npm run build". For a project of your own, then run "npm pack" in the clone, ' +
      'and install that tarball, which needs no script.',
  );
  process.exitCode = 1;
});
