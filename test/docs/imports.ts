/** Adds the imports that the script takes from earlier blocks, and notes its own for later ones. */
export function withImports(imports: Map<string, string>, script: string): string {
  const own = [...script.matchAll(/^import \{([^}]*)\} from ('.*')/gm)].flatMap(([, names, from]) =>
    (names.match(/\w[\w ]*\w/g) ?? []).map((name) => [name.replace(/.* /, ''), `import { ${name} } from ${from};`]),
  );
  const isTaken = (name: string): boolean =>
    RegExp(`\\b${name}\\b`).test(script) && !own.some(([other]) => other === name);
  const earlier = [...imports].filter(([name]) => isTaken(name)).map(([, statement]) => statement);
  for (const [name, statement] of own) imports.set(name, statement);
  return [...earlier, script].join('\n');
}
