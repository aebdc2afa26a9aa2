// What is typed stays, what is chosen goes in, and a finished word leaves Enter, Tab and Down alone.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import type { Page } from 'playwright-core';

import { Sandbox } from './sandbox';
import { step, until, withWorkbench, type Workbench } from './workbench';

const KEYS: Record<string, string> = { '⏎': 'Enter', '⇥': 'Tab', '↓': 'ArrowDown', '␣': 'Control+Space' };

interface Case {
  name: string;
  /** `‸` is the cursor. */
  before: string;
  /** For `type`. */
  keys: string;
  after: string;
}

const CASES: Case[] = [
  {
    name: 'a function is typed by hand, and each finished word closes the list',
    before: '‸',
    keys: [
      'func.func @sum(%n: i32) -> i32 {⏎',
      '%zero = arith.constant 0 : i3«i32»2∅⏎',
      '%one = arith.constant 1 : i3«i32»2∅⏎',
      'cf.br ^loop.body(%zero: i32)⏎',
      '^loop.body(%i: i32):⏎',
      '%next = arith.addi %i, %one : i3«i32»2∅⏎',
      'cf.br ^loo«^loop.body»p∅⏎',
      '^loop:⏎',
      '%more = arith.cmpi slt %next, %n : i3«i32»2∅⏎',
      'cf.br-cond %more, ^loop.body(%next: i32), ^done⏎',
      '^done:⏎',
      'func.return %next : i3«i32»2∅',
    ].join(''),
    after: `func.func @sum(%n: i32) -> i32 {
\t%zero = arith.constant 0 : i32
\t%one = arith.constant 1 : i32
\tcf.br ^loop.body(%zero: i32)
^loop.body(%i: i32):
\t%next = arith.addi %i, %one : i32
\tcf.br ^loop
^loop:
\t%more = arith.cmpi slt %next, %n : i32
\tcf.br-cond %more, ^loop.body(%next: i32), ^done
^done:
\tfunc.return %next : i32
}`,
  },
  {
    name: 'after a finished word, Down and Tab do what they do in plain text',
    before: 'func.func @f(%s: index, %c: i1) {\n\t%r = scf.if %c -> index {\n\t\t‸\n\t}\n}',
    keys: 'scf.yield %s : ind«index»ex∅↓⏎toy.use %c : i«i1»1∅⇥; flag⏎func.retur«func.return»n∅⇥; done',
    after: `func.func @f(%s: index, %c: i1) {
\t%r = scf.if %c -> index {
\t\tscf.yield %s : index
\t}
\ttoy.use %c : i1\t; flag
\tfunc.return\t; done
}`,
  },
  {
    name: 'Enter takes a highlighted row, and no other',
    before: 'func.func @f(%a: i32, %k: i32) {\n\t‸\n}',
    keys: [
      '%z = arith.addi %a, %«%a»↓↓⏎ : i3«i32»⇥⏎',
      '%c = arith.cmpi«arith.cmpi»⇥«eq»↓⏎%a⇥%k⏎‹\t%c = arith.cmpi ne %a, %k : i32›',
      'toy.use %«%c»⏎toy.end',
    ].join(''),
    after: `func.func @f(%a: i32, %k: i32) {
\t%z = arith.addi %a, %k : i32
\t%c = arith.cmpi ne %a, %k : i32
\ttoy.use %
\ttoy.end
}`,
  },
  {
    name: 'Tab accepts an op, then leaves each placeholder as it was typed, and fills in a known type',
    before: 'func.func @f(%a: i32, %acc: i32) {\n\t‸\n^loop.body:\n}',
    keys: [
      '%b = arith.addi«arith.addi»⇥%a⇥%a⇥‹\t%b = arith.addi %a, %a : i32›⇥⏎',
      // Enter ends the snippet, so the Tab on the next line completes.
      '%c = arith.addi«arith.addi»⇥%ac«%acc»↓⇥⇥%b⇥‹\t%c = arith.addi %acc, %b : i32›i64⏎',
      '%d = arith.cmpi«arith.cmpi»⇥«eq»sle«sle»⇥%b⇥%a⇥i32⏎',
      '%e = arith.mul«arith.mul»⇥%a⇥%a⇥‹\t%e = arith.mul %a, %a : (i32, i32) -> i32›⏎',
      'cf.br«cf.br»⇥^loo«^loop.body»⇥⇥; new',
    ].join(''),
    after: `func.func @f(%a: i32, %acc: i32) {
\t%b = arith.addi %a, %a : i32
\t%c = arith.addi %acc, %b : i64
\t%d = arith.cmpi sle %b, %a : i32
\t%e = arith.mul %a, %a : (i32, i32) -> i32
\tcf.br ^loo\t; new
^loop.body:
}`,
  },
  {
    name: 'a part of a name finds the usual op, and Enter in a placeholder never cuts the op',
    before: '‸',
    keys: [
      'fu«func.func»⇥f⇥',
      'const«const»⇥%n⇥1⇥index⏎',
      '%z = const«arith.constant»⇥7⏎',
      '%m = add«arith.add»⇥␣«%z»⏎⇥␣«%z»⇥⏎‹\t%m = arith.add %z, %z : (i32, i32) -> i32›',
      '%r = for«scf.for»⇥%i⇥%n⇥%n⇥%n⇥%x⇥%«%m»z⏎',
      '‹\t%r = scf.for %i = %n to %n step %n iter-args(%x = %z) -> i32 {›yi«scf.yield»⇥%x⇥↓⏎',
      'ret«func.return»⇥',
    ].join(''),
    after: `func.func @f() {
\t%n = arith.constant 1 : index
\t%z = arith.constant 7 : i32
\t%m = arith.add %z, %z : (i32, i32) -> i32
\t%r = scf.for %i = %n to %n step %n iter-args(%x = %z) -> i32 {
\t\tscf.yield %x : i32
\t}
\tfunc.return
}`,
  },
  {
    name: 'Tab completes inside the region of a snippet',
    before: 'func.func @f(%flag: i1) {\n\t‸\n}',
    keys: 'scf.whil«scf.while»⇥scf.cond«scf.condition»⇥%fl«%flag»↓⇥⏎toy.use %fl«%flag»⇥',
    after: `func.func @f(%flag: i1) {
\tscf.while {
\t\tscf.condition %flag
\t\ttoy.use %flag
\t} do {
\t}
}`,
  },
  ...['\t', '  '].map((level) => ({
    name: `labels stand one level out and continuation lines one in, with ${JSON.stringify(level)}`,
    before: 'builtin.module {\n\tfunc.func @f(%c: i1) {\n\t\ttoy.first‸\n\t}\n}'.replaceAll('\t', level),
    keys: [
      '⏎cf.br-cond %c, \\⏎^next(%c: i1), \\⏎^last⏎',
      'block«block»⇥next⇥%p⇥i1⇥',
      `cf.br \\⏎^next:‹${level.repeat(3)}^next:›(%p: i1)⏎`,
      '^last:⏎',
      'func.return',
    ].join(''),
    after: `builtin.module {
\tfunc.func @f(%c: i1) {
\t\ttoy.first
\t\tcf.br-cond %c, \\
\t\t\t^next(%c: i1), \\
\t\t\t^last
\t^next(%p: i1):
\t\tcf.br \\
\t\t\t^next:(%p: i1)
\t^last:
\t\tfunc.return
\t}
}`.replaceAll('\t', level),
  })),
];

/**
 * Types key by key. `«item»` waits until the list shows that item first, `∅` until the list is gone, and `‹text›` until a
 * line is that text.
 */
async function type(page: Page, keys: string): Promise<void> {
  for (const [key, item, line, spaceBeforeList] of keys.matchAll(/«(.*?)»|‹(.*?)›|( )(?=[^ ⏎⇥]*«)|./g)) {
    if (item !== undefined) {
      const first = page.locator('.suggest-widget.visible .monaco-list-row[data-index="0"] .label-name');
      await first.getByText(item, { exact: true }).waitFor();
    } else if (key === '∅') {
      await page.locator('.suggest-widget.visible').waitFor({ state: 'hidden' });
    } else if (line !== undefined) {
      // The editor draws tabs and spaces as no-break spaces.
      const drawn = line.replaceAll('\t', '    ').replaceAll(' ', '\u00a0');
      await until(async () => (await page.locator('.editor-instance .view-line').allTextContents()).includes(drawn));
    } else if (spaceBeforeList !== undefined) {
      // The editor would filter a late list for an earlier word, and not ask again. A selection cancels it.
      for (const each of ['Space', 'Shift+ArrowLeft', 'ArrowRight']) await page.keyboard.press(each);
    } else {
      if (key === '⏎' || key === ':') await highlighted(page);
      await page.keyboard.press(KEYS[key] ?? key);
    }
  }
}

/** The editor applies no indentation rule to a line that its tokenizer has not reached yet. */
async function highlighted(page: Page): Promise<void> {
  await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))');
  const lines = page.locator('.editor-instance .view-line', { hasText: /\w/ });
  const plain = lines.filter({ hasNot: page.locator('[class*="mtk"]:not(.mtk1)') });
  await until(async () => (await plain.count()) === 0);
}

async function save({ page }: Workbench): Promise<void> {
  await page.locator('.tab.active.dirty').waitFor();
  await page.keyboard.press('Control+S');
  await page.locator('.tab.active:not(.dirty)').waitFor();
}

test('typing key by key', async (t) => {
  const files = CASES.map(({ before }, index) => [`project/${index}.mie`, before.replace('‸', '')] as const);
  const sandbox = new Sandbox({ ...Object.fromEntries(files), 'project/other.mie': '^elsewhere: toy.elsewhere\n' });
  sandbox.installServer('bin/mie-lsp');
  // So that a coloured line is one that the tokenizer has reached, and a line shows only its own text.
  const settings = { 'editor.semanticHighlighting.enabled': false, 'editor.inlayHints.enabled': 'off' };
  await withWorkbench(sandbox, { file: 'other.mie', settings }, async (workbench) => {
    const { page } = workbench;
    await workbench.status('check').waitFor();

    for (const [index, { name, before, keys, after }] of CASES.entries()) {
      await step(t, name, async () => {
        await workbench.open(`${index}.mie`);
        await workbench.goTo(before.slice(0, before.indexOf('‸')).split('\n').length);
        await page.keyboard.press('End');
        await type(page, keys);
        await save(workbench);
        assert.equal(readFileSync(sandbox.path(`project/${index}.mie`), 'utf8'), after);
      });
    }

    await step(t, 'the words of other files are not offered', async () => {
      await type(page, '⏎cf.br ^else');
      await page.keyboard.press('Control+Space');
      await page.locator('.suggest-widget.visible').getByText('No suggestions.').waitFor();
    });
  });
});
