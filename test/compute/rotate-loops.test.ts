import binaryen from 'assemblyscript/binaryen';
import { expect, test } from 'vitest';
import { rotateLoops } from '../../scripts/rotate-loops.ts';

const count = (name) => `(local.set $${name} (i32.add (local.get $${name}) (i32.const 1)))`;
const below = (name, limit) => `(i32.lt_s (local.get $${name}) (local.get $${limit}))`;
const NOTE = '(local.set $sum (i32.add (i32.mul (local.get $sum) (i32.const 31)) (local.get $i)))';
const IS_ODD = '(i32.and (local.get $i) (i32.const 1))';
const BODY = `${count('i')} ${NOTE}`;
const whileLoop = (label, test, body) => `(loop ${label} (if ${test} (then ${body} (br ${label}))))`;

const moduleOf = (loop) =>
  `(module (func (export "run") (param $n i32) (result i32) (local $i i32) (local $j i32) (local $sum i32)
    (block $out ${loop}) (i32.add (local.get $sum) (local.get $i))))`;

function resultsOf(text) {
  const module = binaryen.parseText(text);
  const { run } = new WebAssembly.Instance(new WebAssembly.Module(module.emitBinary())).exports;
  module.dispose();
  return [-1, 0, 1, 2, 5, 12].map((n) => run(n));
}

const tokensOf = (text) => text.match(/[()]|[^\s()]+/g);

const INNER = `(local.set $j (i32.const 0)) ${whileLoop('$b', below('j', 'i'), `${count('j')} ${NOTE}`)}`;
const COUNTING_TEST = `(block (result i32) ${count('i')} ${below('i', 'n')})`;
const BREAK = '(br_if $out (i32.eq (local.get $i) (i32.const 3)))';

test.each([
  ['a plain loop', 1, whileLoop('$a', below('i', 'n'), BODY)],
  ['nested loops', 2, whileLoop('$a', below('i', 'n'), `${BODY} ${INNER}`)],
  ['a loop whose test has an effect', 1, whileLoop('$a', COUNTING_TEST, NOTE)],
  ['a loop with a break', 1, whileLoop('$a', below('i', 'n'), `${BODY} ${BREAK}`)],
])('%s is tested at the bottom, and computes the same', (_name, loops, loop) => {
  const rotated = rotateLoops(moduleOf(loop));
  expect(rotated.match(/\(then \(loop /g)).toHaveLength(loops);
  expect(resultsOf(rotated)).toEqual(resultsOf(moduleOf(loop)));
});

test.each([
  ['goes round from its middle', whileLoop('$a', below('i', 'n'), `${count('i')} (br_if $a ${IS_ODD}) ${NOTE}`)],
  ['goes round from its test', whileLoop('$a', `(block (result i32) ${BODY} (br_if $a ${IS_ODD}) (i32.const 0))`, '')],
  ['has an else', `(loop $a (if ${below('i', 'n')} (then ${BODY} (br $a)) (else ${NOTE})))`],
  ['works before its test', `(loop $a ${NOTE} (if ${below('i', 'n')} (then ${BODY} (br $a))))`],
  ['works after its test', `(loop $a (if ${below('i', 'n')} (then ${BODY} (br $a))) ${NOTE})`],
  ['ends by leaving', `(loop $a (if ${below('i', 'n')} (then ${BODY} (br $out))))`],
  ['is tested at the bottom', `(loop $a ${BODY} (br_if $a ${below('i', 'n')}))`],
])('a loop that %s is left alone', (_name, loop) => {
  expect(tokensOf(rotateLoops(moduleOf(loop)))).toEqual(tokensOf(moduleOf(loop)));
});

test('strings and quoted names keep their spaces, brackets and quotes', () => {
  const text = String.raw`(module (memory 1) (data (i32.const 0) "a  (b) \" c\\") (func $"odd  (name)"))`;
  expect(rotateLoops(text)).toBe(text);
});
