// V8 moves work out of a loop only if every way out of the loop passes through that work. In a loop that tests at the
// top nothing qualifies, so each vector constant is built again on every turn. Testing at the bottom cures that.

type Tree = string | Tree[];

function parse(text: string): Tree[] {
  const open: Tree[][] = [[]];
  for (const [token] of text.matchAll(/"(?:\\.|[^"\\])*"|[()]|[^\s()"]+(?:"(?:\\.|[^"\\])*")?/g)) {
    if (token === '(') open.push([]);
    else {
      const item = token === ')' ? (open.pop() ?? []) : token;
      open[open.length - 1].push(item);
    }
  }
  return open[0];
}

const print = (tree: Tree): string => (typeof tree === 'string' ? tree : `(${tree.map(print).join(' ')})`);

const mentions = (tree: Tree, label: Tree): boolean =>
  typeof tree === 'string' ? tree === label : tree.some((part) => mentions(part, label));

/** `(loop $a (if test (then …body (br $a))))` becomes `(if test (then (loop $a …body (br_if $a test))))`. */
function rotate(tree: Tree): Tree {
  if (typeof tree === 'string') return tree;
  const parts = tree.map(rotate);
  const [kind, label, inner] = parts;
  if (kind !== 'loop' || parts.length !== 3 || inner[0] !== 'if' || inner.length !== 3) return parts;
  const [test, body] = [inner[1], [...inner[2].slice(1)]];
  if (print(body.pop() ?? '') !== print(['br', label]) || mentions([test, body], label)) return parts;
  return ['if', test, ['then', ['loop', label, ...body, ['br_if', label, test]]]];
}

/** Takes and returns a module in WebAssembly's text format. */
export const rotateLoops = (text: string): string => parse(text).map(rotate).map(print).join('\n');
