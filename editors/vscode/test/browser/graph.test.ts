import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Sandbox } from './sandbox';
import { PATIENCE_MS, step, until, withWorkbench } from './workbench';

const MARKUP = "</text><script>1</script><a href='x'>&amp;";
const PROGRAM = `func.func @first() {
\tcf.br ^only.first
^only.first:
\tfunc.return
}
func.func @second(%c: i1) {
\tcf.br-cond %c, ^left, ^right
^left:
\tfunc.return
^right:
\tfunc.return
}
select.graph {
\t%text = acme.text "${MARKUP}" -> str
\t%quote = acme.text "\\" URL=\\"command:mie.showLog" -> str
}
`;
// Each block of the loop may leave it for `^fail`, which is too far away for an edge.
const CHAIN = Array.from({ length: 200 }, (_, index) => `^b${index}:\n\tcf.br-cond %c, ^b${(index + 1) % 200}, ^fail\n`);
const BIG = `func.func @big(%c: i1) {\n\tcf.br ^b0\n${CHAIN.join('')}^fail:\n\tfunc.return\n}\n`;
const DANGEROUS = 'main :is(a, script, image, img, foreignObject, style, [href], [style], [onclick])';

test('the graph view with the real server', async (t) => {
  const sandbox = new Sandbox({ 'project/a.mie': PROGRAM, 'project/big.mie': BIG });
  sandbox.installServer('bin/mie-lsp');
  await withWorkbench(sandbox, { file: 'a.mie' }, async (workbench) => {
    const { page, graph } = workbench;
    const node = (label: RegExp) => graph.locator('[data-line]', { hasText: label });
    const right = node(/^\s*\^right/);

    await step(t, 'a code lens opens the graph of its function beside the text', async () => {
      await workbench.lens('flow').nth(1).click();
      await right.waitFor();
      assert.equal(await node(/only\.first/).count(), 0);
      assert.equal(await page.locator('.editor-group-container').count(), 2);
    });

    await step(t, 'a click on a node jumps to its line', async () => {
      await right.click();
      await workbench.cursorOn(10);
    });

    await step(t, 'the view stays on its function as lines are added above it', async () => {
      await workbench.goTo(1);
      for (let count = 0; count < 4; count++) await page.keyboard.press('Enter');
      await right.and(graph.locator('[data-line="13"]')).click();
      await workbench.cursorOn(14);
    });

    await step(t, 'it follows edits', async () => {
      await page.keyboard.insertText('^added: func.return\n');
      await node(/\^added/).waitFor();
    });

    await step(t, 'the command shows the graph at the cursor, and its strings stay text', async () => {
      await workbench.goTo(19);
      await workbench.command('Mie: Show Graph');
      await node(/%quote/).waitFor();
      assert.ok((await node(/%text =/).textContent())?.includes(MARKUP));
      assert.equal(await right.count(), 0);
      assert.equal(await graph.locator(DANGEROUS).count(), 0);
    });

    await step(t, 'outside any function it shows them all', async () => {
      await workbench.goTo(1);
      await workbench.command('Mie: Show Graph');
      await node(/^\s*\^only\.first/).waitFor();
      await right.waitFor();
    });

    const marked = (label: string) => graph.locator('[aria-current]', { hasText: label });
    const scrolled = () => graph.locator('main').evaluate((main) => main.scrollTop);
    const isInView = async (label: string) => {
      const [box, canvas] = [await marked(label).boundingBox(), await graph.locator('main').boundingBox()];
      return !!box && !!canvas && box.y >= canvas.y && box.y + box.height <= canvas.y + canvas.height;
    };

    await step(t, "it marks and follows the cursor's block, and names its loop", async () => {
      await workbench.open('big.mie');
      await workbench.command('Mie: Show Graph');
      await marked('entry').waitFor();
      await workbench.goTo(224);
      assert.ok(await isInView('^b110:'));
      await marked('cf.br-cond %c, ^b111').waitFor();
      assert.match((await graph.locator('#frames').textContent()) ?? '', /loop \^b0, exits to \^fail$/);
    });

    await step(t, 'a drag pans, and is no click', async () => {
      const [before, box] = [await scrolled(), await marked('^b110:').boundingBox()];
      assert.ok(box);
      await page.mouse.move(box.x + 20, box.y + 10);
      await page.mouse.down();
      await page.mouse.move(box.x + 20, box.y + 110, { steps: 2 });
      await page.mouse.up();
      await until(async () => Math.round(before - (await scrolled())) === 100);
      await workbench.cursorOn(224);
    });

    await step(t, 'keys lead from the marked block through a stub to the far end of its edge', async () => {
      await page.keyboard.press('Control+2');
      await graph.locator('[aria-current]:focus').waitFor();
      await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
      await workbench.cursorOn(403);
      assert.ok(await isInView('^fail:'));
    });
  });
});

test('the graph view through deletions and reloads', async (t) => {
  const functions = Array.from({ length: 24 }, (_, index) => `func.func @f${index}() {\n^of.f${index}:\n\tfunc.return\n}\n`);
  const sandbox = new Sandbox({ 'project/a.mie': `; many\n${functions.join('')}` });
  sandbox.installServer('bin/mie-lsp');
  await withWorkbench(sandbox, { file: 'a.mie' }, async (workbench) => {
    const { page, graph } = workbench;
    const nodes = graph.locator('[data-line]');
    const gone = graph.getByText('deleted or unfinished');
    const shows = async (label: string) => {
      await graph.locator('#canvas:not(.stale) [data-line]', { hasText: label }).waitFor();
      assert.equal(await nodes.count(), 1);
    };
    await workbench.status('check').waitFor();

    await step(t, 'a whole file takes the shape of the panel', async () => {
      await workbench.command('Mie: Show Graph');
      await nodes.nth(23).waitFor();
      await graph.getByText('Fit', { exact: true }).click();
      const [sheet, canvas] = await Promise.all([graph.locator('main > svg').boundingBox(), graph.locator('main').boundingBox()]);
      assert.ok(sheet && canvas && sheet.width * sheet.height > 0.6 * canvas.width * canvas.height);
    });

    await step(t, 'a deleted function keeps its picture, and an undo brings it back to life', async () => {
      await nodes.nth(1).click();
      await workbench.cursorOn(7);
      await workbench.command('Mie: Show Graph');
      await until(async () => (await nodes.count()) === 1);
      await workbench.goTo(6);
      for (let count = 0; count < 4; count++) await page.keyboard.press('Shift+ArrowDown');
      await page.keyboard.press('Delete');
      await gone.waitFor();
      assert.match((await nodes.textContent()) ?? '', /of\.f1:/);
      await page.keyboard.press('Control+Z');
      await shows('of.f1:');
    });

    await step(t, 'so does one whose header is half typed, and a rename is followed', async () => {
      await workbench.goTo(6);
      await page.keyboard.press('End');
      for (let count = 0; count < '1() {'.length; count++) await page.keyboard.press('Backspace');
      await gone.waitFor();
      assert.match((await nodes.textContent()) ?? '', /of\.f1:/);
      await page.keyboard.insertText('resh() {');
      // The editor has closed the brace, which makes the function a declaration.
      await graph.getByText('@fresh').waitFor();
      await page.keyboard.press('Delete');
      await shows('of.f1:');
    });

    await step(t, 'the graph is back after Reload Window with its zoom, and still jumps', async () => {
      await page.keyboard.press('Control+S');
      await page.locator('.tab.dirty').waitFor({ state: 'detached' });
      await graph.getByLabel('Zoom in').click();
      const zoomed = await graph.locator('main > svg').getAttribute('width');
      await nodes.click();
      await workbench.cursorOn(7);
      await workbench.goTo(8);
      await Promise.all([page.waitForEvent('load'), workbench.command('Developer: Reload Window')]);
      await shows('of.f1:');
      assert.equal(await graph.locator('main > svg').getAttribute('width'), zoomed);
      await nodes.click();
      await workbench.cursorOn(7);
      assert.equal(await page.locator('.editor-group-container').count(), 2);
    });
  });
});

test('the graph view with any DOT', async (t) => {
  const sandbox = new Sandbox({
    'project/a.mie': '\n\n; three\n',
    'graph.dot': `digraph {
      a [id="n0-line-3", label="${MARKUP.replace('&', '&amp;')}", URL="command:mie.showLog", tooltip="<b>"]
      b [id="n1-line-999", label=<<table><tr><td href="javascript:alert(1)">cell</td></tr></table>>]
      c [label="\u0001\uFFFF", fontname="x' onclick='alert(1)", class="stale", id="notice"]
      a -> b [URL="javascript:alert(1)"]
    }`,
  });
  sandbox.installMockServer('bin/mie-lsp');
  await withWorkbench(sandbox, { file: 'a.mie' }, async (workbench) => {
    const { page, graph } = workbench;
    const nodes = graph.locator('[data-line]');
    const width = async () => Number(await graph.locator('main > svg').getAttribute('width'));
    await workbench.status('check').waitFor();
    await workbench.command('Mie: Show Graph');

    await step(t, 'markup shows as text, and links are dropped', async () => {
      assert.equal((await nodes.first().textContent())?.trim(), MARKUP);
      assert.equal(await graph.locator(`${DANGEROUS}, main [id], main [class]`).count(), 0);
    });

    await step(t, 'the content security policy would stop markup that got in', async () => {
      const blocked = await graph.locator('main').evaluate(
        (main, patience) =>
          new Promise<string[]>((resolve, reject) => {
            const directives = new Set<string>();
            document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
              if (directives.add(effectiveDirective).size === 3) resolve([...directives].sort());
            });
            const markup = '<script>document.title = "ran"</script><style>* {}</style><img src="data:,">';
            main.append(document.createRange().createContextualFragment(markup));
            setTimeout(reject, patience, new Error('some markup was not blocked'));
          }),
        PATIENCE_MS,
      );
      assert.deepEqual(blocked, ['img-src', 'script-src-elem', 'style-src-elem']);
    });

    await step(t, 'the keyboard jumps too, and a line past the end is the last', async () => {
      await nodes.first().press('Enter');
      await workbench.cursorOn(3);
      await nodes.last().click();
      await workbench.cursorOn(4);
    });

    await step(t, 'bad DOT gives a notice, and the zoom outlasts redrawing', async () => {
      sandbox.write('graph.dot', 'digraph { ->');
      await page.keyboard.type(';');
      await graph.getByText('cannot be drawn').waitFor();

      sandbox.write('graph.dot', 'digraph { x [id="n0-line-1"] }');
      await page.keyboard.type(';');
      await graph.getByText('x', { exact: true }).waitFor();
      const before = await width();
      await graph.getByLabel('Zoom in').click();
      const zoomed = await width();
      assert.ok(zoomed > before);

      await nodes.click();
      await workbench.cursorOn(1);
      sandbox.write('graph.dot', 'digraph { y [id="n0-line-1"] }');
      await page.keyboard.type(';');
      await graph.getByText('y', { exact: true }).waitFor();
      assert.equal(await width(), zoomed);
    });

    await step(t, 'the old picture takes no clicks while the next is laid out', async () => {
      const edges = Array.from({ length: 5000 }, (_, index) => `${index % 701} -> ${(index * index) % 691}`);
      sandbox.write('graph.dot', `digraph { ${edges.join('; ')} }`);
      await workbench.goTo(2);
      await workbench.command('Mie: Show Graph');
      await graph.getByText('Laying out').waitFor();
      await nodes.dispatchEvent('click');
      sandbox.write('graph.dot', 'digraph { z [id="n0-line-1"] }');
      await page.keyboard.type(';');
      await graph.getByText('z', { exact: true }).waitFor();
      await workbench.cursorOn(2);
    });

    await step(t, 'an empty graph says so', async () => {
      sandbox.write('graph.dot', 'digraph {}');
      await page.keyboard.type(';');
      await graph.getByText('no function or graph').waitFor();
    });
  });
});
